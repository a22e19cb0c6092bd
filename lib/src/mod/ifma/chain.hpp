// One number along its own vectors, in L digits of 50 bits. Such a chain has nothing to do while it
// carries, so the chains of a key's primes take turns: one carries while the next multiplies.
//
// The two spare bits of a factor do three things. A single round of carries is enough. One factor
// of a square can be doubled. And a digit plus a digit of the fold table T is still a factor, so
// Winograd's identity gets two rows of the fold from one multiply:
//
//     x0 T0 + x1 T1 = (x0 + T1) (x1 + T0) - x0 x1 - T0 T1
//
// The sum of T0 T1 is known beforehand. That of x0 x1 turns up in the last slot, where the table is
// zero. It is the *high* digits that are folded, so there is no Montgomery form and no quotient: a
// value just stays 56 bits longer than m. In the notation of docs/internals/kernels.md, with R = 1:
//
//     def multiply(a, b, m, L, B):
//         c = [0] * (2 * L)
//         for i in range(L):
//             add_row(c, i, a[i], b)
//         kept = (L - 1) // 2 * 2
//         x, c = carried(c, B), carried(c, B)[:kept] + [0] * (L - kept)
//         for k in range(kept, 2 * L, 2):  # Fold two high digits at a time.
//             T0, T1 = digits(B**k % m, L, B), digits(B ** (k + 1) % m, L, B)
//             for i in range(L):
//                 c[i] += (x[k] + T1[i]) * (x[k + 1] + T0[i]) - x[k] * x[k + 1] - T0[i] * T1[i]
//         return carried(c, B)
#pragma once

#include "mod/ifma/columns.hpp"

#if defined(RSAKIT_HAS_IFMA)

#include <algorithm>
#include <utility>

namespace rsakit::mod::ifma {

/// Of vector v, the slots of the places below `end`.
constexpr unsigned places_below(std::size_t end, std::size_t v) noexcept {
    return (1U << (std::clamp(end, v * slots, (v + 1) * slots) - v * slots)) - 1;
}

/// Turns a chain's columns into digits, a vector at a time from the lowest.
class ChainCarry {
public:
    IFMA_INLINE ChainCarry() noexcept : high_(zero()), carries_(zero()) {}

    /// A high half weighs 2^52, which is four units of the next place.
    IFMA_INLINE Vector whole(Columns sum) noexcept {
        const Vector high = moved_up<1>(high_, sum.high);
        high_ = sum.high;
        return add(sum.low, shift_left<radix_bits - chain_radix_bits>(high));
    }

    IFMA_INLINE Vector next(Columns sum) noexcept {
        const Vector columns = whole(sum);
        const Vector carries = carry(columns);
        const Vector from_below = moved_up<1>(carries_, carries);
        carries_ = carries;
        return add(digit(columns), from_below);
    }

    IFMA_INLINE static Vector carry(Vector columns) noexcept {
        return shift_right<chain_radix_bits>(columns);
    }
    IFMA_INLINE static Vector digit(Vector columns) noexcept {
        return bit_and(columns, splat(low_bits(chain_radix_bits)));
    }

private:
    Vector high_;
    Vector carries_;
};

/// The fold is bound by loads, and needs nothing of the low columns until its end. So the `Late`
/// lowest vectors of the product are multiplied alongside it.
template <std::size_t L, std::size_t Late>
class Chain {
public:
    static constexpr std::size_t digits = L;
    static constexpr std::size_t vectors = divide_up(L, slots);
    static constexpr std::size_t product_vectors = divide_up(2 * L, slots);
    /// The low digits of a product that stay. Each of the others has a weight.
    static constexpr std::size_t kept = (L - 1) / 2 * 2;
    static constexpr std::size_t weights = 2 * L - kept;
    static constexpr std::size_t weight_digits = L - 1;
    /// A table is the low and the high columns that a fold starts from, and then the weights.
    static constexpr std::size_t table_vectors = (2 + weights) * vectors;
    static constexpr std::size_t weight_at(std::size_t weight) noexcept {
        return (2 + weight) * vectors;
    }
    static_assert(weights <= most_chain_weights && Late * slots <= kept);

    /// Writes the digits of a * b, but for the late vectors.
    template <bool Square>
    IFMA_INLINE static void multiply(Limb* product, const Limb* a, const Limb* b) noexcept {
        Columns sums[product_vectors];
        Vector factor[vectors];
        IFMA_UNROLL for (Columns& sum : sums) sum = no_columns();
        load_factor<Square>(factor, b);
        add_all_rows<Square>(sums, a, factor, EachSlot());
        ChainCarry carry;
        IFMA_UNROLL for (std::size_t v = Late; v < product_vectors; ++v) {
            store(product, v, carry.next(sums[v]));
        }
    }

    /// Completes and reduces that product. `out` may be a factor.
    template <bool Square>
    IFMA_INLINE static void fold(Limb* out, const Limb* product, const Limb* a, const Limb* b,
                                 const Limb* table) noexcept {
        Columns sums[vectors];
        Columns late[Late];
        Vector factor[Late];
        IFMA_UNROLL for (Columns& sum : late) sum = no_columns();
        load_factor<Square>(factor, b);
        IFMA_UNROLL for (std::size_t v = 0; v < vectors; ++v) {
            sums[v].low = load(table, v);
            sums[v].high = load(table, vectors + v);
            if (v >= Late && v * slots < kept) {
                const Vector stays = choose(places_below(kept, v), load(product, v), zero());
                sums[v].low = add(sums[v].low, stays);
            }
        }
        fold_in_parts<Square>(sums, product + kept, table, late, a, factor, EachSlot());

        const Columns last = sums[vectors - 1];
        const Columns surplus = {last_slot(last.low), last_slot(last.high)};
        ChainCarry carry;
        IFMA_UNROLL for (std::size_t v = 0; v < vectors; ++v) {
            Columns sum = sums[v];
            if (v < Late) sum = {add(sum.low, late[v].low), add(sum.high, late[v].high)};
            sum = {subtract(sum.low, surplus.low), subtract(sum.high, surplus.high)};
            if (const unsigned used = places_below(weight_digits, v); used != 0xff) {
                sum = {choose(used, sum.low, zero()), choose(used, sum.high, zero())};
            }
            store(out, v, carry.next(sum));
        }
    }

private:
    using EachSlot = std::make_index_sequence<slots>;

    template <bool Square, std::size_t Count>
    IFMA_INLINE static void load_factor(Vector (&factor)[Count], const Limb* b) noexcept {
        IFMA_UNROLL for (std::size_t v = 0; v < Count; ++v) {
            factor[v] = load(b, v);
            if (Square) factor[v] = add(factor[v], factor[v]);
        }
    }

    IFMA_INLINE static Vector last_slot(Vector value) noexcept {
        return pick(value, value, splat(slots - 1));
    }

    /// Shifts for the vector in which a doubled row meets its own digit, at slot 0, 2, 4 or 6. They
    /// drop the digits below that one, whose own rows have those terms, and halve it.
    alignas(64) static constexpr Limb diagonal_shifts[4][slots] = {
        {1}, {64, 64, 1}, {64, 64, 64, 64, 1}, {64, 64, 64, 64, 64, 64, 1}};

    /// Adds the rows of a[S], a[S + 8] and so on, to the sums from vector `From` up. They share the
    /// other factor, moved up by S.
    template <bool Square, std::size_t From, std::size_t S, std::size_t To, std::size_t Count>
    IFMA_INLINE static void add_rows(Columns (&sums)[To], const Limb* a,
                                     const Vector (&factor)[Count]) noexcept {
        IFMA_UNROLL for (std::size_t w = 0; w <= Count; ++w) {
            if (w * slots >= L + S) continue;
            const Vector below = w > 0 ? factor[w - 1] : zero();
            const Vector copy = moved_up<1, S>(below, w < Count ? factor[w] : zero());
            IFMA_UNROLL for (std::size_t g = 0; g < vectors; ++g) {
                const std::size_t i = g * slots + S;
                const std::size_t v = g + w;
                const std::size_t diagonal = 2 * i / slots;
                if (i >= L || v < From || v >= To || (Square && v < diagonal)) continue;
                sums[v].add_product(broadcast<1>(a + i),
                                    Square && v == diagonal
                                        ? shift_right(copy, load(diagonal_shifts[S % 4]))
                                        : copy);
            }
        }
    }

    template <bool Square, std::size_t... S>
    IFMA_INLINE static void add_all_rows(Columns (&sums)[product_vectors], const Limb* a,
                                         const Vector (&factor)[vectors],
                                         std::index_sequence<S...> /*slots*/) noexcept {
        (add_rows<Square, Late, S>(sums, a, factor), ...);
    }

    /// Folds part S of eight.
    template <std::size_t S>
    IFMA_INLINE static void fold_pairs(Columns (&sums)[vectors], const Limb* x,
                                       const Limb* table) noexcept {
        constexpr std::size_t first = divide_up(S * weights / 2, slots);
        constexpr std::size_t end = divide_up((S + 1) * weights / 2, slots);
        IFMA_UNROLL for (std::size_t pair = first; pair < end; ++pair) {
            const Vector x0 = broadcast<1>(x + 2 * pair);
            const Vector x1 = broadcast<1>(x + 2 * pair + 1);
            // From the top, since all wait for the last slot.
            IFMA_UNROLL for (std::size_t down = 1; down <= vectors; ++down) {
                const std::size_t v = vectors - down;
                const Vector one = add_from(x0, table, weight_at(2 * pair + 1) + v);
                sums[v].add_product(one, add_from(x1, table, weight_at(2 * pair) + v));
            }
        }
    }

    template <bool Square, std::size_t... S>
    IFMA_INLINE static void fold_in_parts(Columns (&sums)[vectors], const Limb* x,
                                          const Limb* table, Columns (&late)[Late], const Limb* a,
                                          const Vector (&factor)[Late],
                                          std::index_sequence<S...> /*parts*/) noexcept {
        ((add_rows<Square, 0, S>(late, a, factor), fold_pairs<S>(sums, x, table)), ...);
    }
};

}  // namespace rsakit::mod::ifma

#endif
