// All the keys of a file, or of several.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <rsakit/rsa.hpp>

namespace rsakit {

/// A file that is longer, or that holds more keys of any kind, is refused.
inline constexpr std::size_t max_key_file_size = std::size_t{32} << 20;
inline constexpr std::size_t max_keys_in_file = 50'000;

enum class KeyPart {
    private_key,  ///< A file with only public keys is refused.
    public_key,   ///< The private numbers are left out. An OpenSSH key needs no passphrase.
    either,       ///< The private key where there is one, else the public key.
};

/// A validated key, and what its file says about it.
struct StoredKey {
    PublicKey public_key;
    std::optional<PrivateKey> private_key = {};
    /// An SSH comment, a JWK's `kid`, a PKCS#12 alias or a certificate's name. Untrusted.
    std::string name = {};
    std::string form = {};     ///< For people: "PKCS#8 PEM", "OpenSSH private key", "JWK".
    bool encrypted = false;    ///< Whether the file protects it with a passphrase.
    bool certificate = false;  ///< Whether the file has it only in an X.509 certificate.

    /// A JWK's restrictions (RFC 7517, 4.2 to 4.4), for the caller to enforce. Empty if not given.
    std::string alg = {}, use = {};
    std::optional<std::vector<std::string>> key_ops = {};
};

class KeySet {
public:
    /// The RSA keys in the contents of a key file, in their order. Throws a key error if none can
    /// be used. A certificate that issued another in the file is no member, nor is a key that is
    /// commented out or revoked.
    static KeySet load(ByteView contents, KeyPart part, const PassphraseSource& passphrase = {},
                       const Options& options = {});

    /// Appends the other's keys, even those that are members already, and what it left out.
    void add(KeySet other);

    /// The members with this fingerprint, of any kind, or else with this name. Throws a key error
    /// that lists the keys if there is none.
    KeySet named(std::string_view kid) const;

    /// The one key that all the members are, in its private form if there is one. Throws a key
    /// error that lists the keys if they differ, or if one that was meant may have been damaged.
    const StoredKey& only() const;

    /// The public keys as a JWK set. A key from a JWK keeps its `kid` and restrictions; any other
    /// gets its thumbprint as `kid`. Throws a usage error for an RSA-PSS key.
    Bytes to_jwks() const;

    /// One key under two names, or with two sets of restrictions, is two members.
    std::vector<StoredKey> keys;
    /// For each key that is of another algorithm, damaged, too small or revoked, a sentence that
    /// names it and says which.
    std::vector<std::string> left_out;

private:
    std::vector<std::string> unreadable_;  ///< Those of `left_out` that may be RSA keys.
};

}  // namespace rsakit
