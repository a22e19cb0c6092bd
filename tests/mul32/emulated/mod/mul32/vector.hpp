// The twin of lib/src/mod/mul32/vector.hpp in plain C++. Found first on the include path, it makes
// the kernels' own source run on any CPU. unknown_vector.cpp gives the functions that are only
// declared here a second meaning, on intervals; the others just move limbs about.
#pragma once

#include <cstring>

#include "base/limb.hpp"

// A namespace of its own, so that one program can hold both builds of the kernel.
#if MUL32_SLOTS == 8
#define MUL32 emulated_avx512
#else
#define MUL32 emulated_avx2
#endif

#define RSAKIT_HAS_MUL32
#define MUL32_TARGET
#define MUL32_INLINE inline

namespace rsakit::mod::MUL32 {

inline constexpr std::size_t slots = MUL32_SLOTS;

struct Vector {
    Limb limb[slots];
};

template <class Make>
Vector each(Make make) {
    Vector result;
    for (std::size_t i = 0; i < slots; ++i) result.limb[i] = make(i);
    return result;
}

inline bool available() noexcept {
    return true;
}

inline Vector load(const Limb* base, std::size_t index = 0) {
    Vector value;
    std::memcpy(&value, base + slots * index, sizeof value);
    return value;
}
inline void store(Limb* base, std::size_t index, const Vector& value) {
    std::memcpy(base + slots * index, &value, sizeof value);
}
inline Vector zero() {
    return {};
}
inline Vector take(Limb* base, std::size_t index) {
    const Vector value = load(base, index);
    store(base, index, zero());
    return value;
}
inline Vector pin(const Vector& value) {
    return value;
}
template <std::size_t Lanes>
Vector broadcast(const Limb* digit) {
    Vector result;
    for (std::size_t i = 0; i < slots; ++i) result.limb[i] = digit[i % Lanes];
    return result;
}
inline Vector splat(Limb value) {
    return broadcast<1>(&value);
}
template <std::size_t Lanes>
Vector shift_up(const Vector& current, const Vector& below) {
    Limb both[2 * slots];
    store(both, 0, below);
    store(both, 1, current);
    return load(both + slots - Lanes);
}

Vector add(const Vector& a, const Vector& b);
Vector subtract(const Vector& a, const Vector& b);
Vector bit_and(const Vector& a, const Vector& b);
Vector bit_or(const Vector& a, const Vector& b);
Vector ones_where_equal(const Vector& a, const Vector& b);
Vector shift_left(const Vector& value, const Vector& bits);
Vector shift_right(const Vector& value, const Vector& bits);
Vector multiply_add(const Vector& sum, const Vector& a, const Vector& b);
Vector pack_halves(const Vector& low, const Vector& high);
Vector load_half(const Limb* packed, std::size_t index);
Vector multiply_add_signed(const Vector& sum, const Vector& a, const Vector& half);

}  // namespace rsakit::mod::MUL32
