#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "rsa/key/keys.hpp"
#include "rsa/key/lanes.hpp"
#include "rsa/material/key_material.hpp"

namespace rsakit::rsa {

/// A validated public key, and the public operation (RFC 8017, RSAEP and RSAVP1).
struct PublicState {
    /// As part of a private key, it is set up in the same steps for every modulus of its length,
    /// so that the whole operation can be traced. Alone, it is set up sooner.
    enum class Role { alone, in_private_key };

    /// Throws a key error that names what is wrong.
    PublicState(const KeyMaterial& material, const Options& options, Role role);
    /// The same key, without the tables and plans that have been built for it.
    PublicState(const PublicState& other)
        : lanes(other.lanes.engine(), other.lanes.moduli()),
          e(other.e),
          purposes(other.purposes),
          pss_only(other.pss_only),
          pss_limits(other.pss_limits) {}

    const Modulus& n() const noexcept { return lanes.moduli()[0]; }
    std::size_t bits() const noexcept { return n().bits(); }
    std::size_t bytes() const noexcept { return divide_up(bits(), 8); }

    /// The plan of the chosen strategy.
    const engine::Exponents& exponent() const;
    /// The plan for blinding and the result check.
    const engine::Exponents& auxiliary_exponent() const;

    /// Whether a block is as long as n and less than it. The answer is public.
    bool in_range(ByteView block) const noexcept;

    /// Each value to the power e. The result for one that is not less than n is unspecified.
    std::vector<SecretNat> raise(Span<const LimbView> values, const engine::Exponents& plan) const;
    /// The operation on a block that is in range, into bytes() bytes. `out` may be the block.
    void apply(std::uint8_t* out, ByteView block) const;
    /// The same for a list, skipping blocks that are not in range. Each result is shown to `take`
    /// with its index, and is gone afterwards.
    void apply(const std::vector<ByteView>& blocks,
               const std::function<void(std::size_t, ByteView)>& take) const;

    Lanes lanes;
    Nat e;
    Purposes purposes;
    bool pss_only;
    std::optional<PssLimits> pss_limits;

private:
    Lazy<engine::Exponents> exponent_;
    Lazy<engine::Exponents> auxiliary_exponent_;
};

}  // namespace rsakit::rsa
