#include "formats/numbers/numbers.hpp"

#include <algorithm>

#include "num/limbs.hpp"
#include "num/modulus.hpp"

namespace rsakit::formats {
namespace {

constexpr std::size_t digits_in_limb = 19;
constexpr Limb limb_radix = 10'000'000'000'000'000'000U;

/// A division instruction takes a time that depends on its operands.
Limb tenth(Limb value) noexcept {
    return high_limb(DoubleLimb{value} * 0xcccc'cccc'cccc'cccdU) >> 3;
}

}  // namespace

SecretBytes encode_decimal(ByteView number) {
    const Modulus radix((Nat(limb_radix)));
    SecretNat rest = SecretNat::from_bytes(number);
    SecretBytes digits;
    // The radix is over 2^63, so each round takes at least 63 bits off.
    for (std::size_t bits = 0; bits < 8 * number.size(); bits += 63) {
        Limb part = radix.remainder(rest).data()[0];
        rest = radix.quotient(rest);
        for (std::size_t i = 0; i < digits_in_limb; ++i, part = tenth(part))
            digits.push_back(static_cast<std::uint8_t>('0' + part - 10 * tenth(part)));
    }
    // The text shows how many digits there are.
    while (!digits.empty() && ct::equal(digits.back(), '0').declassify()) digits.pop_back();
    if (digits.empty()) digits.push_back('0');
    std::reverse(digits.begin(), digits.end());
    return digits;
}

std::optional<SecretBytes> decode_decimal(ByteView digits) {
    SecretNat value(divide_up(digits.size(), digits_in_limb));
    ct::Mask all_digits = ct::Mask::yes();
    for (std::size_t at = 0; at < digits.size(); at += digits_in_limb) {
        SecretNat next(value.size());
        Limb scale = 1;
        for (const Limb digit : digits.subview(at, digits_in_limb)) {
            all_digits &= ct::less(digit - '0', 10);
            next.data()[0] = 10 * next.data()[0] + (digit - '0');
            scale *= 10;
        }
        limbs::add_product(next.data(), value, scale);
        value = std::move(next);
    }
    if (!all_digits.declassify()) return std::nullopt;  // The verdict is the same for every number.
    return value.to_bytes(sizeof(Limb) * value.size());
}

}  // namespace rsakit::formats
