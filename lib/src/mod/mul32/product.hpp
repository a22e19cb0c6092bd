// Products with every carry delayed: terms are added into 64-bit column sums, and nothing more.
//
// A strip holds a few digits of b in registers, a vector apart, and sweeps along a. Each step
// multiplies one vector of a by all of them, and retires one vector of a rolling window of sums:
//
//     step v      sums    v        v+1      v+2     ...
//                       + b0*a[v]  b1*a[v]  b2*a[v]            then sums[v] is stored
//
// When a vector spans several digits, the digits of b in between take further sweeps, against `a`
// moved up by as many places. That move is an unaligned load, so `a` needs a vector of
// zeros on either side.
#pragma once

#include "mod/mul32/tiling.hpp"

namespace rsakit::mod::MUL32 {

template <std::size_t Lanes, bool Square>
struct Strip {
    Limb* sums;
    const Limb* a;
    std::size_t length;  ///< Vectors of `a` to sweep.
    const Limb* b;
    /// For a square, row k starts at step k, where its vector meets the diagonal. These shifts
    /// clear the terms below the diagonal, keep the one on it, and double those above.
    Vector diagonal_shifts;

    template <std::size_t Rows>
    MUL32_INLINE void run() const noexcept {
        Vector factors[Rows] = {};
        Vector window[Rows] = {};
#pragma GCC unroll 32
        for (std::size_t row = 0; row + 1 < Rows; ++row) window[row] = load(sums, row);
#pragma GCC unroll 32
        for (std::size_t row = 0; row < Rows; ++row) {
            const Vector digit = broadcast<Lanes>(b + row * slots);
            factors[row] = digit;
            if constexpr (Square) {
                if constexpr (Lanes < slots) factors[row] = shift_left(digit, diagonal_shifts);
                step(row, row + 1, factors, window);
                factors[row] = add(digit, digit);
            }
        }
        for (std::size_t v = Square ? Rows : 0; v < length; ++v) step(v, Rows, factors, window);
#pragma GCC unroll 32
        for (std::size_t row = 0; row + 1 < Rows; ++row) store(sums, length + row, window[row]);
    }

    template <std::size_t Rows>
    MUL32_INLINE void step(std::size_t v, std::size_t active_rows, const Vector (&factors)[Rows],
                           Vector (&window)[Rows]) const noexcept {
        const Vector operand = pin(load(a, v));
        store(sums, v, multiply_add(window[0], factors[0], operand));
#pragma GCC unroll 32
        for (std::size_t row = 1; row < Rows; ++row) {
            const Vector sum = row + 1 < Rows ? window[row] : load(sums, v + row);
            window[row - 1] = row < active_rows ? multiply_add(sum, factors[row], operand) : sum;
        }
    }
};

/// sums += a * b, where b is cut into `strips` and `a` has `a_vectors` vectors.
template <std::size_t Lanes>
MUL32_TARGET void add_product(Limb* sums, const Limb* a, std::size_t a_vectors, const Limb* b,
                              const EvenParts strips) noexcept {
    for (std::size_t place = 0; place < span<Lanes>; ++place) {
        Strip<Lanes, false> strip = {sums, a - place * Lanes, a_vectors + (place > 0 ? 1 : 0),
                                     b + place * Lanes, zero()};
        for (std::size_t i = 0; i < strips.count(); ++i) {
            run_with_size<shortest_strip, tiling.tallest_strip>(strips[i], strip);
            strip.sums += strips[i] * slots;
            strip.b += strips[i] * slots;
        }
    }
}

/// sums += a * a, forming each term off the diagonal once.
template <std::size_t Lanes>
MUL32_TARGET void add_square(Limb* sums, const Limb* a, std::size_t vectors,
                             const EvenParts strips) noexcept {
    // A shift by 64 clears a slot. Reading these from an offset puts the diagonal where it belongs.
    static constexpr Limb shifts[] = {64, 64, 64, 64, 64, 64, 0, Lanes == 1 ? 1 : 0,
                                      1,  1,  1,  1,  1,  1};
    for (std::size_t place = 0; place < span<Lanes>; ++place) {
        // The square of digit `place` lands on digit 2 * place.
        const std::size_t skipped = 2 * place * Lanes / slots;
        const std::size_t diagonal = 2 * place * Lanes % slots;
        Strip<Lanes, true> strip = {sums + skipped * slots, a - place * Lanes + skipped * slots,
                                    vectors + (place > 0 ? 1 : 0) - skipped, a + place * Lanes,
                                    load(shifts + 6 - diagonal)};
        for (std::size_t i = 0; i < strips.count(); ++i) {
            run_with_size<shortest_strip, tiling.tallest_strip>(strips[i], strip);
            strip.sums += 2 * strips[i] * slots;
            strip.a += strips[i] * slots;
            strip.b += strips[i] * slots;
            strip.length -= strips[i];
        }
    }
}

}  // namespace rsakit::mod::MUL32
