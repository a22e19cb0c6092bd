#pragma once

#include <cstddef>
#include <optional>

#include <rsakit/rsa.hpp>

namespace rsakit {

/// What one signature holds, for a caller that reports a failure in terms of its own.
struct OpenedSignature {
    bool valid = false;
    /// The result of the public operation. Empty for a signature that is not as long as the
    /// modulus, or not less.
    Bytes block = {};
    /// Set where a signature that is not valid has the form of the PSS scheme all the same.
    std::optional<std::size_t> salt_length = {};
};

/// PublicKey::verify_digest, at the same cost.
[[nodiscard]] OpenedSignature open_signature(const PublicKey& key, ByteView digest,
                                             ByteView signature,
                                             const SignatureScheme& scheme = Pkcs1v15{});

}  // namespace rsakit
