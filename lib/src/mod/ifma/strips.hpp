// Eight lanes, one in each slot. A vector is one digit of eight numbers, so nothing ever crosses
// between slots, and this is schoolbook arithmetic on L digits with the carries delayed:
//
//     vector 0   | a0 | b0 | c0 | d0 | e0 | f0 | g0 | h0 |
//     vector 1   | a1 | b1 | c1 | d1 | e1 | f1 | g1 | h1 |   ...
//
// A product is cut into strips of H rows. A strip holds H digits of one factor in registers and
// sweeps along the other, with a window of H columns that is also in registers. A step loads one
// digit x and one column, does 2H multiply-adds, and retires one column. With H = 3:
//
//     column          j        j+1       j+2       j+3
//     low halves    r0 * x    r1 * x    r2 * x
//     high halves             r0 * x    r1 * x    r2 * x
//                   retired                       loaded
//
// After H steps, a tile, the window is back in the registers where it began. So tiles are unrolled
// and everything else is a loop: the code is a few kilobytes, whatever L is.
#pragma once

#include "mod/ifma/ifma.hpp"

#if defined(RSAKIT_HAS_IFMA)

namespace rsakit::mod::ifma {

inline constexpr std::size_t max_height = 10;

/// Read in place of columns that no strip has reached yet, which saves clearing them.
alignas(64) inline constexpr Limb empty_columns[max_height * slots] = {};

// Three ways to retire a column. Each takes columns in order; `j` is the step within the tile.

/// Keeps it for a later strip.
struct Keep {
    Limb* next;

    IFMA_INLINE void operator()(std::size_t /*j*/, Vector column) noexcept {
        store(next, 0, column);
        next += slots;
    }
};

/// Completes a column of a square: twice the products of unequal digits, and half of a digit's own
/// square. The sum is doubled, since a doubled digit would not fit the multiplier.
template <std::size_t H>
struct Complete {
    Keep& keep;
    const Vector (&digits)[H];
    std::size_t first;  ///< The column of step 0, counted from that of digits[0]^2.

    IFMA_INLINE void operator()(std::size_t j, Vector column) noexcept {
        const Vector digit = digits[(first + j) / 2];
        const Vector doubled = add(column, column);
        keep(j, (first + j) % 2 == 0 ? add_low_product(doubled, digit, digit)
                                     : add_high_product(doubled, digit, digit));
    }
};

/// Makes it a digit of the result.
struct Carry {
    Keep keep;
    Vector carry;

    IFMA_INLINE void operator()(std::size_t j, Vector column) noexcept {
        const Vector sum = add(column, carry);
        keep(j, digit_of(sum));
        carry = carry_of(sum);
    }
};

template <std::size_t H>
IFMA_INLINE void load_all(Vector (&vectors)[H], const Limb* memory) noexcept {
    IFMA_UNROLL for (std::size_t i = 0; i < H; ++i) vectors[i] = load(memory, i);
}

template <std::size_t H>
struct Strip {
    Vector factors[H];
    Vector window[H];  ///< A circle: at step j, window[j] is the lowest column.

    /// Step j for the first `height` rows. The last factor is multiplied by `last_x`, the others by
    /// x.
    template <class Retire>
    IFMA_INLINE void step(std::size_t j, std::size_t height, Vector x, Vector last_x,
                          const Limb* incoming, Retire& retire) noexcept {
        IFMA_UNROLL for (std::size_t r = 0; r < H; ++r) {
            Vector& column = window[(j + r) % H];
            if (r < height) column = add_low_product(column, factors[r], r == H - 1 ? last_x : x);
        }
        retire(j, window[j]);
        window[j] = load(incoming, j);
        IFMA_UNROLL for (std::size_t r = 0; r < H; ++r) {
            Vector& column = window[(j + r + 1) % H];
            if (r < height) column = add_high_product(column, factors[r], r == H - 1 ? last_x : x);
        }
    }

    /// Multiplies the factors by H digits.
    template <class Retire>
    IFMA_INLINE void tile(const Limb* digits, const Limb* incoming, Retire& retire) noexcept {
        IFMA_UNROLL for (std::size_t j = 0; j < H; ++j) {
            const Vector x = load(digits, j);
            step(j, H, x, x, incoming, retire);
        }
    }

    /// Multiplies each factor by those above it.
    template <class Retire>
    IFMA_INLINE void triangle(const Limb* incoming, Retire& retire) noexcept {
        IFMA_UNROLL for (std::size_t j = 0; j < H; ++j) {
            step(j, j, factors[j], factors[j], incoming, retire);
        }
    }

    template <class Retire>
    IFMA_INLINE void flush(Retire& retire, std::size_t count = H) noexcept {
        IFMA_UNROLL for (std::size_t j = 0; j < H; ++j) {
            if (j < count) retire(j, window[j]);
        }
    }
};

/// The 2L columns of a product while its strips are added. Offsets are in limbs.
struct Product {
    Limb* columns;
    std::size_t reached = 0;

    const Limb* from(std::size_t offset) const noexcept {
        return offset < reached ? columns + offset : empty_columns;
    }
};

template <std::size_t H>
IFMA_FUNCTION void multiply_strips(Limb* columns, const Limb* a, const Limb* b,
                                   std::size_t limbs) noexcept {
    constexpr std::size_t tile = H * slots;
    Product product{columns};
    for (std::size_t first = 0; first < limbs; first += tile) {
        Strip<H> strip;
        load_all(strip.factors, a + first);
        load_all(strip.window, product.from(first));
        Keep keep{columns + first};
        for (std::size_t at = 0; at < limbs; at += tile) {
            strip.tile(b + at, product.from(first + at + tile), keep);
        }
        strip.flush(keep);
        product.reached = first + limbs + tile;
    }
}

/// A strip starts at the diagonal. No later one touches its first 2H columns, so it completes them.
template <std::size_t H>
IFMA_FUNCTION void square_strips(Limb* columns, const Limb* a, std::size_t limbs) noexcept {
    constexpr std::size_t tile = H * slots;
    Product product{columns};
    for (std::size_t first = 0;; first += tile) {
        Strip<H> strip;
        load_all(strip.factors, a + first);
        load_all(strip.window, product.from(2 * first));
        Keep keep{columns + 2 * first};
        Complete<H> lower{keep, strip.factors, 0};
        Complete<H> upper{keep, strip.factors, H};
        strip.triangle(product.from(2 * first + tile), lower);
        if (first + tile == limbs) return strip.flush(upper);
        strip.tile(a + first + tile, product.from(2 * first + 2 * tile), upper);
        for (std::size_t at = first + 2 * tile; at < limbs; at += tile) {
            strip.tile(a + at, product.from(first + at + tile), keep);
        }
        strip.flush(keep);
        product.reached = first + limbs + tile;
    }
}

}  // namespace rsakit::mod::ifma

#endif
