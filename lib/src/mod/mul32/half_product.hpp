// Half of a product x * y in a batch, for a y that never changes, with half the multiplications.
//
// Karatsuba's identity on single digits,
//
//     x[i] y[j] + x[j] y[i]  =  (x[i] - x[j]) (y[j] - y[i])  +  x[i] y[i]  +  x[j] y[j]
//
// gives two terms for three instructions instead of four, from a table of the gaps y[j] - y[i].
// This file adds the products of differences; its caller adds the x[i] y[i].
//
// Digits are below 2^30, so their differences fit the signed 32-bit multiply. The table is as
// secret as y, and is always read in the same order.
#pragma once

#include <algorithm>
#include <cstddef>

#include "base/wiping.hpp"
#include "mod/mul32/tiling.hpp"

namespace rsakit::mod::MUL32 {

/// The high half of a product is its low half seen from the top.
enum class Direction { up, down };

template <Direction Way, class T>
constexpr T* vectors_on(T* base, std::size_t count) noexcept {
    return Way == Direction::up ? base + count * slots : base - count * slots;
}

/// Pairs a few digits i, a row each, with every j > i whose column is wanted. It sweeps over j with
/// a rolling window of sums, as Strip does. Rows join one by one at the start, and leave so at the
/// end.
template <Direction Way>
struct PairStrip {
    Limb* sums;     ///< The column of the first row's next pair.
    const Limb* x;  ///< The first row, and then the latest j.
    std::size_t full_steps;
    const Limb* gaps;  ///< Two rows to a vector.

    template <std::size_t Rows>
    MUL32_INLINE void run() const noexcept {
        Vector held[Rows];
        Vector window[Rows] = {};
#pragma GCC unroll 32
        for (std::size_t row = 0; row < Rows; ++row) {
            held[row] = load(vectors_on<Way>(x, row));
            if (row + 1 < Rows) window[row] = load(vectors_on<Way>(sums, row));
        }
        PairStrip cursor = *this;
#pragma GCC unroll 32
        for (std::size_t active = 1; active < Rows; ++active)
            cursor.step(active, Rows, held, window);
        do {
            cursor.step(Rows, Rows, held, window);
        } while (--cursor.full_steps != 0);
#pragma GCC unroll 32
        for (std::size_t active = Rows - 1; active > 0; --active) {
            cursor.step(active, active, held, window);
        }
    }

    /// The first `active` rows have a pair, and the first `wanted` columns of the window matter.
    template <std::size_t Rows>
    MUL32_INLINE void step(std::size_t active, std::size_t wanted, const Vector (&held)[Rows],
                           Vector (&window)[Rows]) noexcept {
        x = vectors_on<Way>(x, 1);
        const Vector other = pin(load(x));
#pragma GCC unroll 32
        for (std::size_t row = 0; row < Rows; ++row) {
            if (row >= wanted) continue;
            Vector sum = row + 1 < Rows ? window[row] : load(vectors_on<Way>(sums, row));
            if (row < active) {
                sum = multiply_add_signed(sum, subtract(held[row], other), load_half(gaps, row));
            }
            if (row == 0) {
                store(sums, 0, sum);
            } else {
                window[row - 1] = sum;
            }
        }
        sums = vectors_on<Way>(sums, 1);
        gaps += divide_up(active, 2) * slots;
    }
};

/// The pairs of the columns from 0 to `last`. Every index is counted the given way.
template <Direction Way>
class HalfProduct {
public:
    /// Reads digits 0 to `last` of y.
    HalfProduct(const Limb* y, std::size_t last)
        : last_(last), strips_((last + 1) / 2, tiling.tallest_pairs) {
        std::size_t vectors = 0;
        for_each_step(
            [&](std::size_t, std::size_t, std::size_t rows) { vectors += divide_up(rows, 2); });
        gaps_ = LimbBuffer((vectors + 1) * slots);

        Limb* out = gaps_.data();
        for_each_step([&](std::size_t first, std::size_t j, std::size_t rows) {
            for (std::size_t row = 0; row < rows; row += 2, out += slots) {
                pack(out, vectors_on<Way>(y, j), vectors_on<Way>(y, first + row));
            }
        });
    }

    MUL32_INLINE void add_to(Limb* sums, const Limb* x) const noexcept {
        const Limb* gaps = gaps_.data();
        for (std::size_t i = 0, first = 0; i < strips_.count(); ++i) {
            const std::size_t rows = strips_[i];
            const std::size_t full_steps = last_ + 2 - 2 * (first + rows);
            const PairStrip<Way> strip = {vectors_on<Way>(sums, 2 * first + 1),
                                          vectors_on<Way>(x, first), full_steps, gaps};
            run_with_size<fewest_rows, tiling.tallest_pairs>(rows, strip);
            // The joining and the leaving each take rows^2 / 4 vectors.
            gaps += (full_steps * divide_up(rows, 2) + 2 * (rows * rows / 4)) * slots;
            first += rows;
        }
    }

private:
    static constexpr std::size_t fewest_rows = 2;

    /// Visits (first row, j, how many rows have a pair), in the order of the sweeps.
    template <class Visit>
    void for_each_step(Visit visit) const {
        for (std::size_t i = 0, first = 0; i < strips_.count(); first += strips_[i++]) {
            for (std::size_t j = first + 1; first + j <= last_; ++j) {
                visit(first, j, std::min({strips_[i], j - first, last_ + 1 - first - j}));
            }
        }
    }

    /// The gaps from a row, and from the next, to y[j].
    MUL32_TARGET static void pack(Limb* out, const Limb* y_j, const Limb* row) noexcept {
        const Vector even = subtract(load(y_j), load(row));
        const Vector odd = subtract(load(y_j), load(vectors_on<Way>(row, 1)));
        store(out, 0, pack_halves(even, odd));
    }

    std::size_t last_;
    EvenParts strips_;
    LimbBuffer gaps_;
};

}  // namespace rsakit::mod::MUL32
