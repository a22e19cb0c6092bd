#pragma once

#include "mod/neon/bounds.hpp"

namespace rsakit::mod::neon {

/// A ring's moduli, as its products read them. One lane stands second, and the first is zero.
struct Reduction {
    Shape shape;
    const Limb* moduli;
    /// One place: -1/modulus modulo the radix, shifted left by 32 - r.
    const Limb* quotient_factors;
};

/// Montgomery products, out = a * b / R, of elements within bounds.hpp. `out` may be an operand.
/// Scratch is as long as two elements, and holds anything.
void multiply_two_lanes(const Reduction& reduction, Limb* out, const Limb* a, const Limb* b,
                        Limb* scratch) noexcept;
void square_two_lanes(const Reduction& reduction, Limb* out, const Limb* a, Limb* scratch) noexcept;
void multiply_one_lane(const Reduction& reduction, Limb* out, const Limb* a, const Limb* b,
                       Limb* scratch) noexcept;

/// The columns of a plain product in each lane, two limbs for each place of x and of y.
void sum_columns(Limb* sums, const Limb* x, std::size_t x_segments, const Limb* y,
                 std::size_t y_segments) noexcept;

}  // namespace rsakit::mod::neon
