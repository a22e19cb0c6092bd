// The products of the neon kernel: the columns and pairs of portable/kernel.cpp, six columns at a
// time, on signed digits.
//
//     column k  =  sum over i + j = k of (a[i] b[j] + q[i] m[j])  +  carry
//     x[i] y[j] + x[j] y[i]  =  (x[i] - x[j]) (y[j] - y[i])  +  x[i] y[i]  +  x[j] y[j]
//
// A Neoverse N1 has two vector pipes, of which one multiplies. A subtraction serves two places, so
// the other pipe finds both differences of a pair in the time of its multiply, and no table of
// them is kept. The x[i] y[i], the diagonal, are a running sum.
//
// With two lanes, each has a slot. With one, the first slot sums the pairs of a and b while the
// second sums those of q and m, and the two meet when the column is complete.
#include "mod/neon/product.hpp"

#include "mod/neon/vector.hpp"

#if defined(RSAKIT_HAS_NEON)

#include <type_traits>

#include "mod/neon/window.hpp"

namespace rsakit::mod::neon {
namespace {

enum class Job { square, multiply, one_lane };

/// With one lane, `operands` is not read: a and b are the first lanes of `quotient` and `moduli`.
template <Job Kind>
class Product {
public:
    RSAKIT_NEON_INLINE Product(const Reduction& reduction, Factors operands, Limb* quotient,
                               const Limb* moduli) noexcept
        : reduction_(reduction), operands_(operands), quotient_(quotient), moduli_(moduli) {}

    /// A segment of `out` is written when no column is left that reads that of an operand.
    RSAKIT_NEON_INLINE void run(Limb* out) noexcept {
        const std::size_t n = reduction_.shape.digits();
        clear_columns<true>(0);
        for (std::size_t column = segment_digits; column < 2 * n; column += segment_digits) {
            window_.advance();
            add_tiles(column, column < n ? segment_digits : column + segment_digits - n);
            if (column < n) {
                clear_columns<false>(column);
            } else {
                emit_columns(out, column - n);
            }
        }
    }

private:
    static constexpr bool two_lanes = Kind != Job::one_lane;
    using OperandSegment = std::conditional_t<Kind == Job::square, DoubledSegment, PairedSegment>;

    RSAKIT_NEON_INLINE Factors multiples() const noexcept { return {quotient_, moduli_}; }

    /// Every tile that starts at this column, and has no place below `lowest`. The work goes
    /// outwards, so that the newest digits of the quotient are needed last.
    RSAKIT_NEON_INLINE void add_tiles(std::size_t column, std::size_t lowest) noexcept {
        const std::size_t segments = column / segment_digits;
        if (segments % 2 == 0) {
            if constexpr (two_lanes) add_own_tile<OperandSegment>(operands_.from(column / 2));
            add_own_tile<PairedSegment>(multiples().from(column / 2));
        }
        for (std::size_t low = (segments + 1) / 2 * segment_digits; low > lowest;) {
            low -= segment_digits;
            if constexpr (two_lanes) add_tile<OperandSegment>(operands_, low, column - low);
            add_tile<PairedSegment>(multiples(), low, column - low);
        }
    }

    template <class Segment>
    RSAKIT_NEON_INLINE void add_own_tile(Factors factors) noexcept {
        const Segment segment(factors);
#pragma GCC unroll 3
        for (std::size_t j = 0; j < segment_digits; j += 2) segment.add_own_rows(window_, j);
    }

    template <class Segment>
    RSAKIT_NEON_INLINE void add_tile(Factors factors, std::size_t low, std::size_t high) noexcept {
        const Segment segment(factors.from(low));
#pragma GCC unroll 3
        for (std::size_t j = 0; j < segment_digits; j += 2) {
            segment.add_rows(window_, factors.from(high), j);
        }
    }

    /// Decides the quotient's segment at `column`, and adds its tile with the lowest segment. Each
    /// digit waits for the one before, so the operands' rows of that tile go in between.
    template <bool First>
    RSAKIT_NEON_INLINE void clear_columns(std::size_t column) noexcept {
        const Cutter cutter(reduction_.shape.radix);
        const Digits factor = repeat(*reduction_.quotient_factors);
        Places lowest[segment_digits / 2] = {load(multiples(), 0), load(multiples(), 2),
                                             load(multiples(), 4)};
        add_operand_rows<First>(column, 0);
        Digits even = {};
#pragma GCC unroll 6
        for (std::size_t j = 0; j < segment_digits; ++j) {
            // The column is summed as if its own digit of the quotient were zero.
            Places own = {two_lanes ? Digits{} : repeat(quotient_[column + j]),
                          repeat(moduli_[column + j])};
            add_to_diagonal(column, j, own);
            if (!First || j > 0) {
                const Digits x = two_lanes ? lowest[0].x : subtract(lowest[0].x, own.x);
                window_[j] = add_low(window_[j], x, subtract(own.y, lowest[0].y));
            }
            const Sums sum = total(window_[j], add(diagonal_, carry_));
            const Digits digit = cutter.digit_of_product(sum, factor);
            if (j % 2 == 0 && j + 2 < segment_digits) add_operand_rows<First>(column, j + 2);

            carry_ = cutter.exact_carry(add_low(sum, digit, lowest[0].y));
            diagonal_ = add_low(diagonal_, digit, own.y);
            own.x = two_lanes ? digit : add(own.x, digit);
            add_quotient_row(lowest, First ? j : segment_digits, j, own);

            if (j % 2 == 0) even = own.x;
            const Digits decided = j % 2 == 0 ? even : join(even, own.x);
            if (First) lowest[j / 2].x = decided;
            if (j % 2 != 0) store(quotient_ + column + j - 1, decided);
        }
    }

    template <bool First>
    RSAKIT_NEON_INLINE void add_operand_rows(std::size_t column, std::size_t j) noexcept {
        if constexpr (two_lanes && First) OperandSegment(operands_).add_own_rows(window_, j);
        if constexpr (two_lanes && !First) {
            OperandSegment(operands_).add_rows(window_, operands_.from(column), j);
        }
    }

    /// a[k] b[k], for k = column + j.
    RSAKIT_NEON_INLINE void add_to_diagonal(std::size_t column, std::size_t j,
                                            const Places& own) noexcept {
        if constexpr (Kind == Job::one_lane) diagonal_ = add_low(diagonal_, own.x, own.y);
        if constexpr (Kind == Job::multiply) {
            const auto [a, b] = load(operands_, column + j - j % 2);
            diagonal_ = j % 2 == 0 ? add_low(diagonal_, a, b) : add_high(diagonal_, a, b);
        }
    }

    /// The pairs of the place j, which `own` has twice, with the places from 1 to count - 1.
    RSAKIT_NEON_INLINE void add_quotient_row(const Places* lowest, std::size_t count, std::size_t j,
                                             const Places& own) noexcept {
#pragma GCC unroll 3
        for (std::size_t i = 0; i < count; i += 2) {
            if (count == 1) break;
            const auto [x, y] = differences(lowest[i / 2], own);
            if (i > 0) window_[i + j] = add_low(window_[i + j], x, y);
            if (i + 1 < count) window_[i + j + 1] = add_high(window_[i + j + 1], x, y);
        }
    }

    /// Column n + k is digit k of the result, and the first whose diagonal lacks place k.
    RSAKIT_NEON_INLINE void emit_columns(Limb* out, std::size_t place) noexcept {
        const Cutter cutter(reduction_.shape.radix);
#pragma GCC unroll 3
        for (std::size_t j = 0; j < segment_digits; j += 2) {
            const auto [q, m] = load(multiples(), place + j);
            const auto [a, b] = Kind == Job::multiply ? load(operands_, place + j) : Places{};
            diagonal_ = subtract_low(diagonal_, q, m);
            if (Kind == Job::multiply) diagonal_ = subtract_low(diagonal_, a, b);
            const Sums low = add(total(window_[j], diagonal_), carry_);
            diagonal_ = subtract_high(diagonal_, q, m);
            if (Kind == Job::multiply) diagonal_ = subtract_high(diagonal_, a, b);
            const Sums high = add(total(window_[j + 1], diagonal_), cutter.carry(low));
            carry_ = cutter.carry(high);
            store(out + place + j, cutter.digits(low, high));
        }
    }

    RSAKIT_NEON_INLINE static Sums total(Sums pairs, Sums rest) noexcept {
        return two_lanes ? add(pairs, rest) : merge_slots(add(pairs, rest));
    }

    const Reduction& reduction_;
    Factors operands_;
    Limb* quotient_;
    const Limb* moduli_;
    Window window_;
    Sums diagonal_ = {};
    Sums carry_ = {};
};

}  // namespace

void multiply_two_lanes(const Reduction& reduction, Limb* out, const Limb* a, const Limb* b,
                        Limb* scratch) noexcept {
    Product<Job::multiply>(reduction, {a, b}, scratch, reduction.moduli).run(out);
}

void square_two_lanes(const Reduction& reduction, Limb* out, const Limb* a,
                      Limb* scratch) noexcept {
    Product<Job::square>(reduction, {a, a}, scratch, reduction.moduli).run(out);
}

void multiply_one_lane(const Reduction& reduction, Limb* out, const Limb* a, const Limb* b,
                       Limb* scratch) noexcept {
    const std::size_t n = reduction.shape.digits();
    Limb* const a_and_q = scratch;
    Limb* const b_and_m = scratch + n;
    for (std::size_t i = 0; i < n; i += 2) {
        store(a_and_q + i, swap_lanes(load(a + i)));
        store(b_and_m + i, add(swap_lanes(load(b + i)), load(reduction.moduli + i)));
    }
    Product<Job::one_lane>(reduction, {}, a_and_q, b_and_m).run(out);
}

void sum_columns(Limb* sums, const Limb* x, std::size_t x_segments, const Limb* y,
                 std::size_t y_segments) noexcept {
    Window window;
    for (std::size_t k = 0; k < x_segments + y_segments; ++k, sums += 2 * segment_digits) {
        for (std::size_t i = k < y_segments ? 0 : k + 1 - y_segments; i <= k && i < x_segments;
             ++i) {
            const Limb* const segment = x + i * segment_digits;
            const Digits held[] = {load(segment), load(segment + 2), load(segment + 4)};
#pragma GCC unroll 3
            for (std::size_t j = 0; j < segment_digits; j += 2) {
                window.add_rows(held, segment_digits, j, load(y + (k - i) * segment_digits + j));
            }
        }
#pragma GCC unroll 6
        for (std::size_t j = 0; j < segment_digits; ++j) store_sums(sums + 2 * j, window[j]);
        window.advance();
    }
}

}  // namespace rsakit::mod::neon

#endif
