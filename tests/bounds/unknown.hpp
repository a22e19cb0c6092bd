// Arithmetic on numbers of which only a range is known.
//
// A limb holds either a plain signed number or a handle to such an unknown, so a kernel that moves
// limbs about needs no change to run on them. Sums and products are kept exactly, as the integers
// that the machine has modulo 2^64. They may therefore wrap, as the kernels allow. What must not is
// a value that is *read* as a number: a factor, or a column whose carry is taken.
#pragma once

#include <string>

#include "base/limb.hpp"

namespace rsakit::test::bounds {

using Wide = SignedDoubleLimb;

struct Range {
    Wide low;
    Wide high;
};

constexpr Range unsigned_bits(std::size_t bits) {
    return {0, (Wide{1} << bits) - 1};
}
constexpr Range signed_bits(std::size_t bits) {
    return {-(Wide{1} << (bits - 1)), (Wide{1} << (bits - 1)) - 1};
}

/// Forgets every unknown and fault, for a kernel that is to work modulo numbers of so many bits.
void start(std::size_t modulus_bits = 0);
std::size_t modulus_bits();
/// The kernels throw nothing, so the first fault since start() is kept. Empty if there was none.
const std::string& first_fault();
void fail(const char* fault);
inline void require(bool condition, const char* fault) {
    if (!condition) fail(fault);
}

/// The upper half of a handle; the lower is an index.
inline constexpr Limb tag = 0x7abc'0000;
inline bool is_plain(Limb value) {
    return value >> 32 != tag;
}

/// Any number in the range, independent of all others.
Limb unknown(Range range);
/// A value that must be a plain number, such as a shift or an index.
Limb plain(Limb value);
Range range_of(Limb value);
/// The same, with no share for terms that cancel.
Range range_multiplied_out(Limb value);

/// base + x * y.
Limb add_product(Limb base, Limb x, Limb y);
/// Where IFMA cuts a product in two.
inline constexpr std::size_t half_bits = 52;
/// base + floor(x * y / 2^half_bits), for x and y that are not negative.
Limb add_high_half(Limb base, Limb x, Limb y);
inline Limb add(Limb a, Limb b) {
    return add_product(a, b, 1);
}
inline Limb subtract(Limb a, Limb b) {
    return add_product(a, b, ~Limb{0});
}
inline Limb shifted_left(Limb value, Limb bits) {
    return plain(bits) < limb_bits ? add_product(0, value, Limb{1} << bits) : 0;
}

/// The range of a value, which is a fault unless it lies within `allowed`. Where ranges alone do
/// not show that, the value is multiplied out first, so that terms which cancel do not count.
Range read(Limb value, Range allowed, const char* fault);
/// The carry of a column, which is read.
Limb shifted_right(Limb value, Limb bits, Range allowed);
/// For a plain mask of low bits.
Limb masked(Limb value, Limb mask);
/// One of the two.
Limb either(Limb a, Limb b);

/// A value in 32 bits, and back.
Limb to_half(Limb value);
Limb from_half(Limb half);

}  // namespace rsakit::test::bounds
