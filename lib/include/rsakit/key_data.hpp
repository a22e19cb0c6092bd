// The plain data that keys are made from, described by and written as.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <rsakit/bytes.hpp>
#include <rsakit/schemes.hpp>

namespace rsakit {

inline constexpr std::size_t min_modulus_bits = 512;
inline constexpr std::size_t max_modulus_bits = 16384;

/// The most primes that a new key may have: more would be easier to find than the modulus is to
/// factor whole. A key that is loaded may have five at any size.
constexpr std::size_t max_primes(std::size_t bits) noexcept {
    return bits < 1024 ? 2 : bits < 4096 ? 3 : bits < 8192 ? 4 : 5;
}

/// A prime after the second (RFC 8017, 3.2), d modulo one less than it, and the inverse modulo it
/// of the product of the primes before it.
struct OtherPrime {
    SecretBytes prime, exponent = {}, coefficient = {};
};

/// Big-endian. A number that is absent is empty, and leading zeros mean nothing.
struct KeyNumbers {
    Bytes n, e;
    SecretBytes d = {};  ///< Empty for a public key.
    /// The primes, d modulo p - 1 and q - 1, and 1/q modulo p. Those left out are derived.
    SecretBytes p = {}, q = {}, dp = {}, dq = {}, qinv = {};
    std::vector<OtherPrime> other_primes = {};
};

/// The key to generate.
struct KeySpec {
    std::size_t bits = 3072;
    /// Big-endian; odd, at least 3 and below 2^256. FIPS 186-5 also wants it above 2^16.
    Bytes e = {1, 0, 1};
    /// For each prime p, both p - 1 and p + 1 get a large prime factor.
    bool strong_primes = false;
    /// Told from time to time how many more candidates were tested. It may throw to give up.
    std::function<void(std::size_t candidates)> progress = {};
    /// From 2 to max_primes(bits). More sign faster, but OpenSSH and FIPS modules refuse them.
    std::size_t primes = 2;
};

struct KeyDescription {
    std::size_t bits = 0;
    /// An RSA-PSS key makes and checks PSS signatures, and does nothing else.
    bool pss_only = false;
    /// Set, with every field, if such a key also fixes both hashes and the least salt length.
    std::optional<Pss> pss_limits = {};
};

enum class Fingerprint {
    spki,  ///< "SHA256:" and the hex of the hash of the DER SubjectPublicKeyInfo.
    ssh,   ///< "SHA256:" and unpadded base64, as `ssh-keygen -l` prints it.
    jwk,   ///< The thumbprint of RFC 7638 under SHA-256, in base64url.
};

enum class KeyFormat {
    pkcs8,  ///< For a public key, the same as spki.
    pkcs1,
    spki,  ///< Public keys only.
    ssh,   ///< OpenSSH's private key file, or an `ssh-rsa` line.
    jwk,
    numbers,  ///< "n = 123", a line for each of n, e, d, p, q and further primes r3, r4 and so on.
};

/// What a JWK says that its key is for (RFC 7517, sections 4.2 to 4.4). Empty if not given.
struct KeyUses {
    std::string alg = {}, use = {};
    std::optional<std::vector<std::string>> key_ops = {};

    bool restricts() const noexcept { return !alg.empty() || !use.empty() || key_ops; }
};

struct ExportOptions {
    KeyFormat format = KeyFormat::pkcs8;
    bool der = false;          ///< Binary in place of PEM; for the ASN.1 formats only.
    ByteView passphrase = {};  ///< Encrypts unless empty; for private pkcs8 and ssh only.
    std::string name = {};     ///< The SSH comment or the JWK's `kid`. Other formats have none.
    KeyUses uses = {};         ///< For a JWK. A public one gets the counterpart of each operation.
};

}  // namespace rsakit
