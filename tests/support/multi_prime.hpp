// Keys of any number of primes, made by libcrypto's arithmetic.
#pragma once

#include <vector>

#include "support/rsa_oracle.hpp"

namespace rsakit::test {

/// Every number, with d modulo lambda.
rsa::KeyMaterial multi_prime_key(const std::vector<Nat>& primes, const Nat& e = 65537);
/// Exactly `bits` long, in `count` primes of nearly equal lengths.
rsa::KeyMaterial seeded_multi_prime_key(std::uint64_t seed, std::size_t bits, std::size_t count);

}  // namespace rsakit::test
