#pragma once

#include "mod/ring.hpp"

namespace rsakit::mod {

/// A ring of a tuned kernel. It holds x as digits that are congruent to x * R, for a power of two
/// R.
class TunedRing : public Ring {
public:
    static constexpr std::size_t least_bits_to_raise_two = 256;
    /// 2 to the secret exponent of each lane, laid out as `store` writes it. The moduli have one
    /// length, and no exponent is longer.
    SecretNat raise_two(const LimbView* exponents) const;

protected:
    using Ring::Ring;

    /// R = 2^r_bits().
    virtual std::size_t r_bits() const noexcept = 0;
    /// Writes the digits of 2^position into each lane of an element, for secret positions.
    virtual void put_bits(Limb* element, const Limb* positions) const noexcept = 0;
};

}  // namespace rsakit::mod
