// RSA keys and operations that owe nothing to our own RSA code.
#pragma once

#include <memory>
#include <optional>

#include <rsakit/rsa.hpp>

#include "rsa/material/key_material.hpp"
#include "support/seeded.hpp"

struct evp_pkey_st;

namespace rsakit::test {

/// The first prime from `start` on that suits the exponent e.
Nat prime_from(const Nat& start, const Nat& e = 65537);
/// With its top two bits set, so that lengths add up in a product.
Nat seeded_prime(Seeded& random, std::size_t bits, const Nat& e = 65537);

/// Unchecked, and without the CRT values. Zero stands for a missing number.
rsa::KeyMaterial key_from_numbers(const Nat& n, const Nat& e, const Nat& d, const Nat& p = 0,
                                  const Nat& q = 0);
/// All eight numbers, with d modulo lcm(p - 1, q - 1).
rsa::KeyMaterial key_from_primes(const Nat& p, const Nat& q, const Nat& e = 65537);
rsa::KeyMaterial seeded_key(std::uint64_t seed, std::size_t bits, const Nat& e = 65537);

SecretBytes secret_bytes(const Nat& value);
inline Bytes plain_bytes(ByteView bytes) {
    return {bytes.begin(), bytes.end()};
}

namespace oracle {

/// libcrypto's RSA, on a key with all eight numbers.
class Rsa {
public:
    explicit Rsa(const rsa::KeyMaterial& key);

    bool key_is_sound() const;
    Bytes sign(ByteView message, const SignatureScheme& scheme = Pkcs1v15{}) const;
    bool verify(ByteView message, ByteView signature, const SignatureScheme& scheme) const;
    Bytes encrypt(ByteView message, const EncryptionScheme& scheme) const;
    std::optional<Bytes> decrypt(ByteView ciphertext, const EncryptionScheme& scheme) const;

private:
    std::shared_ptr<evp_pkey_st> key_;
};

}  // namespace oracle
}  // namespace rsakit::test
