#pragma once

#include "base/wiping.hpp"
#include "mod/digits.hpp"
#include "mod/tuned_ring.hpp"

namespace rsakit::mod {

/// How a tuned kernel holds residues: digits, one to a limb, with the lanes interleaved. For two
/// lanes p and q:
///
///     limb    0   1   2   3   4   5
///           | p0| q0| p1| q1| p2| q2| ...      value = sum of digit[i] * 2^radix.bits_in(i)
///
/// A residue x is held as any number congruent to x * R that the kernel's own bound allows, with
/// R = 2^radix.bits_in(digits). The spare bits of R stand in for conditional subtractions.
struct DigitLayout {
    Radix radix;
    std::size_t digits;
    std::size_t element_limbs;  ///< At least digits * lanes; the rest is zero padding.
    std::size_t scratch_limbs;  ///< What multiply and square need.
    /// R^2 starts as a shorter power of two, which so many squarings complete. They must halve the
    /// bits of R evenly.
    std::size_t squarings_owed = 0;
};

/// What the rings of that layout share: getting values in and out. A kernel adds multiply, square
/// and select. Its product of a and b is congruent to a * b / R, and for b = 1 less than 2^62 times
/// the modulus.
class DigitRing : public TunedRing {
public:
    void identity(Limb* out) const noexcept final;
    void load(Limb* out, const LimbView* values, Limb* scratch) const final;
    void store(Limb* values, const Limb* a, Limb* scratch) const final;

protected:
    DigitRing(Span<const Modulus> moduli, const DigitLayout& digits);

    const DigitLayout& digit_layout() const noexcept { return digits_; }
    /// The moduli, laid out as an element.
    const Limb* modulus_digits() const noexcept { return constant(modulus_index); }
    const Limb* r_squared() const noexcept { return constant(r_squared_index); }
    /// The lowest digit of -1/modulus for each lane, repeated to fill an aligned cache line.
    const Limb* quotient_factors() const noexcept { return constant(constant_count); }

    /// Writes `value` into one lane of an element.
    void put(Limb* element, std::size_t lane, LimbView value) const noexcept;

    std::size_t r_bits() const noexcept final { return digits_.radix.bits_in(digits_.digits); }
    void put_bits(Limb* element, const Limb* positions) const noexcept override;

    /// Does the squarings owed, once the ring can square.
    void complete_r_squared(Limb* scratch);

private:
    /// out = a / R, on the way out. True if each lane is then its least residue already.
    virtual bool divide_by_r(Limb* out, const Limb* a, Limb* scratch) const;

    enum Constant { modulus_index, r_index, r_squared_index, unit_index, constant_count };

    std::size_t offset(Constant index) const noexcept {
        return static_cast<std::size_t>(index) * round_up(digits_.element_limbs, line_limbs);
    }
    const Limb* constant(Constant index) const noexcept {
        return constants_.data() + offset(index);
    }

    DigitLayout digits_;
    LimbBuffer constants_;
};

}  // namespace rsakit::mod
