// The vector operations of the neon kernel. A limb holds one place of two lanes, as signed digits
// of 32 bits. A register holds two places in four slots, or the sums of one column in two:
//
//     Digits    | p0 q0 | p1 q1 |       the low place, and the high one
//     Sums      |   p   |   q   |
//
// The tests compile the kernel a second time against a plain C++ twin of this header, and run that
// on numbers and on intervals. So no other file names an instruction.
#pragma once

#if defined(__aarch64__) && defined(__ARM_NEON) && !defined(__AARCH64EB__)

#include <arm_neon.h>

#include "base/ct.hpp"
#include "base/limb.hpp"

#define RSAKIT_HAS_NEON
#define RSAKIT_NEON_INLINE __attribute__((always_inline)) inline

namespace rsakit::mod::neon {

using Digits = int32x4_t;
using Sums = int64x2_t;

/// Makes the compiler compute a value here. Left to itself, it reorders the terms and spills.
template <class Vector>
RSAKIT_NEON_INLINE Vector pin(Vector value) noexcept {
#if !defined(RSAKIT_TAINT_MSAN)
    asm volatile("" : "+w"(value));
#endif
    return value;
}

RSAKIT_NEON_INLINE Digits load(const Limb* places) noexcept {
    return vreinterpretq_s32_u64(vld1q_u64(places));
}

RSAKIT_NEON_INLINE void store(Limb* places, Digits digits) noexcept {
    vst1q_u64(places, vreinterpretq_u64_s32(digits));
}

RSAKIT_NEON_INLINE void store_sums(Limb* slots, Sums sums) noexcept {
    vst1q_u64(slots, vreinterpretq_u64_s64(sums));
}

/// One place, twice.
RSAKIT_NEON_INLINE Digits repeat(Limb place) noexcept {
    return vreinterpretq_s32_u64(vdupq_n_u64(place));
}

/// The low places of both.
RSAKIT_NEON_INLINE Digits join(Digits low, Digits high) noexcept {
    return vreinterpretq_s32_u64(
        vzip1q_u64(vreinterpretq_u64_s32(low), vreinterpretq_u64_s32(high)));
}

RSAKIT_NEON_INLINE Digits swap_places(Digits digits) noexcept {
    return vextq_s32(digits, digits, 2);
}

RSAKIT_NEON_INLINE Digits swap_lanes(Digits digits) noexcept {
    return vrev64q_s32(digits);
}

RSAKIT_NEON_INLINE Digits add(Digits a, Digits b) noexcept {
    return vaddq_s32(a, b);
}

RSAKIT_NEON_INLINE Digits subtract(Digits a, Digits b) noexcept {
    return pin(vsubq_s32(a, b));
}

RSAKIT_NEON_INLINE Digits ones_where_equal(Digits a, Digits b) noexcept {
    return pin(vreinterpretq_s32_u32(vceqq_s32(a, b)));
}

RSAKIT_NEON_INLINE Digits choose(Digits mask, Digits if_set, Digits if_clear) noexcept {
    return vbslq_s32(vreinterpretq_u32_s32(mask), if_set, if_clear);
}

RSAKIT_NEON_INLINE Sums add(Sums a, Sums b) noexcept {
    return pin(vaddq_s64(a, b));
}

/// Zero in the first slot, and the total of both in the second.
RSAKIT_NEON_INLINE Sums merge_slots(Sums sums) noexcept {
    return vpaddq_s64(Sums{}, sums);
}

/// sums + a * b, from the low places of a and b, or from the high ones.
RSAKIT_NEON_INLINE Sums add_low(Sums sums, Digits a, Digits b) noexcept {
    return pin(vmlal_s32(sums, vget_low_s32(a), vget_low_s32(b)));
}

RSAKIT_NEON_INLINE Sums add_high(Sums sums, Digits a, Digits b) noexcept {
    return pin(vmlal_high_s32(sums, a, b));
}

RSAKIT_NEON_INLINE Sums subtract_low(Sums sums, Digits a, Digits b) noexcept {
    return pin(vmlsl_s32(sums, vget_low_s32(a), vget_low_s32(b)));
}

RSAKIT_NEON_INLINE Sums subtract_high(Sums sums, Digits a, Digits b) noexcept {
    return pin(vmlsl_high_s32(sums, a, b));
}

/// Cuts columns into digits of r bits, from -2^(r-1) to 2^(r-1) - 1, and carries.
class Cutter {
public:
    RSAKIT_NEON_INLINE explicit Cutter(std::size_t r) noexcept
        : down_(vdupq_n_s64(-static_cast<std::int64_t>(r))),
          up_(vdupq_n_s32(32 - static_cast<std::int32_t>(r))),
          back_(vnegq_s32(up_)) {}

    /// The digits of two neighbouring columns.
    RSAKIT_NEON_INLINE Digits digits(Sums low, Sums high) const noexcept {
        const Digits words = vuzp1q_s32(vreinterpretq_s32_s64(low), vreinterpretq_s32_s64(high));
        return vshlq_s32(vshlq_s32(words, up_), back_);
    }

    /// What a column has beyond its digit.
    RSAKIT_NEON_INLINE Sums carry(Sums column) const noexcept { return vrshlq_s64(column, down_); }

    /// The same, sooner, for a column whose digit is zero.
    RSAKIT_NEON_INLINE Sums exact_carry(Sums column) const noexcept {
        return vshlq_s64(column, down_);
    }

    /// The digit of column * factor, in both places. The factor comes shifted left by 32 - r.
    RSAKIT_NEON_INLINE Digits digit_of_product(Sums column, Digits factor) const noexcept {
        const int32x2_t word = vmul_s32(vmovn_s64(column), vget_low_s32(factor));
        const int32x2_t digit = vshl_s32(word, vget_low_s32(back_));
        return pin(vreinterpretq_s32_u64(vdupq_lane_u64(vreinterpret_u64_s32(digit), 0)));
    }

private:
    Sums down_;
    Digits up_;
    Digits back_;
};

}  // namespace rsakit::mod::neon

#endif
