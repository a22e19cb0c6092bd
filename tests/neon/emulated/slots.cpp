// What the instructions do to one slot, on numbers.
#include "mod/neon/vector.hpp"

namespace rsakit::mod::neon::slot {
namespace {

std::int64_t as_signed(Digit digit) {
    return static_cast<std::int32_t>(digit);
}

}  // namespace

Digit add(Digit a, Digit b, int sign) {
    return a + b * static_cast<Digit>(sign);
}

Limb add(Limb a, Limb b) {
    return a + b;
}

Limb add_product(Limb sum, Digit a, Digit b, int sign) {
    return sum + static_cast<Limb>(as_signed(a) * as_signed(b) * sign);
}

Digit digit(Limb column, std::size_t r) {
    return digit_of_product(column, Digit{1} << (32 - r), r);
}

Limb carry(Limb column, std::size_t r, bool rounded) {
    const Limb half = rounded ? column >> (r - 1) & 1 : 0;
    return static_cast<Limb>(static_cast<std::int64_t>(column) >> r) + half;
}

Digit digit_of_product(Limb column, Digit factor, std::size_t r) {
    return static_cast<Digit>(as_signed(static_cast<Digit>(column) * factor) >> (32 - r));
}

}  // namespace rsakit::mod::neon::slot
