#include "base/lasting.hpp"
#include "engine/registry.hpp"

namespace rsakit::engine {
namespace {

/// Per pair of limbs: a pass of products with one limb, and a pass of masked additions, whose
/// carries make it the slower.
constexpr double product_pass_seconds = 0.8e-9;
constexpr double addition_pass_seconds = 1.3e-9;
/// Long division also waits for each limb of the quotient.
constexpr double quotient_limb_seconds = 12e-9;

std::vector<ReductionSpec> specs() {
    return {
        {{"montgomery", "Clears the low half with a multiple of the modulus; odd moduli only",
          "Montgomery, Modular Multiplication Without Trial Division"},
         [](double limbs, double) { return product_pass_seconds * limbs * limbs; },
         mod::make_montgomery,
         /*needs_odd_modulus=*/true},
        {{"barrett", "Estimates the quotient with a precomputed reciprocal",
          "Menezes, van Oorschot and Vanstone, Handbook of Applied Cryptography"},
         [](double, double product) { return 2 * product; },
         mod::make_barrett},
        {{"division", "Long division", "Knuth, The Art of Computer Programming, volume 2"},
         [](double limbs, double) {
             const double passes = product_pass_seconds + addition_pass_seconds;
             return (passes * limbs + quotient_limb_seconds) * limbs;
         },
         mod::make_division},
    };
}

}  // namespace

const std::vector<ReductionSpec>& reductions() {
    return lasting([] { return specs(); });
}

}  // namespace rsakit::engine
