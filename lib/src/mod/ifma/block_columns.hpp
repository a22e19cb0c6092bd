// A product of N blocks and its reduction, in one pass over the columns. See blocks.hpp first.
//
// As in strip_ring.cpp, each low block x[i] is folded one place up, times F = 2^-103 modulo m, and
// the last takes a Montgomery step. But both the product and the fold get two terms from one
// multiply:
//
//     x[i] F[j] + x[j] F[i] = (x[i] + x[j]) (F[i] + F[j]) - x[i] F[i] - x[j] F[j]
//
// The sums F[i] + F[j] come from a table. Every i of a column is in one pair, so the column owes
// each diagonal product x[i] F[i] once, and a running sum keeps that debt. Each lane computes this,
// in the notation of docs/internals/kernels.md, where a digit is a whole block:
//
//     def multiply(a, b, m, N, B):
//         def column(x, y, k):  # The sum of x[i] * y[k - i].
//             span = range(max(0, k - len(y) + 1), min(k + 1, len(y)))
//             pairs = sum((x[i] + x[k - i]) * (y[i] + y[k - i]) for i in span if 2 * i < k)
//             return pairs + sum(x[i] * y[i] * (1 if 2 * i == k else -1) for i in span)
//         F, x, q, total = digits(pow(B, -1, m), N, B), [0] * 2 * N, 0, 0
//         for k in range(2 * N):
//             total = total // B + column(a, b, k) + column(x[: N - 1] + [0], F, k - 1)
//             if k == N - 1:  # The Montgomery step.
//                 total += total * pow(-m, -1, B) % B * m
//             x[k] = total % B
//         return x[N:]
#pragma once

#include "mod/ifma/blocks.hpp"

#if defined(RSAKIT_HAS_IFMA)

namespace rsakit::mod::ifma {

/// What the reduction reads. All of it is as secret as the moduli.
struct BlockReducer {
    std::size_t blocks;
    const Limb* modulus;
    const Limb* fold;             ///< F.
    const Limb* quotient_factor;  ///< -1/m modulo 2^103.
    /// F[i] + F[j] for i < j < N - 1: by rising i + j, and within that by falling i.
    const Limb* fold_pairs;
};

/// Scratch has a record for each place, so that two pointers reach all that a pair needs. These are
/// its fields, as offsets in limbs.
namespace place {
inline constexpr std::size_t a = 0;
inline constexpr std::size_t b = a + block_size;
inline constexpr std::size_t x = b + block_size;
inline constexpr std::size_t ab = x + block_size;
inline constexpr std::size_t xf = ab + 2 * block_size;
inline constexpr std::size_t size = xf + 2 * block_size;
}  // namespace place

// Three things to reduce. Each is asked for its share of a column:
//
//     enter       a place joins the columns, and its diagonal product the debt
//     leave       a place has had its last column
//     middle      starts an even column
//     add_pair    adds the terms of two places
//     add_next    adds whatever else the next column gets

struct Multiplying {
    const Limb* a;
    const Limb* b;

    IFMA_INLINE void enter(Limb* record, Quad& debt) noexcept {
        const Block x = load_block(a);
        const Block y = load_block(b);
        store_block(record + place::a, x);
        store_block(record + place::b, y);
        const Quad diagonal = product_of(x, y);
        diagonal.store_to(record + place::ab);
        debt.take_off(diagonal);
        a += block_size;
        b += block_size;
    }
    IFMA_INLINE static void leave(const Limb* record, Quad& debt) noexcept {
        debt.add_stored(record + place::ab);
    }
    IFMA_INLINE static BlockSum middle(const Limb* record, const Quad& debt) noexcept {
        return {debt, record + place::ab};
    }
    IFMA_INLINE static void add_pair(BlockSum& sum, const Limb* i, const Limb* j) noexcept {
        const Block x = plus(load_block(i + place::a), j + place::a);
        sum.add_product(x, plus(load_block(i + place::b), j + place::b));
    }
    static void add_next(BlockSum& /*sum*/) noexcept {}
};

/// The two terms of a pair are equal, so it needs no identity. Field b holds twice the block.
struct Squaring {
    const Limb* a;

    IFMA_INLINE void enter(Limb* record, Quad& /*debt*/) noexcept {
        const Block x = load_block(a);
        store_block(record + place::a, x);
        store_block(record + place::b, doubled(x));
        a += block_size;
    }
    static void leave(const Limb* /*record*/, Quad& /*debt*/) noexcept {}
    IFMA_INLINE static BlockSum middle(const Limb* record, const Quad& debt) noexcept {
        BlockSum sum(debt);
        sum.add_square(load_block(record + place::a));
        return sum;
    }
    IFMA_INLINE static void add_pair(BlockSum& sum, const Limb* i, const Limb* j) noexcept {
        const Block x = load_block(j + place::a);
        sum.add_product(x, load_block(i + place::b));
    }
    static void add_next(BlockSum& /*sum*/) noexcept {}
};

/// A number of 2N blocks.
struct Given {
    const Limb* blocks;

    static void enter(Limb* /*record*/, Quad& /*debt*/) noexcept {}
    static void leave(const Limb* /*record*/, Quad& /*debt*/) noexcept {}
    IFMA_INLINE static BlockSum middle(const Limb* /*record*/, const Quad& debt) noexcept {
        return BlockSum(debt);
    }
    static void add_pair(BlockSum& /*sum*/, const Limb* /*i*/, const Limb* /*j*/) noexcept {}
    IFMA_INLINE void add_next(BlockSum& sum) noexcept {
        sum.add_block(blocks);
        blocks += block_size;
    }
};

/// Column k has the product's pairs with i + j = k, and the fold's with i + j = k - 1. Each of the
/// 2N columns takes one step in a pass of a table scan.
template <class Source, class AnyPass>
class BlockColumns {
public:
    IFMA_INLINE BlockColumns(Source source, const AnyPass& pass, Limb* records,
                             const BlockReducer& reducer) noexcept
        : source_(source),
          pass_(pass),
          reducer_(reducer),
          fold_pair_(reducer.fold_pairs),
          first_(records),
          below_middle_(records),
          above_middle_(records),
          debt_(no_quad()) {}

    /// For N of 3 or more. `out` may be a factor.
    IFMA_INLINE void reduce_into(Limb* out) noexcept {
        Limb* const top = first_ + (reducer_.blocks - 1) * place::size;
        store_block(top + place::x, montgomery_step(lower_columns(top)));
        upper_columns(out, top);
    }

private:
    /// Returns the last of them, column N - 1. A column needs the block that the one before has
    /// just given, so that block's terms come last, and it stays in registers for them.
    IFMA_INLINE Quad lower_columns(const Limb* top) noexcept {
        source_.enter(first_, debt_);
        BlockSum sum = source_.middle(first_, debt_);
        Block newest = carry_.next(close(sum));

        Limb* record = first_ + place::size;
        const Limb* fold = reducer_.fold;
        source_.enter(record, debt_);
        const Quad first_fold = product_of(newest, load_block(fold));
        sum = BlockSum(debt_);
        source_.add_pair(sum, first_, record);
        keep_fold(first_, newest, first_fold);
        Quad column = close(sum);
        column.add_stored(first_ + place::xf);

        do {
            Limb* const before = record;
            record += place::size;
            fold += block_size;
            newest = carry_.next(column);
            source_.enter(record, debt_);
            sum = inner_pairs(first_ + place::size);
            source_.add_pair(sum, first_, record);
            const Quad diagonal = product_of(newest, load_block(fold));
            sum.add_product(plus(newest, first_ + place::x), next_fold_pair());
            keep_fold(before, newest, diagonal);
            column = close(sum);
            column.take_off(diagonal);
        } while (record != top);
        return column;
    }

    /// Clears the column with a multiple of m, and returns which.
    IFMA_INLINE Block montgomery_step(const Quad& column) noexcept {
        const Block whole = carry_.peek(column);
        const Vector low = as_factor(whole.low);
        const Block factor = load_block(reducer_.quotient_factor);
        const Vector upper = add(add_high_product(zero(), low, factor.low),
                                 add_low_product(zero(), low, factor.high));
        const Block q = {as_factor(add_low_product(zero(), low, factor.low)),
                         bit_and(add_low_product(upper, as_factor(whole.high), factor.low),
                                 splat(low_bits(high_digit_bits)))};
        BlockSum sum(column);
        sum.add_product(q, load_block(reducer_.modulus));
        carry_.next(sum.total());
        return q;
    }

    /// The top block of F pairs with no x, and the multiple of m with nothing.
    IFMA_INLINE void upper_columns(Limb* out, const Limb* top) noexcept {
        const Limb* const top_fold = reducer_.fold + (reducer_.blocks - 1) * block_size;
        const Limb* modulus = reducer_.modulus;
        for (const Limb* leaving = first_; leaving != top; leaving += place::size) {
            modulus += block_size;
            source_.leave(leaving, debt_);
            debt_.add_stored(leaving + place::xf);
            BlockSum sum = inner_pairs(leaving + place::size);
            add_stored_product(sum, leaving + place::x, top_fold);
            add_stored_product(sum, top + place::x, modulus);
            store_block(out, carry_.next(close(sum)));
            out += block_size;
        }
        BlockSum sum(no_quad());
        store_block(out, carry_.next(close(sum)));
    }

    /// The debt, and the pairs of this column from the middle out to the place `lowest`.
    IFMA_INLINE BlockSum inner_pairs(const Limb* lowest) noexcept {
        const Limb* i = below_middle_;
        const Limb* j = above_middle_;
        BlockSum sum = i == j ? source_.middle(i, debt_) : odd_middle(i, j);
        while (i != lowest) {
            i = afresh(i - place::size);
            source_.add_pair(sum, i, j + place::size);
            const Block x = plus(load_block(i + place::x), j + place::x);
            sum.add_product(x, next_fold_pair());
            j = afresh(j + place::size);
        }
        return sum;
    }

    /// Here the fold has the lone middle term.
    IFMA_INLINE BlockSum odd_middle(const Limb* i, const Limb* j) noexcept {
        BlockSum sum(debt_, i + place::xf);
        source_.add_pair(sum, i, j);
        return sum;
    }

    IFMA_INLINE Block next_fold_pair() noexcept {
        const Block pair = load_block(fold_pair_);
        fold_pair_ += block_size;
        return pair;
    }

    IFMA_INLINE static void add_stored_product(BlockSum& sum, const Limb* a,
                                               const Limb* b) noexcept {
        const Block x = load_block(a);
        sum.add_product(x, load_block(b));
    }

    IFMA_INLINE void keep_fold(Limb* record, Block x, const Quad& diagonal) noexcept {
        store_block(record + place::x, x);
        diagonal.store_to(record + place::xf);
        debt_.take_off(diagonal);
    }

    /// Ends a column, and moves the middle half a place on.
    IFMA_INLINE Quad close(BlockSum& sum) noexcept {
        source_.add_next(sum);
        pass_.read_next();
        const Limb* const next = below_middle_ + place::size;
        below_middle_ = above_middle_;
        above_middle_ = next;
        return sum.total();
    }

    Source source_;
    AnyPass pass_;
    const BlockReducer& reducer_;
    const Limb* fold_pair_;
    Limb* first_;
    const Limb* below_middle_;
    const Limb* above_middle_;
    Quad debt_;  ///< Minus the diagonal products of the places in this column.
    BlockCarry carry_;
};

}  // namespace rsakit::mod::ifma

#endif
