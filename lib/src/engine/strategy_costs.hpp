// The shapes of cost that the strategies' specs choose from. See StrategyCost.
#pragma once

#include <algorithm>
#include <cmath>

#include "engine/cost.hpp"
#include "exp/bits.hpp"
#include "exp/strategies.hpp"

namespace rsakit::engine::cost {

/// Planning refuses a greater exponent whether forced or not, and says so better than an estimate.
inline Steps naive(const Choice& /*choice*/, double bits) {
    return {0, bits <= std::log2(exp::max_naive_exponent) ? std::exp2(bits) : 0};
}

inline Steps binary(const Choice& /*choice*/, double bits) {
    return {bits, bits / 2};
}

inline Steps best_windows(const Choice& /*choice*/, double bits) {
    return {bits, bits / 5};
}

inline Steps fixed_windows(const Choice& choice, double bits) {
    const unsigned w = exp::fixed_window_width(static_cast<std::size_t>(bits), choice.number("w"));
    return {bits, bits / w + std::exp2(w) - 2};
}

/// Each digit takes an m-th power by the binary method, and unless it is zero an entry.
inline Steps in_radix(unsigned m, double bits, double table) {
    const double digits = bits / std::log2(m);
    return {digits * (exp::bit_width(m) - 1), digits * (exp::count_ones(m) - 1.0 / m) + table};
}

inline Steps m_ary(const Choice& choice, double bits) {
    const unsigned m = choice.number("m");
    return in_radix(m, bits, m - 2);
}

inline Steps modified_m_ary(const Choice& choice, double bits) {
    const unsigned m = choice.number("m");
    return in_radix(m, bits, m / 2.0 - 1);
}

inline Steps reduced_m_ary(const Choice& choice, double bits) {
    const unsigned m = choice.number("m");
    return in_radix(m, bits, std::min(m - 2.0, 2 * bits / std::log2(m)));
}

/// A reduced table takes about two steps for each window, until it is full.
inline Steps sliding(double width, double bits, bool reduced) {
    const double windows = bits / (width + 1);
    const double table = std::exp2(width - 1);
    return {bits, windows + (reduced ? std::min(table, 2 * windows) : table)};
}

inline Steps nonzero_windows(const Choice& choice, double bits) {
    return sliding(choice.number("l"), bits, choice.word("table") == "reduced");
}

inline Steps signed_windows(const Choice& choice, double bits) {
    return sliding(choice.number("w"), bits, false);
}

/// Every window method is tried, and then each step of effort doubles the annealing, of which an
/// exponent under 256 bits gets only its share. Timed with `rsakit explain` on a Zen 3.
inline double chain_search_seconds(const Choice& choice, double bits) {
    constexpr double windows_per_bit = 10e-6;
    constexpr double annealing_at_effort_1 = 0.024;
    const double annealing = annealing_at_effort_1 * ((1U << choice.number("effort")) >> 1);
    return windows_per_bit * bits + annealing * std::min(bits / 256, 1.0);
}

}  // namespace rsakit::engine::cost
