// Lists of residues, packed into the lanes of whatever ring the engine chose.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/wiping.hpp"
#include "engine/exponents.hpp"
#include "mod/ring.hpp"

namespace rsakit::engine {

class Residues;

/// A repeating list of k moduli, ready for arithmetic: lane i works modulo number (i mod k).
/// For CRT the list is {p, q}, so eight lanes hold four messages; with three primes, three rings
/// of eight lanes hold eight. Immutable.
class Moduli {
public:
    Moduli(std::vector<std::unique_ptr<mod::Ring>> rings, std::size_t lanes, std::string multiplier,
           std::string reduction);

    /// How many values one Residues holds: a multiple of k.
    std::size_t lanes() const noexcept { return lanes_; }
    /// Reduces up to lanes() values of any size. The lanes left over hold 1. The result refers to
    /// this object, which must stay where it is meanwhile.
    Residues load(Span<const LimbView> values) const;
    /// The same without a division, for values less than their moduli, and moduli above 1.
    Residues load_reduced(Span<const LimbView> values) const;

    /// What really runs; never "auto".
    const std::string& multiplier() const noexcept { return multiplier_; }
    const std::string& reduction() const noexcept { return reduction_; }

private:
    friend class Residues;
    using Loader = decltype(&mod::Ring::load);
    Residues load_with(Loader loader, Span<const LimbView> values) const;

    std::vector<std::unique_ptr<mod::Ring>> rings_;
    std::size_t lanes_;
    std::string multiplier_;
    std::string reduction_;
};

/// One residue per lane of a Moduli. Operations work on all lanes, in place. It holds its own
/// scratch, so it serves one thread at a time; as the operand of `multiply` it is only read.
class Residues {
public:
    Residues clone() const;
    /// Gives up the rings that the first `count` lanes do not need, so that they cost no time.
    void keep_first(std::size_t count) noexcept;

    void multiply(const Residues& factors);
    void square();
    /// False, leaving the values unspecified, if any has no inverse.
    [[nodiscard]] bool invert();
    /// The exponents repeat as the moduli do: there is one, or one per modulus.
    void raise(const Exponents& exponents);

    /// The least residues of the first `count` lanes.
    std::vector<SecretNat> store(std::size_t count);

private:
    friend class Moduli;
    explicit Residues(const Moduli& moduli);

    /// One ring's element, followed by its scratch.
    struct Part {
        const mod::Ring* ring;
        LimbBuffer memory;
        Limb* element() noexcept { return memory.data(); }
        Limb* scratch() noexcept;
    };

    const Moduli* moduli_;
    std::vector<Part> parts_;
};

}  // namespace rsakit::engine
