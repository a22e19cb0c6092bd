#pragma once

#include <cstddef>
#include <cstdint>

#include "rsa/material/key_material.hpp"

namespace rsakit::bench {

inline constexpr std::uint64_t default_seed = 1;

/// Every number of an RSA key that anyone can make again from the seed, so it protects
/// nothing. Its primes are tested with libcrypto, so a faulty kernel cannot spoil the search.
rsa::KeyMaterial seeded_key(std::uint64_t seed, std::size_t bits, std::size_t number = 0,
                            std::size_t primes = 2);

}  // namespace rsakit::bench
