// Products of any length, with the columns in memory. See columns.hpp first.
//
// A sweep holds the P digits of one vector in registers, each broadcast, and runs along P moved
// copies of the other factor. A step is P loads and 2P multiply-adds, and no step waits for the one
// before.
#pragma once

#include "mod/ifma/columns.hpp"

#if defined(RSAKIT_HAS_IFMA)

#include <utility>

namespace rsakit::mod::ifma {

/// An array of Columns in memory.
class ColumnArray {
public:
    explicit ColumnArray(Limb* memory) noexcept : memory_(memory) {}

    ColumnArray from(std::size_t v) const noexcept { return ColumnArray(memory_ + 2 * v * slots); }
    IFMA_INLINE Columns get(std::size_t v) const noexcept {
        return {load(memory_, 2 * v), load(memory_, 2 * v + 1)};
    }
    IFMA_INLINE void set(std::size_t v, Columns sum) const noexcept {
        store(memory_, 2 * v, sum.low);
        store(memory_, 2 * v + 1, sum.high);
    }
    IFMA_INLINE void clear(std::size_t count) const noexcept {
        for (std::size_t v = 0; v < count; ++v) set(v, no_columns());
    }

private:
    Limb* memory_;
};

/// Adds each digit s of one vector, times number s, to `count` vectors of columns. Vector v of
/// number s is at v * Stride + s.
template <std::size_t Lanes, std::size_t Stride = places<Lanes>>
IFMA_INLINE void sweep(ColumnArray columns, std::size_t count, const Limb* digits,
                       const Limb* numbers) noexcept {
    constexpr std::size_t height = places<Lanes>;
    Vector digit[height];
    IFMA_UNROLL for (std::size_t s = 0; s < height; ++s) {
        digit[s] = broadcast<Lanes>(digits + s * Lanes);
    }
    for (std::size_t v = 0; v < count; ++v, numbers += Stride * slots) {
        // Eight rows go to two sums: one would take too long to overlap with the next step.
        Columns sum = columns.get(v);
        Columns second = no_columns();
        IFMA_UNROLL for (std::size_t s = 0; s < height; ++s) {
            (height > 4 && s % 2 == 0 ? second : sum).add_product(digit[s], load(numbers, s));
        }
        if constexpr (height > 4) sum = {add(sum.low, second.low), add(sum.high, second.high)};
        columns.set(v, sum);
    }
}

/// The vectors that the copies of a factor take up.
template <std::size_t Lanes>
constexpr std::size_t copy_vectors(std::size_t factor_vectors) noexcept {
    return (factor_vectors + 1) * places<Lanes>;
}

template <std::size_t Lanes, std::size_t... S>
IFMA_INLINE void store_moved(Limb* copies, Vector below, Vector vector,
                             std::index_sequence<S...> /*places*/) noexcept {
    (store(copies, S, moved_up<Lanes, S + 1>(below, vector)), ...);
}

/// Writes the P moved copies of a. Each is one vector longer than a.
template <std::size_t Lanes>
IFMA_INLINE void make_copies(Limb* copies, const Limb* a, std::size_t vectors) noexcept {
    Vector below = zero();
    for (std::size_t v = 0; v <= vectors; ++v, copies += places<Lanes> * slots) {
        const Vector vector = v < vectors ? load(a, v) : zero();
        store_moved<Lanes>(copies, below, vector, std::make_index_sequence<places<Lanes>>());
        below = vector;
    }
}

/// columns = a * b * B, on as many vectors as the factors have together. `copies` is scratch.
template <std::size_t Lanes>
IFMA_INLINE void multiply_columns(ColumnArray columns, const Limb* a, std::size_t a_vectors,
                                  const Limb* b, std::size_t b_vectors, Limb* copies) noexcept {
    make_copies<Lanes>(copies, a, a_vectors);
    columns.clear(a_vectors + b_vectors);
    for (std::size_t g = 0; g < b_vectors; ++g) {
        sweep<Lanes>(columns.from(g), a_vectors + 1, b + g * slots, copies);
    }
}

/// columns = a * a * B. Each sweep starts at the diagonal, which runs through two vectors. No later
/// sweep touches those two, so they are completed at once.
template <std::size_t Lanes>
IFMA_INLINE void square_columns(ColumnArray columns, const Limb* a, std::size_t vectors,
                                Limb* copies) noexcept {
    constexpr std::size_t height = places<Lanes>;
    make_copies<Lanes>(copies, a, vectors);
    columns.clear(2 * vectors);
    for (std::size_t g = 0; g < vectors; ++g, a += slots, copies += height * slots) {
        const Diagonal<Lanes> diagonal(load(a));
        IFMA_UNROLL for (std::size_t half = 0; half < 2; ++half) {
            Columns sum = columns.get(2 * g + half);
            IFMA_UNROLL for (std::size_t s = 0; s < height; ++s) {
                add_above_diagonal<Lanes>(sum, a, s, load(copies, half * height + s), half);
            }
            columns.set(2 * g + half, diagonal.complete(sum, half));
        }
        sweep<Lanes>(columns.from(2 * g + 2), vectors - g - 1, a, copies + 2 * height * slots);
    }
}

}  // namespace rsakit::mod::ifma

#endif
