// The kernels' vector operations on unknowns, for tests/bounds.
#include "bounds/unknown.hpp"
#include "mod/mul32/vector.hpp"

namespace rsakit::mod::MUL32 {
namespace {

namespace bounds = test::bounds;

Limb add_checked_product(Limb sum, Limb a, Limb b, bounds::Range allowed) {
    bounds::read(a, allowed, "a factor is too wide");
    bounds::read(b, allowed, "a factor is too wide");
    return bounds::add_product(sum, a, b);
}

}  // namespace

Vector add(const Vector& a, const Vector& b) {
    return each([&](std::size_t i) { return bounds::add(a.limb[i], b.limb[i]); });
}
Vector subtract(const Vector& a, const Vector& b) {
    return each([&](std::size_t i) { return bounds::subtract(a.limb[i], b.limb[i]); });
}
Vector bit_and(const Vector& a, const Vector& b) {
    return each([&](std::size_t i) { return bounds::masked(a.limb[i], b.limb[i]); });
}
Vector bit_or(const Vector& a, const Vector& b) {
    return each([&](std::size_t i) { return bounds::plain(a.limb[i]) | bounds::plain(b.limb[i]); });
}
Vector ones_where_equal(const Vector& a, const Vector& b) {
    return each([&](std::size_t i) {
        return 0 - Limb{bounds::plain(a.limb[i]) == bounds::plain(b.limb[i])};
    });
}
Vector shift_left(const Vector& value, const Vector& bits) {
    return each([&](std::size_t i) { return bounds::shifted_left(value.limb[i], bits.limb[i]); });
}
Vector shift_right(const Vector& value, const Vector& bits) {
    return each([&](std::size_t i) {
        return bounds::shifted_right(value.limb[i], bits.limb[i], bounds::unsigned_bits(64));
    });
}
Vector multiply_add(const Vector& sum, const Vector& a, const Vector& b) {
    return each([&](std::size_t i) {
        return add_checked_product(sum.limb[i], a.limb[i], b.limb[i], bounds::unsigned_bits(32));
    });
}
// What the halves lose shows when they are read as factors.
Vector pack_halves(const Vector& low, const Vector& high) {
    return each([&](std::size_t i) {
        return bounds::to_half(low.limb[i]) | bounds::to_half(high.limb[i]) << 32;
    });
}
Vector load_half(const Limb* packed, std::size_t index) {
    const Vector both = load(packed, index / 2);
    return each([&](std::size_t i) {
        return bounds::from_half(both.limb[i] >> (index % 2 * 32) & low_bits(32));
    });
}
Vector multiply_add_signed(const Vector& sum, const Vector& a, const Vector& half) {
    return each([&](std::size_t i) {
        return add_checked_product(sum.limb[i], a.limb[i], half.limb[i], bounds::signed_bits(32));
    });
}

}  // namespace rsakit::mod::MUL32
