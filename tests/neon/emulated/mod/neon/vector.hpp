// The twin of lib/src/mod/neon/vector.hpp in plain C++. Found first on the include path, it makes
// the kernel's own source run on any CPU. Its arithmetic comes down to the functions on one slot,
// which slots.cpp defines on numbers and tests/bounds on intervals.
#pragma once

#include "base/limb.hpp"

#define RSAKIT_HAS_NEON
#define RSAKIT_NEON_INLINE inline

namespace rsakit::mod::neon {

namespace slot {

using Digit = std::uint32_t;

/// `sign` is 1 or -1.
Digit add(Digit a, Digit b, int sign);
Limb add(Limb a, Limb b);
Limb add_product(Limb sum, Digit a, Digit b, int sign);
Digit digit(Limb column, std::size_t r);
Limb carry(Limb column, std::size_t r, bool rounded);
Digit digit_of_product(Limb column, Digit factor, std::size_t r);

}  // namespace slot

struct Digits {
    slot::Digit at[4];
};

struct Sums {
    Limb at[2];
};

template <class Make>
Digits each_digit(Make make) {
    return {{make(0), make(1), make(2), make(3)}};
}

inline Digits load(const Limb* places) {
    return each_digit([&](int i) { return static_cast<slot::Digit>(places[i / 2] >> i % 2 * 32); });
}
inline void store(Limb* places, Digits digits) {
    places[0] = digits.at[0] | Limb{digits.at[1]} << 32;
    places[1] = digits.at[2] | Limb{digits.at[3]} << 32;
}
inline void store_sums(Limb* slots, Sums sums) {
    slots[0] = sums.at[0];
    slots[1] = sums.at[1];
}
inline Digits repeat(Limb place) {
    const Limb twice[] = {place, place};
    return load(twice);
}
inline Digits join(Digits low, Digits high) {
    return {{low.at[0], low.at[1], high.at[0], high.at[1]}};
}
inline Digits swap_places(Digits digits) {
    return each_digit([&](int i) { return digits.at[i ^ 2]; });
}
inline Digits swap_lanes(Digits digits) {
    return each_digit([&](int i) { return digits.at[i ^ 1]; });
}

inline Digits add(Digits a, Digits b) {
    return each_digit([&](int i) { return slot::add(a.at[i], b.at[i], 1); });
}
inline Digits subtract(Digits a, Digits b) {
    return each_digit([&](int i) { return slot::add(a.at[i], b.at[i], -1); });
}
inline Digits ones_where_equal(Digits a, Digits b) {
    return each_digit(
        [&](int i) { return static_cast<slot::Digit>((Limb{a.at[i] ^ b.at[i]} - 1) >> 32); });
}
inline Digits choose(Digits mask, Digits if_set, Digits if_clear) {
    return each_digit(
        [&](int i) { return (mask.at[i] & if_set.at[i]) | (~mask.at[i] & if_clear.at[i]); });
}

inline Sums add(Sums a, Sums b) {
    return {{slot::add(a.at[0], b.at[0]), slot::add(a.at[1], b.at[1])}};
}
inline Sums merge_slots(Sums sums) {
    return {{0, slot::add(sums.at[0], sums.at[1])}};
}

[[gnu::noinline]] inline Sums add_products(Sums sums, Digits a, Digits b, int first, int sign) {
    return {{slot::add_product(sums.at[0], a.at[first], b.at[first], sign),
             slot::add_product(sums.at[1], a.at[first + 1], b.at[first + 1], sign)}};
}
inline Sums add_low(Sums sums, Digits a, Digits b) {
    return add_products(sums, a, b, 0, 1);
}
inline Sums add_high(Sums sums, Digits a, Digits b) {
    return add_products(sums, a, b, 2, 1);
}
inline Sums subtract_low(Sums sums, Digits a, Digits b) {
    return add_products(sums, a, b, 0, -1);
}
inline Sums subtract_high(Sums sums, Digits a, Digits b) {
    return add_products(sums, a, b, 2, -1);
}

class Cutter {
public:
    explicit Cutter(std::size_t r) : r_(r) {}

    Digits digits(Sums low, Sums high) const {
        return each_digit([&](int i) { return slot::digit((i < 2 ? low : high).at[i % 2], r_); });
    }
    Sums carry(Sums column) const {
        return {{slot::carry(column.at[0], r_, true), slot::carry(column.at[1], r_, true)}};
    }
    Sums exact_carry(Sums column) const {
        return {{slot::carry(column.at[0], r_, false), slot::carry(column.at[1], r_, false)}};
    }
    Digits digit_of_product(Sums column, Digits factor) const {
        const slot::Digit first = slot::digit_of_product(column.at[0], factor.at[0], r_);
        const slot::Digit second = slot::digit_of_product(column.at[1], factor.at[1], r_);
        return {{first, second, first, second}};
    }

private:
    std::size_t r_;
};

}  // namespace rsakit::mod::neon
