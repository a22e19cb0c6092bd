#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include <rsakit/bytes.hpp>
#include <rsakit/hash.hpp>
#include <rsakit/key_data.hpp>
#include <rsakit/options.hpp>
#include <rsakit/schemes.hpp>

namespace rsakit {

/// Called only if the key turns out to be encrypted.
using PassphraseSource = std::function<SecretBytes()>;

namespace rsa {
struct PublicState;
struct PrivateState;
struct Access;
}  // namespace rsa

/// Immutable, cheap to copy, and safe to share between threads. A key that was moved from has 0
/// bits, and any other use of it throws a usage error.
class PublicKey {
public:
    /// Finds the key in the contents of a key file. A private key or a certificate serves too.
    static PublicKey load(ByteView contents, const PassphraseSource& passphrase = {},
                          const Options& options = {});
    /// Takes n and e, and validates them.
    static PublicKey from_numbers(const KeyNumbers& numbers, const Options& options = {});

    std::size_t bits() const noexcept;
    KeyDescription describe() const;
    std::string fingerprint(Fingerprint kind = Fingerprint::spki) const;

    KeyNumbers to_numbers() const;  ///< They do not carry the limits of an RSA-PSS key.
    std::string to_pem() const;     ///< SubjectPublicKeyInfo.
    Bytes to_der() const;
    /// The contents of a key file. Throws a usage error for a format that cannot hold this key.
    Bytes export_as(const ExportOptions& options) const;

    /// The longest message that encrypt() takes. Raw takes exactly this many bytes.
    std::size_t max_message_size(const EncryptionScheme& scheme = Oaep{}) const;
    Bytes encrypt(ByteView message, const EncryptionScheme& scheme = Oaep{}) const;

    [[nodiscard]] bool verify(ByteView message, ByteView signature,
                              const SignatureScheme& scheme = Pkcs1v15{}) const;
    [[nodiscard]] bool verify_digest(ByteView digest, ByteView signature,
                                     const SignatureScheme& scheme = Pkcs1v15{}) const;
    [[nodiscard]] std::vector<bool> verify_batch(const std::vector<ByteView>& messages,
                                                 const std::vector<ByteView>& signatures,
                                                 const SignatureScheme& scheme = Pkcs1v15{}) const;
    [[nodiscard]] std::vector<bool> verify_digest_batch(
        const std::vector<ByteView>& digests, const std::vector<ByteView>& signatures,
        const SignatureScheme& scheme = Pkcs1v15{}) const;

private:
    friend struct rsa::Access;
    explicit PublicKey(std::shared_ptr<const rsa::PublicState> state);
    std::shared_ptr<const rsa::PublicState> state_;
};

/// Copied, shared and moved as a PublicKey is, and wiped with its last copy.
/// Every operation is blinded, and checked with the public exponent before its result is released.
/// Batches fill the CPU's vector lanes, on the calling thread only. An empty batch still throws
/// if the key does not suit the scheme.
class PrivateKey {
public:
    /// A fresh key of exactly `bits` bits (512 to 16384), with e = 65537.
    static PrivateKey generate(std::size_t bits = 3072, const Options& options = {});
    /// From probable primes, as in FIPS 186-5, A.1.3 and A.1.6.
    static PrivateKey from_spec(const KeySpec& spec, const Options& options = {});
    /// Finds the key in the contents of a key file, and validates it.
    static PrivateKey load(ByteView contents, const PassphraseSource& passphrase = {},
                           const Options& options = {});
    /// Needs n, e and d, and validates all that are given.
    static PrivateKey from_numbers(const KeyNumbers& numbers, const Options& options = {});

    std::size_t bits() const noexcept;
    PublicKey public_key() const;

    KeyNumbers to_numbers() const;                       ///< All of them.
    SecretBytes to_pem(ByteView passphrase = {}) const;  ///< PKCS#8; encrypted given a passphrase.
    SecretBytes to_der(ByteView passphrase = {}) const;
    SecretBytes export_as(const ExportOptions& options) const;

    Bytes sign(ByteView message, const SignatureScheme& scheme = Pkcs1v15{}) const;
    Bytes sign_digest(ByteView digest, const SignatureScheme& scheme = Pkcs1v15{}) const;
    std::vector<Bytes> sign_batch(const std::vector<ByteView>& messages,
                                  const SignatureScheme& scheme = Pkcs1v15{}) const;
    std::vector<Bytes> sign_digest_batch(const std::vector<ByteView>& digests,
                                         const SignatureScheme& scheme = Pkcs1v15{}) const;

    /// Empty if the ciphertext is rejected. The reason would help an attacker, so there is none.
    std::optional<SecretBytes> decrypt(ByteView ciphertext,
                                       const EncryptionScheme& scheme = Oaep{}) const;
    std::vector<std::optional<SecretBytes>> decrypt_batch(
        const std::vector<ByteView>& ciphertexts, const EncryptionScheme& scheme = Oaep{}) const;

private:
    friend struct rsa::Access;
    explicit PrivateKey(std::shared_ptr<const rsa::PrivateState> state);
    std::shared_ptr<const rsa::PrivateState> state_;
};

}  // namespace rsakit
