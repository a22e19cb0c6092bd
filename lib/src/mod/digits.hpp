// Between numbers and the digits that the tuned kernels work on.
#pragma once

#include "num/modulus.hpp"

namespace rsakit::mod {

/// The bits of the digits at even and at odd places. Mostly they are the same.
struct Radix {
    constexpr Radix(std::size_t bits) noexcept : Radix(bits, bits) {}
    constexpr Radix(std::size_t even_bits, std::size_t odd_bits) noexcept
        : even(even_bits), odd(odd_bits) {}

    /// The bits of so many digits, from the lowest.
    constexpr std::size_t bits_in(std::size_t digits) const noexcept {
        return (digits + 1) / 2 * even + digits / 2 * odd;
    }
    /// The same from the next place on.
    constexpr Radix next() const noexcept { return {odd, even}; }

    std::size_t even;
    std::size_t odd;
};

/// Writes `count` digits of `value`, `stride` limbs apart.
void to_digits(Limb* out, std::size_t stride, std::size_t count, Radix radix,
               LimbView value) noexcept;

/// The same for 2^position, at a secret position.
void put_bit(Limb* out, std::size_t stride, std::size_t count, Radix radix, Limb position) noexcept;

/// Sums `count` digits, `stride` limbs apart, into n limbs. A digit may exceed the radix, if it is
/// below 2^63.
void from_digits(Limb* out, std::size_t n, const Limb* digits, std::size_t stride,
                 std::size_t count, Radix radix) noexcept;

/// One Montgomery step on `count` digits of under 32 bits: divides `value`, which is at most the
/// odd m, by the radix modulo m. Making a table so is several times as fast as converting each
/// entry. `factor` is -1/m modulo the radix.
void divide_by_radix(Limb* value, const Limb* m, Limb factor, std::size_t count,
                     std::size_t radix_bits) noexcept;

/// Falling powers of two modulo an odd m, from 1, each at most m, by Montgomery steps.
class InversePowers {
public:
    explicit InversePowers(const Modulus& m);

    /// Divides by 2^bits, for bits < 64. Returns the quotient digit; those of successive steps
    /// spell -1/m.
    Limb step(std::size_t bits) noexcept;
    LimbView value() const noexcept { return value_; }

private:
    const Modulus& m_;
    SecretNat value_;
};

}  // namespace rsakit::mod
