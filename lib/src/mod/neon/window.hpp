// The columns that are in registers, and the tiles that add to them. A tile is the terms of one
// segment with another, which reach eleven columns.
//
// Each register has two places. Multiplied as they stand, two registers give a term to each of the
// columns k and k + 2; with the places of one swapped, they give both terms of column k + 1.
#pragma once

#include "mod/neon/bounds.hpp"
#include "mod/neon/vector.hpp"

namespace rsakit::mod::neon {

/// The two numbers of a product, from some place on.
struct Factors {
    const Limb* x;
    const Limb* y;

    Factors from(std::size_t place) const noexcept { return {x + place, y + place}; }
};

/// The same places of both factors.
struct Places {
    Digits x;
    Digits y;
};

RSAKIT_NEON_INLINE Places load(Factors factors, std::size_t place) noexcept {
    return {load(factors.x + place), load(factors.y + place)};
}

RSAKIT_NEON_INLINE Places swap_places(const Places& places) noexcept {
    return {swap_places(places.x), swap_places(places.y)};
}

/// The factors of the pair (x[i] - x[j]) (y[j] - y[i]).
RSAKIT_NEON_INLINE Places differences(const Places& i, const Places& j) noexcept {
    return {subtract(i.x, j.x), subtract(j.y, i.y)};
}

class Window {
public:
    RSAKIT_NEON_INLINE Sums& operator[](std::size_t column) noexcept { return columns_[column]; }

    /// Drops the lowest segment of columns.
    RSAKIT_NEON_INLINE void advance() noexcept {
#pragma GCC unroll 11
        for (std::size_t k = 0; k < width; ++k) {
            columns_[k] = k + segment_digits < width ? columns_[k + segment_digits] : Sums{};
        }
    }

    /// Adds the products of the low places to one column, and of the high places to another.
    RSAKIT_NEON_INLINE void add_terms(std::size_t low, std::size_t high,
                                      const Places& factors) noexcept {
        columns_[low] = add_low(columns_[low], factors.x, factors.y);
        columns_[high] = add_high(columns_[high], factors.x, factors.y);
    }

    /// A tile's share of the rows j and j + 1: those places of y, times `count` places of x.
    RSAKIT_NEON_INLINE void add_rows(const Digits* x, std::size_t count, std::size_t j,
                                     Digits y) noexcept {
        const Digits swapped = swap_places(y);
#pragma GCC unroll 3
        for (std::size_t i = 0; i < count; i += 2) {
            add_terms(i + j, i + j + 2, {x[i / 2], y});
            add_terms(i + j + 1, i + j + 1, {x[i / 2], swapped});
        }
    }

    /// The same for pairs.
    RSAKIT_NEON_INLINE void add_rows(const Places* low, std::size_t count, std::size_t j,
                                     const Places& high) noexcept {
        const Places swapped = swap_places(high);
#pragma GCC unroll 3
        for (std::size_t i = 0; i < count; i += 2) {
            add_terms(i + j, i + j + 2, differences(low[i / 2], high));
            add_terms(i + j + 1, i + j + 1, differences(low[i / 2], swapped));
        }
    }

private:
    static constexpr std::size_t width = 2 * segment_digits - 1;

    Sums columns_[width] = {};
};

/// A segment of both factors, in registers, which forms pairs with other places.
class PairedSegment {
public:
    RSAKIT_NEON_INLINE explicit PairedSegment(Factors segment) noexcept
        : places_{load(segment, 0), load(segment, 2), load(segment, 4)} {}

    /// With the places j and j + 1 of a higher segment.
    RSAKIT_NEON_INLINE void add_rows(Window& window, Factors higher, std::size_t j) const noexcept {
        window.add_rows(places_, segment_digits, j, load(higher, j));
    }

    /// Its own places j and j + 1, each with those below it.
    RSAKIT_NEON_INLINE void add_own_rows(Window& window, std::size_t j) const noexcept {
        const Places& own = places_[j / 2];
        window.add_rows(places_, j, j, own);
        const Places pair = differences(own, swap_places(own));
        window[2 * j + 1] = add_low(window[2 * j + 1], pair.x, pair.y);
    }

private:
    Places places_[segment_digits / 2];
};

/// The same for a square, which needs no pairs: it doubles x[i] x[j].
class DoubledSegment {
public:
    RSAKIT_NEON_INLINE explicit DoubledSegment(Factors segment) noexcept
        : x_(segment.x), twice_{doubled(0), doubled(2), doubled(4)} {}

    RSAKIT_NEON_INLINE void add_rows(Window& window, Factors higher, std::size_t j) const noexcept {
        window.add_rows(twice_, segment_digits, j, load(higher.x + j));
    }

    /// With the squares of those places.
    RSAKIT_NEON_INLINE void add_own_rows(Window& window, std::size_t j) const noexcept {
        const Digits own = load(x_ + j);
        window.add_rows(twice_, j, j, own);
        window.add_terms(2 * j, 2 * j + 2, {own, own});
        window[2 * j + 1] = add_low(window[2 * j + 1], twice_[j / 2], swap_places(own));
    }

private:
    RSAKIT_NEON_INLINE Digits doubled(std::size_t place) const noexcept {
        return add(load(x_ + place), load(x_ + place));
    }

    const Limb* x_;
    Digits twice_[segment_digits / 2];
};

}  // namespace rsakit::mod::neon
