#pragma once

#include <memory>
#include <vector>

#include "base/ct.hpp"
#include "rsa/key/blinding.hpp"
#include "rsa/key/private_numbers.hpp"
#include "rsa/key/public_state.hpp"

namespace rsakit::rsa {

/// A validated private key, and the private operation (RFC 8017, RSADP and RSASP1).
struct PrivateState {
    /// What a key keeps for one way of packing lanes.
    struct Tables {
        engine::Residues coefficients;  ///< Each prime's cofactor_inverse; ones without the CRT.
        BlindingPool blinding;
    };

    /// Throws a key error that names what is wrong, or a usage error for unfit options.
    PrivateState(const KeyMaterial& material, const Options& options);
    /// The same, on the arithmetic of a public half that was made for these numbers.
    PrivateState(const KeyMaterial& material, std::shared_ptr<const PublicState> half, bool by_crt);

    /// The one private operation: each input to the power d, blinded, and checked before anything
    /// is returned. Throws a usage error for an input that is not less than n.
    std::vector<SecretNat> apply(Span<const LimbView> inputs) const;

    bool crt() const noexcept { return lanes.moduli().size() > 1; }
    const engine::Exponents& exponents() const;
    const Tables& tables(engine::Packing packing) const;

    std::shared_ptr<const PublicState> public_half;
    PrivateNumbers numbers;
    Lanes lanes;  ///< Modulo each prime, or modulo n.

private:
    engine::Exponents make_exponents() const;
    Tables make_tables(const engine::Moduli& moduli) const;
    void raise(const Lanes::Round& round, const Tables& kept, const engine::Exponents& powers,
               Span<const LimbView> inputs, std::vector<SecretNat>& results) const;
    SecretNat recombine(Span<const SecretNat> parts) const;
    ct::Mask check(Span<const LimbView> inputs, const std::vector<SecretNat>& results) const;

    Lazy<engine::Exponents> exponents_;
    PerPacking<Tables> tables_;
};

}  // namespace rsakit::rsa
