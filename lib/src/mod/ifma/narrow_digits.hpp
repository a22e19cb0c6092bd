// Cuts the columns below place D into digits to fold, with no ripple to wait for. See
// columns.hpp first.
//
// The table can hold any weight, so these digits are spaced 51 bits apart,
// not 52. Column i then starts i bits into digit i, and the rest of it goes to digit i + 1:
//
//     bit        0          51         102        153
//     digits     |    0     |    1     |    2     |
//     columns    |     0    ~|     1    ~|     2    ~|          ~ overlaps the next
//
// That rest joins a piece of 51 bits, and the sum fits the multiplier as it stands.
#pragma once

#include "mod/ifma/columns.hpp"

#if defined(RSAKIT_HAS_IFMA)

namespace rsakit::mod::ifma {

class NarrowDigits {
public:
    static constexpr std::size_t lanes = 2;
    static constexpr std::size_t bits = radix_bits - 1;

    IFMA_INLINE NarrowDigits() noexcept : high_(zero()), rest_(zero()) {}

    /// The digits of vector v. The vectors come in order.
    IFMA_INLINE Vector next(std::size_t v, Columns sum) noexcept {
        const Vector whole = add(sum.low, moved_up<lanes>(high_, sum.high));
        const Vector piece = bit_and(shift_left(whole, load(cuts.start, v)), splat(low_bits(bits)));
        const Vector rest = shift_right(whole, load(cuts.length, v));
        const Vector digits = add(piece, moved_up<lanes>(rest_, rest));
        high_ = sum.high;
        rest_ = rest;
        return digits;
    }

    /// In the first place: digit D, and the high halves that belong to column D.
    IFMA_INLINE Vector last_digit() const noexcept { return moved_up<lanes>(rest_, zero()); }
    IFMA_INLINE Vector overflow() const noexcept { return moved_up<lanes>(high_, zero()); }

private:
    /// Where the piece of each column starts within its digit, and how long it is.
    struct alignas(64) Cuts {
        Limb start[most_narrow_columns * lanes];
        Limb length[most_narrow_columns * lanes];
    };
    static constexpr Cuts cuts = [] {
        Cuts all{};
        for (std::size_t slot = 0; slot < most_narrow_columns * lanes; ++slot) {
            all.start[slot] = slot / lanes;
            all.length[slot] = bits - slot / lanes;
        }
        return all;
    }();

    Vector high_;
    Vector rest_;
};

}  // namespace rsakit::mod::ifma

#endif
