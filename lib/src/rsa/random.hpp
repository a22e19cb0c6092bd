// Secret random values. All throw a self-check error if the random source fails.
#pragma once

#include "num/secret_nat.hpp"

namespace rsakit::rsa {

void fill_with_secrets(void* data, std::size_t size);
SecretBytes random_secret_bytes(std::size_t size);

/// Uniform in `limbs` limbs. With one limb more than a modulus, its residue is as good as uniform.
SecretNat random_number(std::size_t limbs);

/// For a search that an honest random source ends with overwhelming probability.
[[noreturn]] void throw_random_source_stuck();

}  // namespace rsakit::rsa
