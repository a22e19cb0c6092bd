// Montgomery reduction for one or two lanes, with a table in place of quotient digits.
//
// With digits of r bits, dividing by 2^(rk) modulo m needs no quotient: each of the k low digits is
// multiplied by its own weight, as a residue, and added to the rest. This is a fold:
//
//     (t[0] + ... + t[k-1] 2^(r(k-1)) + rest 2^(rk)) / 2^(rk)  =  rest + sum of t[j] * weight[j]
//     weight[j] = 2^(-r(k-j)) mod m
//
// It has as many terms as Montgomery's reduction, but none waits for another. A reduction is a few
// folds, with k as large as keeps the table in the first-level cache. The table is secret, and
// always read in the same order.
//
// With its product, each lane computes this, in the notation of docs/internals/kernels.md:
//
//     def multiply(a, b, m, n, B, k=58):
//         c = [0] * (2 * n)
//         for i in range(n):
//             add_row(c, i, b[i], a)
//         for start in range(0, n, k):  # Each fold clears the digits from start to end.
//             end = min(start + k, n)
//             c[start : end + 1] = carried(c[start : end + 1], B)
//             for j in range(start, end):
//                 add_row(c, end, c[j], digits(pow(B, j - end, m), n, B))
//         return carried(c[n:], B)
#pragma once

#include <algorithm>

#include "mod/digit_ring.hpp"
#include "mod/mul32/bounds.hpp"
#include "mod/mul32/product.hpp"
#include "num/limbs.hpp"

namespace rsakit::mod::MUL32 {

/// Turns column sums into digits, a vector at a time from the low end. Neighbours in a vector
/// cannot wait for each other, so two rounds leave the digits just over the radix, which the 32-bit
/// multiply does not mind.
template <std::size_t Lanes>
class LazyCarries {
public:
    MUL32_INLINE explicit LazyCarries(std::size_t radix) noexcept
        : radix_(splat(radix)), mask_(splat(low_bits(radix))), first_(zero()), second_(zero()) {}

    /// Leaves the sums zero.
    MUL32_INLINE void resolve(Limb* digits, Limb* sums, std::size_t vectors) noexcept {
#pragma GCC unroll 2
        for (std::size_t v = 0; v < vectors; ++v) {
            store(digits, v, round(round(take(sums, v), first_), second_));
        }
    }

private:
    MUL32_INLINE Vector round(Vector value, Vector& from_below) const noexcept {
        const Vector carries = shift_right(value, radix_);
        const Vector result = add(bit_and(value, mask_), shift_up<Lanes>(carries, from_below));
        from_below = carries;
        return result;
    }

    Vector radix_;
    Vector mask_;
    Vector first_;
    Vector second_;
};

/// A few vectors of one fold, summed in registers over all its weights.
template <std::size_t Lanes>
struct FoldTile {
    Limb* sums;
    const Limb* weights;  ///< This tile's part of each weight, back to back.
    const Limb* digits;
    const Limb* digits_end;

    template <std::size_t Width>
    MUL32_INLINE void run() const noexcept {
        Vector tile[Width];
#pragma GCC unroll 32
        for (std::size_t v = 0; v < Width; ++v) tile[v] = load(sums, v);
        const Limb* weight = weights;
        const Limb* digit = digits;
        do {
            const Vector factor = broadcast<Lanes>(digit);
#pragma GCC unroll 32
            for (std::size_t v = 0; v < Width; ++v) {
                tile[v] = multiply_add(tile[v], factor, load(weight, v));
            }
            weight += Width * slots;
            digit += Lanes;
        } while (digit != digits_end);
#pragma GCC unroll 32
        for (std::size_t v = 0; v < Width; ++v) store(sums, v, tile[v]);
    }
};

template <std::size_t Lanes>
class FoldReduction {
public:
    static constexpr std::size_t lanes = Lanes;
    using Bounds = FoldBounds;

    FoldReduction(Span<const Modulus> moduli, std::size_t radix, std::size_t vectors)
        : radix_(radix),
          vectors_(vectors),
          weight_vectors_(vectors_for(longest_bits(moduli), radix, span<Lanes>)),
          folds_(vectors, longest_fold()),
          tiles_(weight_vectors_, tiling.widest_fold),
          weights_(folds_[0] * span<Lanes>),
          table_(weights_ * weight_vectors_ * slots) {
        fill_table(moduli);
    }

    MUL32_TARGET void reduce(Limb* out, Limb* sums, Limb* digits) const noexcept {
        LazyCarries<Lanes> carries(radix_);
        for (std::size_t fold = 0; fold < folds_.count(); ++fold) {
            const std::size_t vectors = folds_[fold];
            carries.resolve(digits, sums, vectors);
            sums += vectors * slots;

            // A shorter fold uses the last weights.
            const std::size_t first_weight = weights_ - vectors * span<Lanes>;
            for (std::size_t i = 0, start = 0; i < tiles_.count(); ++i) {
                const std::size_t size = tiles_[i] * slots;
                const FoldTile<Lanes> tile = {
                    sums + start, table_.data() + start * weights_ + first_weight * size, digits,
                    digits + vectors * slots};
                run_with_size<shortest_strip, tiling.widest_fold>(tiles_[i], tile);
                start += size;
            }
        }
        carries.resolve(out, sums, vectors_);
    }

private:
    /// Vectors of digits in one fold.
    std::size_t longest_fold() const noexcept {
        const std::size_t weights = tiling.fold_bytes / (weight_vectors_ * sizeof(Vector));
        return std::clamp<std::size_t>(weights, slots, Bounds::most_weights) / span<Lanes>;
    }

    void fill_table(Span<const Modulus> moduli) {
        for (std::size_t lane = 0; lane < Lanes; ++lane) {
            SecretNat m(weight_vectors_ * span<Lanes>), weight(m.size());
            to_digits(m.data(), 1, m.size(), radix_, moduli[lane]);
            const Limb factor = limbs::negated_inverse(moduli[lane].data()[0]);
            weight.data()[0] = 1;
            for (std::size_t j = weights_; j-- > 0;) {
                divide_by_radix(weight.data(), m.data(), factor, m.size(), radix_);
                for (std::size_t i = 0, start = 0; i < tiles_.count(); ++i) {
                    const std::size_t count = tiles_[i] * span<Lanes>;
                    Limb* part = &table_[(start * weights_ + j * count) * Lanes + lane];
                    const Limb* digits = weight.data() + start;
                    if constexpr (Lanes == 1) {
                        std::copy_n(digits, count, part);
                    } else {
                        for (std::size_t k = 0; k < count; ++k) part[k * Lanes] = digits[k];
                    }
                    start += count;
                }
            }
        }
    }

    std::size_t radix_;
    std::size_t vectors_;
    std::size_t weight_vectors_;
    EvenParts folds_;
    EvenParts tiles_;
    std::size_t weights_;
    LimbBuffer table_;  ///< Tile by tile, and within a tile weight by weight.
};

}  // namespace rsakit::mod::MUL32
