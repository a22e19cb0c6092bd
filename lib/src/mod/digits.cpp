#include "mod/digits.hpp"

#include <utility>

#include "num/limbs.hpp"

namespace rsakit::mod {

void to_digits(Limb* out, std::size_t stride, std::size_t count, Radix radix,
               LimbView value) noexcept {
    Limb masks[] = {low_bits(radix.even), low_bits(radix.odd)};
    const Limb* next = value.begin();
    Limb pending = 0;
    std::size_t filled = 0;
    for (; count > 0; --count, out += stride, radix = radix.next(), std::swap(masks[0], masks[1])) {
        if (filled < radix.even) {
            const Limb limb = next != value.end() ? *next++ : 0;
            *out = (pending | limb << filled) & masks[0];
            pending = limb >> (radix.even - filled);
            filled += limb_bits - radix.even;
        } else {
            *out = pending & masks[0];
            pending >>= radix.even;
            filled -= radix.even;
        }
    }
}

void from_digits(Limb* out, std::size_t n, const Limb* digits, std::size_t stride,
                 std::size_t count, Radix radix) noexcept {
    Limb masks[] = {low_bits(radix.even), low_bits(radix.odd)};
    Limb* const end = out + n;
    Limb carry = 0;
    Limb pending = 0;
    std::size_t filled = 0;
    for (std::size_t i = 0; out != end; ++i, radix = radix.next(), std::swap(masks[0], masks[1])) {
        carry += i < count ? digits[i * stride] : 0;
        const Limb digit = carry & masks[0];
        carry >>= radix.even;
        pending |= digit << filled;
        filled += radix.even;
        if (filled >= limb_bits) {
            filled -= limb_bits;
            *out++ = pending;
            pending = digit >> (radix.even - filled);
        }
    }
}

void divide_by_radix(Limb* value, const Limb* m, Limb factor, std::size_t count,
                     std::size_t radix_bits) noexcept {
    const Limb mask = low_bits(radix_bits);
    const Limb quotient = (value[0] * factor) & mask;
    Limb carry = (value[0] + quotient * m[0]) >> radix_bits;
#pragma GCC unroll 4
    for (std::size_t i = 1; i < count; ++i) {
        carry += value[i] + quotient * m[i];
        value[i - 1] = carry & mask;
        carry >>= radix_bits;
    }
    value[count - 1] = carry;
}

InversePowers::InversePowers(const Modulus& m) : m_(m), value_(Nat(1), m.size() + 1) {}

Limb InversePowers::step(std::size_t bits) noexcept {
    Limb* value = value_.data();
    const Limb quotient = (value[0] * limbs::negated_inverse(m_.data()[0])) & low_bits(bits);
    value[m_.size()] = limbs::add_product(value, m_, quotient);
    limbs::shift_right(value, value_.size(), value_, bits);
    return quotient;
}

}  // namespace rsakit::mod
