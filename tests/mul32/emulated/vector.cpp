#include "mod/mul32/vector.hpp"

namespace rsakit::mod::MUL32 {
namespace {

Limb low_half(Limb value) {
    return value & low_bits(32);
}

Limb signed_low_half(Limb value) {
    return static_cast<Limb>(std::int64_t{static_cast<std::int32_t>(value)});
}

}  // namespace

Vector add(const Vector& a, const Vector& b) {
    return each([&](std::size_t i) { return a.limb[i] + b.limb[i]; });
}
Vector subtract(const Vector& a, const Vector& b) {
    return each([&](std::size_t i) { return a.limb[i] - b.limb[i]; });
}
Vector bit_and(const Vector& a, const Vector& b) {
    return each([&](std::size_t i) { return a.limb[i] & b.limb[i]; });
}
Vector bit_or(const Vector& a, const Vector& b) {
    return each([&](std::size_t i) { return a.limb[i] | b.limb[i]; });
}
Vector ones_where_equal(const Vector& a, const Vector& b) {
    return each([&](std::size_t i) { return 0 - Limb{a.limb[i] == b.limb[i]}; });
}
Vector shift_left(const Vector& value, const Vector& bits) {
    return each(
        [&](std::size_t i) { return bits.limb[i] < 64 ? value.limb[i] << bits.limb[i] : 0; });
}
Vector shift_right(const Vector& value, const Vector& bits) {
    return each(
        [&](std::size_t i) { return bits.limb[i] < 64 ? value.limb[i] >> bits.limb[i] : 0; });
}
Vector multiply_add(const Vector& sum, const Vector& a, const Vector& b) {
    return each(
        [&](std::size_t i) { return sum.limb[i] + low_half(a.limb[i]) * low_half(b.limb[i]); });
}
Vector pack_halves(const Vector& low, const Vector& high) {
    return each([&](std::size_t i) { return low_half(low.limb[i]) | high.limb[i] << 32; });
}
Vector load_half(const Limb* packed, std::size_t index) {
    return shift_right(load(packed, index / 2), splat(index % 2 * 32));
}
Vector multiply_add_signed(const Vector& sum, const Vector& a, const Vector& half) {
    return each([&](std::size_t i) {
        return sum.limb[i] + signed_low_half(a.limb[i]) * signed_low_half(half.limb[i]);
    });
}

}  // namespace rsakit::mod::MUL32
