// The paddings of RFC 8017.
#pragma once

#include <cstddef>
#include <optional>
#include <variant>

#include <rsakit/bytes.hpp>
#include <rsakit/hash.hpp>

namespace rsakit {

/// RSASSA-PKCS1-v1_5.
struct Pkcs1v15 {
    Hash hash = Hash::sha256;
};

/// RSASSA-PSS.
struct Pss {
    Hash hash = Hash::sha256;
    std::optional<Hash> mgf1_hash = {};  ///< Unset: the same as `hash`.
    /// Unset: sign with a salt as long as the hash, and verify with any.
    std::optional<std::size_t> salt_length = {};
};

/// RSAES-OAEP.
struct Oaep {
    Hash hash = Hash::sha256;
    std::optional<Hash> mgf1_hash = {};  ///< Unset: the same as `hash`.
    Bytes label = {};
};

/// RSAES-PKCS1-v1_5 with implicit rejection: bad padding decrypts to a made-up message.
struct Pkcs1v15Encryption {};

/// Textbook RSA on one block as long as the modulus. It is not secure by itself.
struct Raw {};

using SignatureScheme = std::variant<Pkcs1v15, Pss>;
using EncryptionScheme = std::variant<Oaep, Pkcs1v15Encryption, Raw>;

inline Hash hash_of(const SignatureScheme& scheme) {
    return std::visit([](const auto& either) { return either.hash; }, scheme);
}

}  // namespace rsakit
