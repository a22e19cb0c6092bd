#pragma once

#include <vector>

#include "group/group.hpp"
#include "num/modulus.hpp"

namespace rsakit::mod {

/// Residues under multiplication, with one modulus per lane. How they are held stays inside.
class Ring : public Group {
public:
    /// Bits of the longest modulus.
    std::size_t bits() const noexcept { return bits_; }
    /// Limbs of a stored value.
    std::size_t width() const noexcept { return limbs_for_bits(bits_); }
    const Modulus& modulus(std::size_t lane) const noexcept { return moduli_[lane]; }

    /// Takes one value per lane, each less than that lane's modulus.
    virtual void load(Limb* out, const LimbView* values, Limb* scratch) const = 0;
    /// The same for values of any size. The default divides.
    virtual void load_any(Limb* out, const LimbView* values, Limb* scratch) const;
    /// Writes each lane's least residue as width() limbs, one after the other.
    virtual void store(Limb* values, const Limb* a, Limb* scratch) const = 0;

    bool invert(Limb* out, const Limb* a, Limb* scratch) const override;

protected:
    Ring(Span<const Modulus> moduli, std::size_t element_limbs, std::size_t scratch_limbs);

private:
    std::vector<Modulus> moduli_;
    std::size_t bits_;
};

std::size_t longest_bits(Span<const Modulus> moduli) noexcept;

/// A ring of one lane whose elements are width() limbs and fully reduced, so that they can also be
/// added, and compared as limbs. Curves are built on it.
class Field : public Ring {
public:
    virtual void add(Limb* out, const Limb* a, const Limb* b) const noexcept;
    virtual void subtract(Limb* out, const Limb* a, const Limb* b) const noexcept;

protected:
    Field(const Modulus& modulus, std::size_t scratch_limbs);
};

}  // namespace rsakit::mod
