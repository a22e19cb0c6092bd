#pragma once

#include <bitset>
#include <cstddef>
#include <string_view>

namespace rsakit::check {

enum Finding : std::size_t {
    too_small,
    has_small_factor,
    prime_modulus,
    perfect_power,
    close_primes,
    small_d,
    smooth_p_minus_1,
    smooth_p_plus_1,
    shared_factor,
    roca,
    bad_exponent,
    finding_count,
};

using Findings = std::bitset<finding_count>;

struct FindingText {
    std::string_view name;    ///< Promised to scripts.
    std::string_view advice;  ///< What it means, and what to do.
};

inline constexpr FindingText finding_texts[finding_count] = {
    {"too_small", "The modulus is shorter than --min-bits; replace the key with a longer one."},
    {"small_factor",
     "The modulus has a small prime factor, so the key is damaged or was badly made; replace it."},
    {"prime_modulus",
     "The modulus is prime, so anyone can compute the private key; revoke and replace it."},
    {"perfect_power",
     "The modulus is a perfect power, so a root of it is a factor; revoke and replace the key."},
    {"close_primes",
     "The primes are so close that Fermat's method finds them at once; revoke the key, and make "
     "the next with other software."},
    {"small_d",
     "The private exponent is so short that it can be, or may be, recovered from the public key; "
     "revoke the key, and make the next with e = 65537."},
    {"smooth_p_minus_1",
     "One less than a prime has only small factors, so Pollard's method finds that prime; revoke "
     "and replace the key."},
    {"smooth_p_plus_1",
     "One more than a prime has only small factors, so Williams's method finds that prime; revoke "
     "and replace the key."},
    {"shared_factor",
     "Another modulus has one of the same primes, so anyone with both public keys can factor them; "
     "revoke both, and check the random source that made them."},
    {"roca",
     "The modulus has the structure of CVE-2017-15361, which Coppersmith's method can factor; "
     "revoke the key, and update the chip that made it."},
    {"bad_exponent",
     "The public exponent is even, 1, or not below the modulus, so this is no working RSA key; "
     "replace it."},
};

}  // namespace rsakit::check
