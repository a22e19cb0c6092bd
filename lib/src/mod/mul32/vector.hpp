// The vector operations of the avx2 and avx512 kernels, which are one source over a 32-bit
// multiply. A vector has MUL32_SLOTS slots of 64 bits, each holding one digit or one column sum.
// With `Lanes` numbers interleaved it covers slots / Lanes neighbouring digits of each. With four
// slots:
//
//     one number    | a0 a1 a2 a3 | a4 a5 a6 a7 | ...     verifying, encrypting, plain products
//     two           | p0 q0 p1 q1 | p2 q2 p3 q3 | ...     one private operation
//     one per slot  | p0 q0 r0 s0 | p1 q1 r1 s1 | ...     batches and key generation
//
// The tests compile the kernels a second time against a plain C++ twin of this header, and run that
// on numbers and on intervals. So no other file names an instruction.
#pragma once

#if defined(__x86_64__)

#include <immintrin.h>

#include "base/cpu.hpp"
#include "base/ct.hpp"
#include "base/limb.hpp"

#define RSAKIT_HAS_MUL32
// MUL32 is the namespace of this width. The instructions come from attributes rather than compiler
// flags, since code shared with other files must run on any CPU.
#if MUL32_SLOTS == 8
#define MUL32 avx512
#define MUL32_TARGET __attribute__((target("avx512f")))
#else
#define MUL32 avx2
#define MUL32_TARGET __attribute__((target("avx2")))
#endif
#define MUL32_INLINE MUL32_TARGET __attribute__((always_inline)) inline

namespace rsakit::mod::MUL32 {

inline constexpr std::size_t slots = MUL32_SLOTS;
using Vector = Limb __attribute__((vector_size(slots * sizeof(Limb))));

typedef Vector Unaligned __attribute__((aligned(1), may_alias));

/// Vector number `index` from `base`, which need not be aligned.
MUL32_INLINE Vector load(const Limb* base, std::size_t index = 0) noexcept {
    return *reinterpret_cast<const Unaligned*>(base + index * slots);
}

MUL32_INLINE void store(Limb* base, std::size_t index, Vector value) noexcept {
    *reinterpret_cast<Unaligned*>(base + index * slots) = value;
}

MUL32_INLINE Vector zero() noexcept {
    return Vector{};
}

/// Loads a vector, and leaves zeros in its place.
MUL32_INLINE Vector take(Limb* base, std::size_t index) noexcept {
    const Vector value = load(base, index);
    store(base, index, zero());
    return value;
}

MUL32_INLINE Vector splat(Limb value) noexcept {
    return zero() + value;
}

MUL32_INLINE Vector add(Vector a, Vector b) noexcept {
    return a + b;
}

MUL32_INLINE Vector subtract(Vector a, Vector b) noexcept {
    return a - b;
}

MUL32_INLINE Vector bit_and(Vector a, Vector b) noexcept {
    return a & b;
}

MUL32_INLINE Vector bit_or(Vector a, Vector b) noexcept {
    return a | b;
}

MUL32_INLINE Vector ones_where_equal(Vector a, Vector b) noexcept {
    return Vector(a == b);
}

/// Two signed numbers of 32 bits in each slot.
MUL32_INLINE Vector pack_halves(Vector low, Vector high) noexcept {
    return (low & splat(low_bits(32))) | high << 32;
}

/// Makes the compiler compute a value here, instead of reordering a long sum and spilling it. It
/// also keeps a secret mask in a vector, where it cannot become the mask of a load.
MUL32_INLINE Vector pin(Vector value) noexcept {
#if !defined(RSAKIT_TAINT_MSAN)
    asm volatile("" : "+v"(value));
#endif
    return value;
}

// Each width has its own instructions for these:
//
//     shift_left, shift_right   each slot by its own number of bits; a shift by 64 clears it
//     product, signed_product   of the low 32 bits of each slot
//     repeat_pair               two limbs, across the vector
//     shift_up                  moves every digit of `current` up one place; the top digits of
//                               `below` enter at the bottom
//     load_high_halves          the high half of each slot in its low half, and anything above
#if MUL32_SLOTS == 8

inline bool available() noexcept {
    return cpu::has_avx512();
}

// The plain forms of these intrinsics pass an uninitialised vector, of which g++ 12 warns. With
// every bit of the mask set, the instruction is the same.
inline constexpr __mmask8 all_slots = 0xff;
inline constexpr __mmask16 all_halves = 0xffff;

MUL32_INLINE Vector shift_left(Vector value, Vector bits) noexcept {
    return Vector(_mm512_maskz_sllv_epi64(all_slots, __m512i(value), __m512i(bits)));
}

MUL32_INLINE Vector shift_right(Vector value, Vector bits) noexcept {
    return Vector(_mm512_maskz_srlv_epi64(all_slots, __m512i(value), __m512i(bits)));
}

MUL32_INLINE Vector product(Vector a, Vector b) noexcept {
    return Vector(_mm512_maskz_mul_epu32(all_slots, __m512i(a), __m512i(b)));
}

MUL32_INLINE Vector signed_product(Vector a, Vector b) noexcept {
    return Vector(_mm512_maskz_mul_epi32(all_slots, __m512i(a), __m512i(b)));
}

MUL32_INLINE Vector repeat_pair(const Limb* pair) noexcept {
    const __m128i both = _mm_loadu_si128(reinterpret_cast<const __m128i*>(pair));
    return Vector(_mm512_maskz_broadcast_i32x4(all_halves, both));
}

template <std::size_t Lanes>
MUL32_INLINE Vector shift_up(Vector current, Vector below) noexcept {
    return Vector(
        _mm512_maskz_alignr_epi64(all_slots, __m512i(current), __m512i(below), slots - Lanes));
}

// A load from four bytes further on would span two cache lines. Intel's load ports do this shuffle.
MUL32_INLINE Vector load_high_halves(const Limb* packed) noexcept {
    return Vector(_mm512_maskz_movehdup_ps(all_halves, _mm512_loadu_ps(packed)));
}

#else

inline bool available() noexcept {
    return cpu::has_avx2();
}

MUL32_INLINE Vector shift_left(Vector value, Vector bits) noexcept {
    return Vector(_mm256_sllv_epi64(__m256i(value), __m256i(bits)));
}

MUL32_INLINE Vector shift_right(Vector value, Vector bits) noexcept {
    return Vector(_mm256_srlv_epi64(__m256i(value), __m256i(bits)));
}

MUL32_INLINE Vector product(Vector a, Vector b) noexcept {
    return Vector(_mm256_mul_epu32(__m256i(a), __m256i(b)));
}

MUL32_INLINE Vector signed_product(Vector a, Vector b) noexcept {
    return Vector(_mm256_mul_epi32(__m256i(a), __m256i(b)));
}

MUL32_INLINE Vector repeat_pair(const Limb* pair) noexcept {
    const __m128i both = _mm_loadu_si128(reinterpret_cast<const __m128i*>(pair));
    return Vector(_mm256_broadcastsi128_si256(both));
}

template <std::size_t Lanes>
MUL32_INLINE Vector shift_up(Vector current, Vector below) noexcept {
    static_assert(Lanes <= 2);
    const __m256i by_two = _mm256_permute2x128_si256(__m256i(below), __m256i(current), 0x21);
    return Vector(Lanes == 2 ? by_two : _mm256_alignr_epi8(__m256i(current), by_two, 8));
}

MUL32_INLINE Vector load_high_halves(const Limb* packed) noexcept {
    const char* bytes = reinterpret_cast<const char*>(packed) + sizeof(Limb) / 2;
    return Vector(_mm256_loadu_si256(reinterpret_cast<const __m256i_u*>(bytes)));
}

#endif

/// sum + a * b in each slot, for a and b below 2^32.
MUL32_INLINE Vector multiply_add(Vector sum, Vector a, Vector b) noexcept {
    return pin(sum + product(a, b));
}

/// Half number `index` of an array of packed vectors, for use only as a signed factor: the multiply
/// ignores the high half of a slot. The array needs a spare vector after it.
MUL32_INLINE Vector load_half(const Limb* packed, std::size_t index) noexcept {
    const Limb* both = packed + index / 2 * slots;
    return index % 2 == 0 ? load(both) : load_high_halves(both);
}

/// sum + a * half in each slot, for an `a` that fits 32 bits with its sign.
MUL32_INLINE Vector multiply_add_signed(Vector sum, Vector a, Vector half) noexcept {
    return pin(sum + signed_product(a, half));
}

/// One digit of each number, repeated across the vector.
template <std::size_t Lanes>
MUL32_INLINE Vector broadcast(const Limb* digit) noexcept {
    if constexpr (Lanes == 1) {
        // Unpinned, g++ 12 doubles it as a scalar and broadcasts twice: a tenth of a squaring.
        return pin(splat(*digit));
    } else if constexpr (Lanes == 2) {
        return repeat_pair(digit);
    } else {
        static_assert(Lanes == slots);
        return load(digit);
    }
}

}  // namespace rsakit::mod::MUL32

#endif
