// Seeded keys, sound and odd, made with libcrypto's arithmetic.
#pragma once

#include "../support/key_numbers.hpp"
#include "library.hpp"

namespace rsakit::test {

using bn::Number;

/// Which operations rsakit should run with a key.
enum class Reach { all, public_only, none };

struct TestKey {
    std::string name;
    bn::KeyNumbers numbers;
    Reach reach = Reach::all;
    const char* type = "RSA";
    int pss_salt = -1;  ///< From 0, it is limited to this much salt, SHA-256 and MGF1 with SHA-1.

    std::size_t size() const;
    /// Built from its numbers, so that it belongs to the preferred key manager.
    Pkey build(const Library& library) const;
    /// Read from DER, as a key file is: the default provider's, and exported when it is used.
    Pkey decode(const Library& library) const;
};

/// DER, for the whole key or its public half.
Bytes file_of(const Pkey& key, bool whole);
Pkey read_key(const Library& library, const Bytes& file, bool whole);

/// From primes of these lengths. The modulus is as long as all of them together.
TestKey seeded_key(std::uint64_t seed, const std::vector<int>& prime_bits,
                   const char* hex_e = "10001");

const std::vector<TestKey>& test_keys();

}  // namespace rsakit::test
