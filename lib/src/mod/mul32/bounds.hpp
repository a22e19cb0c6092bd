// Every bound of the avx2 and avx512 kernels. tests/bounds runs their own source on intervals, and
// so checks them for all inputs at every size.
//
// A number has n digits of r bits, and every factor of a multiply is below 2^32. A column may wrap
// on the way, but ends as an unsigned sum of at most 2n terms: n from the product, and n from the
// reduction. Moduli are below 2^bits.
#pragma once

#include <algorithm>

#include "base/limb.hpp"

namespace rsakit::mod::mul32 {

/// The widest radix at which a column of `terms` products fits 64 bits, with room for digits that
/// slightly exceed the radix.
constexpr std::size_t radix_for(std::size_t terms) noexcept {
    std::size_t radix = 29;
    while (terms >= std::size_t{1} << (limb_bits - 2 * radix)) --radix;
    return radix;
}

/// For a plain product. A limb makes fewer than three digits, and from_digits wants sums below
/// 2^63.
constexpr std::size_t radix_for_limbs(std::size_t shorter_limbs) noexcept {
    return radix_for(6 * shorter_limbs);
}

/// One or two lanes. The last fold adds under (most_weights + 1) * 2^(bits + r), and the product
/// itself leaves under 4 * 2^(bits + r).
struct FoldBounds {
    static constexpr std::size_t most_weights = 58;

    /// Two rounds of carries leave a digit just over the radix.
    static constexpr Limb max_digit(std::size_t r) noexcept {
        return low_bits(r) + (Limb{1} << (limb_bits + 1 - 2 * r));
    }
    /// Elements are below 2^(bits + excess_bits), and R is at least 2^(bits + spare_bits).
    static constexpr std::size_t excess_bits(std::size_t r) noexcept { return r + 6; }
    static constexpr std::size_t spare_bits(std::size_t r) noexcept { return r + 10; }
};

/// A lane in every slot. The quotient is below R, so it adds under 2^bits, and the product leaves
/// as much.
struct PairBounds {
    static constexpr Limb max_digit(std::size_t r) noexcept { return low_bits(r); }
    static constexpr std::size_t excess_bits(std::size_t /*r*/) noexcept { return 1; }
    static constexpr std::size_t spare_bits(std::size_t /*r*/) noexcept { return 2; }
};

/// Operands are padded to this many vectors, so that no strip is shorter.
inline constexpr std::size_t shortest_strip = 4;

/// For `span` digits of the number in each vector.
constexpr std::size_t vectors_for(std::size_t bits, std::size_t radix, std::size_t span) noexcept {
    return std::max(shortest_strip, divide_up(bits, radix * span));
}

struct Shape {
    std::size_t radix;
    std::size_t vectors;
};

/// The widest digits that these bounds allow.
template <class Bounds>
constexpr Shape shape_for(std::size_t bits, std::size_t span) noexcept {
    for (std::size_t radix = radix_for(0);; --radix) {
        const std::size_t vectors = vectors_for(bits + Bounds::spare_bits(radix), radix, span);
        if (radix_for(2 * vectors * span) >= radix) return {radix, vectors};
    }
}

}  // namespace rsakit::mod::mul32
