#include "engine/registry.hpp"
#include "support/catch.hpp"
#include "support/oracle.hpp"
#include "support/ring_suite.hpp"

namespace rsakit::test {
namespace {

void check_field(const mod::Field& field, Seeded& random) {
    const Nat m(field.modulus(0));
    const Nat a = random.below(m);
    const Nat b = random.below(m);
    CAPTURE(m, a, b);
    LimbBuffer x(field.width()), y(field.width()), result(field.width());
    LimbBuffer scratch(field.layout().scratch_limbs);
    const LimbView views[] = {a, b};
    field.load(x.data(), &views[0], scratch.data());
    field.load(y.data(), &views[1], scratch.data());
    const auto stored = [&] {
        SecretNat value(field.width());
        field.store(value.data(), result.data(), scratch.data());
        return value.declassify();
    };

    field.add(result.data(), x.data(), y.data());
    REQUIRE(stored() == oracle::remainder(a + b, m));
    field.subtract(result.data(), x.data(), y.data());
    REQUIRE(stored() == oracle::remainder(a + m - b, m));
    const std::optional<Nat> inverse = oracle::mod_inverse(a, m);
    REQUIRE(field.invert(result.data(), x.data(), scratch.data()) == inverse.has_value());
    if (inverse) REQUIRE(stored() == *inverse);
}

/// The longest modulus that a digit count takes leaves the fewest spare bits, so each length in
/// the ranges that keys really use is tried.
void check_every_length(const mod::Kernel& kernel) {
    Seeded random(7);
    for (const std::size_t centre : {512U, 1024U, 1536U, 2048U}) {
        for (std::size_t bits = centre - 4; bits <= centre + 60; ++bits) {
            check_kernel_at(kernel, bits, random);
        }
    }
}

}  // namespace

TEST_CASE("every reduction agrees with the oracle") {
    const mod::SharedMultiplier multiplier = mod::portable_kernel()->make_multiplier();
    Seeded random(1);
    for (const engine::ReductionSpec& spec : engine::reductions()) {
        CAPTURE(std::string(spec.name));
        for (std::size_t round = 0; round < 400; ++round) {
            const std::size_t bits =
                round < 200 ? round + 1 : 32 * random.between(1, 40) + round % 3;
            const Modulus modulus(spec.needs_odd_modulus ? random.odd_modulus(bits)
                                                         : random.awkward(bits));
            const auto field = spec.make(modulus, multiplier);
            check_ring(*field, random);
            check_field(*field, random);
        }
    }
}

TEST_CASE("the portable kernel agrees with the oracle") {
    check_kernel(*mod::portable_kernel());
    check_every_length(*mod::portable_kernel());
}

TEST_CASE("the avx2 kernel agrees with the oracle") {
    SKIP_UNLESS(mod::avx2_kernel() != nullptr, "this CPU has no AVX2");
    check_kernel(*mod::avx2_kernel());
    check_every_length(*mod::avx2_kernel());
}

TEST_CASE("the avx512 kernel agrees with the oracle") {
    SKIP_UNLESS(mod::avx512_kernel() != nullptr, "this CPU has no AVX-512");
    check_kernel(*mod::avx512_kernel());
    check_every_length(*mod::avx512_kernel());
}

}  // namespace rsakit::test
