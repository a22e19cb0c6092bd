// The neon kernel against the oracle: its twin on any CPU, and on aarch64 the real one as well.
#include "mod/neon/bounds.hpp"
#include "support/catch.hpp"
#include "support/oracle.hpp"
#include "support/ring_suite.hpp"

namespace rsakit::mod {
const Kernel* emulated_neon_kernel() noexcept;
}  // namespace rsakit::mod

namespace rsakit::test {
namespace {

namespace kernel = mod::neon;

/// The lengths on both sides of each change of radix, and up to `all_up_to` bits of each change of
/// digit count.
void check_boundaries(const mod::Kernel& tested, std::size_t all_up_to) {
    Seeded random(23);
    check_kernel_at(tested, 1, random);
    check_kernel_at(tested, mod::max_tuned_bits, random);
    for (std::size_t bits = 1; bits < mod::max_tuned_bits; ++bits) {
        const kernel::Shape here = kernel::shape_for(bits);
        const kernel::Shape next = kernel::shape_for(bits + 1);
        if (here.radix == next.radix && (here.segments == next.segments || bits > all_up_to)) {
            continue;
        }
        check_kernel_at(tested, bits, random);
        check_kernel_at(tested, bits + 1, random);
    }
}

/// Squares that are fullest in signed digits, which runs of ones and zeros are not: every digit of
/// the modulus and of the element is near half the radix.
void check_largest_digits(const mod::Kernel& tested) {
    for (const std::size_t bits : {357U, 1737U, 7053U}) {
        const kernel::Shape shape = kernel::shape_for(bits);
        REQUIRE(kernel::shape_for(bits + 1).radix < shape.radix);
        const Limb largest = low_bits(shape.radix - 1);
        Nat m = low_bits(shape.radix - kernel::spare_bits);
        for (std::size_t i = 1; i < shape.digits(); ++i) m = (m << shape.radix) + largest;
        const Nat r = Nat(1) << shape.radix * shape.digits();
        const Nat x = oracle::mod_multiply(m - 1, oracle::mod_inverse(r, m).value(), m);
        for (const std::size_t lanes : {1U, 2U}) {
            const auto ring = tested.make_ring(std::vector<Modulus>(lanes, Modulus(m)));
            // The last lane is m - 1, in digits as they stand, and stands for x.
            LimbBuffer element(shape.digits());
            for (std::size_t i = 0; i < shape.digits(); ++i) {
                const Limb digit = ((m - 1) >> i * shape.radix).low() & low_bits(shape.radix);
                element[i] = digit << kernel::slot_bits;
            }
            LimbBuffer scratch(ring->layout().scratch_limbs);
            std::vector<Limb> stored(lanes * ring->width());
            ring->square(element.data(), element.data(), 1, scratch.data());
            ring->store(stored.data(), element.data(), scratch.data());
            CAPTURE(bits, lanes);
            REQUIRE(Nat(LimbView(&stored[(lanes - 1) * ring->width()], ring->width())) ==
                    oracle::mod_multiply(x, x, m));
        }
    }
}

}  // namespace

TEST_CASE("emulated: the kernel agrees with the oracle in every radix") {
    const mod::Kernel& twin = *mod::emulated_neon_kernel();
    check_boundaries(twin, 2100);
    check_largest_digits(twin);
    Seeded random(5);
    check_kernel_at(twin, mod::TunedRing::least_bits_to_raise_two, random);
    check_plain_products(*twin.make_multiplier(), random);
}

TEST_CASE("the kernel agrees with the oracle at every boundary of size") {
    SKIP_UNLESS(mod::neon_kernel() != nullptr, "this CPU has no NEON");
    check_boundaries(*mod::neon_kernel(), mod::max_tuned_bits);
    check_largest_digits(*mod::neon_kernel());
    check_kernel(*mod::neon_kernel());
}

}  // namespace rsakit::test
