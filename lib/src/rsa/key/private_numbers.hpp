#pragma once

#include <vector>

#include "num/modulus.hpp"
#include "rsa/material/key_material.hpp"

namespace rsakit::rsa {

/// A prime of a key, and its share of the Chinese remainder theorem.
struct Prime {
    Modulus value;
    SecretNat exponent;  ///< d mod (value - 1).
    /// As key files hold it (RFC 8017, 3.2): for p the inverse of q, and from the third prime on
    /// that of the product of those before. q has none.
    SecretNat coefficient = {};
    SecretNat cofactor = {};          ///< n / value.
    SecretNat cofactor_inverse = {};  ///< Modulo value.
};

/// The secret half of a key. Only the number of primes and their bit lengths are public.
struct PrivateNumbers {
    SecretNat d;                ///< As the key file holds it: implicit rejection hashes it.
    std::vector<Prime> primes;  ///< p, q and any others.
};

/// Checks the numbers that are there against each other and derives the rest, in constant time.
/// Throws a key error that names what is wrong. The primes are not tested for primality.
PrivateNumbers private_numbers(const KeyMaterial& material, const Modulus& n, const Nat& e);

}  // namespace rsakit::rsa
