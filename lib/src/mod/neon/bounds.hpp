// Every bound of the neon kernel. tests/bounds runs the kernel's own source on intervals, and so
// checks them for all inputs at every size.
//
// A number has n signed digits, each at most 2^(r-1) in size, so the difference of two fits the
// multiplier. A column may wrap on the way, but ends as a carry and at most 2n terms of 2^(2r-2):
// n from the product, and n from the reduction.
#pragma once

#include "base/limb.hpp"

namespace rsakit::mod::neon {

/// Each digit has a slot of so many bits.
inline constexpr std::size_t slot_bits = 32;

/// Numbers come in whole segments of so many digits. Six leave a product of two segments in
/// registers, and fit primes of 512, 683, 1024 and 1536 bits with no digit to spare.
inline constexpr std::size_t segment_digits = 6;

/// Moduli are below R / 2^spare_bits, and elements at most about R / 4 in size. A product of two
/// then leaves R / 16. The quotient, which is at most about R / 2, adds as much.
inline constexpr std::size_t spare_bits = 3;

constexpr std::int64_t max_digit(std::size_t radix) noexcept {
    return std::int64_t{1} << (radix - 1);
}
constexpr std::int64_t max_top_digit(std::size_t radix) noexcept {
    return max_digit(radix) / 2;
}

struct Shape {
    std::size_t radix;
    std::size_t segments;

    constexpr std::size_t digits() const noexcept { return segments * segment_digits; }
};

constexpr std::size_t segments_for(std::size_t bits, std::size_t radix) noexcept {
    return divide_up(bits, radix * segment_digits);
}

/// The widest digits whose columns fit 64 bits with their sign.
constexpr Shape shape_for(std::size_t bits) noexcept {
    for (std::size_t radix = 30;; --radix) {
        const Shape shape = {radix, segments_for(bits + spare_bits, radix)};
        if (2 * shape.digits() < std::size_t{1} << (limb_bits + 1 - 2 * radix)) return shape;
    }
}

/// For a plain product, whose digits are unsigned. A limb makes fewer than four of them, and
/// from_digits wants sums below 2^63.
constexpr std::size_t radix_for_limbs(std::size_t shorter_limbs) noexcept {
    std::size_t radix = 30;
    while (4 * shorter_limbs > std::size_t{1} << (limb_bits - 1 - 2 * radix)) --radix;
    return radix;
}

}  // namespace rsakit::mod::neon
