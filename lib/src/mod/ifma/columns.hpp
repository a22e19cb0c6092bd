// One or two numbers laid along the vectors: what the unrolled and the looped forms share.
//
// Two lanes, for two primes, are interleaved, so that one broadcast serves both. A vector then has
// P = 4 places; with one lane it has 8.
//
//     vector 0   | p0 | q0 | p1 | q1 | p2 | q2 | p3 | q3 |
//     vector 1   | p4 | q4 | p5 | q5 | p6 | q6 | p7 | q7 |   ...
//
// All work is done in rows: one digit, broadcast, times the vectors of a number. For digit s of a
// vector of b, that number is a copy of a, moved up by s + 1 places. So the sum is a * b * B,
// and with D digits to a factor it splits between two vectors exactly where the reduction wants it
// to:
//
//     place     0   1 ... D-1   |   D                  D+1 ... 2D
//               0   folded      |   Montgomery step    result
//
// Each lane computes this, in the notation of docs/internals/kernels.md:
//
//     def multiply(a, b, m, D, B):
//         c = [0] * (2 * D + 1)
//         for i in range(D):
//             add_halves(c, i + 1, b[i], a, B)
//         c[: D + 1] = carried(c[: D + 1], B)
//         for i in range(D):  # Fold each low digit onto place D.
//             add_halves(c, D, c[i], digits(pow(B, i - D, m), D, B), B)
//         q = c[D] * pow(-m, -1, B) % B
//         add_halves(c, D, q, digits(m, D, B), B)
//         return carried(c[D:], B)[1:]
#pragma once

#include "mod/ifma/ifma.hpp"

#if defined(RSAKIT_HAS_IFMA)

namespace rsakit::mod::ifma {

template <std::size_t Lanes>
inline constexpr std::size_t places = slots / Lanes;

/// A vector of a number that is moved up by `Places`, or down by one.
template <std::size_t Lanes, std::size_t Places = 1>
IFMA_INLINE Vector moved_up(Vector below, Vector vector) noexcept {
    return slice<slots - Lanes * Places>(below, vector);
}
template <std::size_t Lanes>
IFMA_INLINE Vector moved_down(Vector vector, Vector above) noexcept {
    return slice<Lanes>(vector, above);
}

/// A vector of columns. The high halves belong one place further up; they are summed apart, and
/// moved there once, at the end.
struct Columns {
    Vector low;
    Vector high;

    IFMA_INLINE void add_product(Vector digit, Vector number) noexcept {
        low = add_low_product(low, digit, number);
        high = add_high_product(high, digit, number);
    }
};

IFMA_INLINE Columns no_columns() noexcept {
    return {zero(), zero()};
}

/// Plain digits, moved up one place as those of a product are.
IFMA_INLINE Columns as_product(Vector digits) noexcept {
    return {zero(), digits};
}

/// For a square: adds the products of digit s with those digits of its copy that are above it.
/// The copy's vector is `distance` vectors above the digit's.
template <std::size_t Lanes>
IFMA_INLINE void add_above_diagonal(Columns& sum, const Limb* digits, std::size_t s, Vector copy,
                                    std::size_t distance) noexcept {
    const std::size_t first = (2 * s + 2) * Lanes;
    const std::size_t start = distance * slots;
    if (first >= start + slots) return;
    if (first > start) copy = choose(0xffU << (first - start), copy, zero());
    sum.add_product(broadcast<Lanes>(digits + s * Lanes), copy);
}

/// The squares of one vector of digits, which belong to two vectors of columns.
template <std::size_t Lanes>
class Diagonal {
public:
    IFMA_INLINE explicit Diagonal(Vector digits) noexcept : squares_(no_columns()) {
        squares_.add_product(digits, digits);
    }

    /// Completes the lower (0) or upper (1) vector: twice the sum so far, and the squares.
    IFMA_INLINE Columns complete(Columns sum, std::size_t half) const noexcept {
        const Vector squares = pick(squares_.low, squares_.high, load_unaligned(order[half]));
        return {add(sum.low, sum.low), add(add(sum.high, squares), sum.high)};
    }

private:
    /// Low and high halves in turn.
    static constexpr Limb orders[2][2][slots] = {
        {{0, 8, 1, 9, 2, 10, 3, 11}, {4, 12, 5, 13, 6, 14, 7, 15}},
        {{0, 1, 8, 9, 2, 3, 10, 11}, {4, 5, 12, 13, 6, 7, 14, 15}}};
    static constexpr auto& order = orders[Lanes - 1];

    Columns squares_;
};

/// A column's digit and the carry of the column below: less than B + 2^12.
IFMA_INLINE Vector carried_once(Vector columns, Vector below) noexcept {
    return add(digit_of(columns), carry_of(below));
}

/// Exact carries, from the lowest vector up.
///
/// After carried_once, what is left to carry is one bit. A place that is B or more generates that
/// bit, and a place that is B - 1 passes it on. With a bit for each place, that is how a binary
/// adder works, and one addition in a general register finds every place that the ripple reaches.
template <std::size_t Lanes>
class Ripple {
public:
    /// Turns the next one or two vectors into digits. Two share the work in general registers, but
    /// the first waits for the second.
    template <std::size_t Count>
    IFMA_INLINE void finish(Vector* sums) noexcept {
        static_assert(Count == 1 || Count == 2);
        Slots generating = where_greater(sums[0], splat(max_digit));
        Slots passing = where_equal(sums[0], splat(max_digit));
        if constexpr (Count == 2) {
            generating = join(generating, where_greater(sums[1], splat(max_digit)));
            passing = join(passing, where_equal(sums[1], splat(max_digit)));
        }
        const Slots reached = spread((generating << Lanes) + leaving_, passing);
        leaving_ = reached >> Count * slots;
        IFMA_UNROLL for (std::size_t v = 0; v < Count; ++v) {
            sums[v] = digit_of(choose(reached >> v * slots, add(sums[v], splat(1)), sums[v]));
        }
    }

    /// The bit that left the last vector, in the first place.
    IFMA_INLINE Vector leaving() const noexcept { return choose(leaving_, splat(1), zero()); }

private:
    IFMA_INLINE static Slots spread(Slots arriving, Slots passing) noexcept {
        if constexpr (Lanes == 1) return (arriving + passing) ^ passing;
        // Each lane has its own addition, in which the other's slots pass everything on.
        constexpr Slots even = 0x15555;
        constexpr Slots odd = 0x2aaaa;
        const Slots even_sum = (arriving & even) + (passing | odd);
        const Slots odd_sum = (arriving & odd) + (passing | even);
        return ((even_sum & even) | (odd_sum & odd)) ^ passing;
    }

    Slots leaving_ = 0;
};

/// Turns columns into digits and drops the first place, whose digit is zero.
template <std::size_t Lanes>
class ResultDigits {
public:
    IFMA_INLINE ResultDigits() noexcept : high_(zero()) {}

    /// `low_above` is the low halves of the vector after the last.
    template <std::size_t Count>
    IFMA_INLINE void next(Vector* digits, const Columns* sums, Vector low_above) noexcept {
        IFMA_UNROLL for (std::size_t v = 0; v < Count; ++v) {
            const Columns sum = sums[v];
            const Vector above = v + 1 < Count ? sums[v + 1].low : low_above;
            digits[v] = carried_once(add(moved_down<Lanes>(sum.low, above), sum.high),
                                     add(sum.low, moved_up<Lanes>(high_, sum.high)));
            high_ = sum.high;
        }
        ripple_.template finish<Count>(digits);
    }

    IFMA_INLINE Vector next(Columns sum, Vector low_above) noexcept {
        Vector digits;
        next<1>(&digits, &sum, low_above);
        return digits;
    }

private:
    Vector high_;
    Ripple<Lanes> ripple_;
};

/// The multiple of the modulus that clears the first place of `low`, broadcast.
template <std::size_t Lanes>
IFMA_INLINE Vector montgomery_quotient(Vector low, const Reducer& reducer) noexcept {
    const Vector first = as_factor(broadcast<Lanes>(low));
    return add_low_product(zero(), first, load(reducer.quotient_factors));
}

}  // namespace rsakit::mod::ifma

#endif
