// The schemes that a block could have been encoded with. PKCS#1 v1.5 names its hash. PSS shows only
// the length of its hash and the hash of its mask, and with the longest salt hardly even those.
#pragma once

#include <cstddef>
#include <vector>

#include <rsakit/inspect.hpp>

#include "rsa/key/public_state.hpp"

namespace rsakit::rsa {

/// So many zero bytes in a row come by chance once in 2^64.
inline constexpr std::size_t convincing_zeros = 8;

struct BlockReadings {
    std::vector<SignatureScheme> schemes;
    /// Whether another key's signature would not read like this by chance.
    bool convincing = false;
};

/// For the blocks that one key's public operation gives. The key must outlive it.
class BlockReader {
public:
    BlockReader(const PublicState& key, SignaturePolicy policy)
        : key_(&key), policy_(std::move(policy)) {}

    const PublicState& key() const noexcept { return *key_; }

    BlockReadings read(ByteView block) const;
    /// Of a signature under this scheme that matches its message.
    Outcome outcome_of(const SignatureScheme& scheme) const;

private:
    void try_pss(ByteView block, Hash hash, Hash mgf1_hash, BlockReadings& found) const;
    bool accepts(Hash hash) const;
    bool accepts(Hash hash, Hash mgf1_hash) const;
    Hash accepted_mgf1_hash(Hash hash) const;

    const PublicState* key_;
    SignaturePolicy policy_;
};

}  // namespace rsakit::rsa
