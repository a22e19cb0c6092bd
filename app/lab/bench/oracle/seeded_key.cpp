#include "bench/oracle/seeded_key.hpp"

#include <string>
#include <vector>

#include "bench/peers/libcrypto.hpp"
#include "bench/timing/seeded_stream.hpp"
#include "num/inverse.hpp"

namespace rsakit::bench {
namespace {

constexpr Limb public_exponent = 65537;
constexpr Limb window = 1 << 14;

/// How far past its start the search ends, for the default seed at the sizes where it would take
/// up to a minute. It only says where to begin looking: the prime is still tested.
struct Shortcut {
    std::size_t key_bits;
    Limb to_p, to_q;
};
constexpr Shortcut shortcuts[] = {{6144, 516, 4952}, {8192, 2384, 596}, {16384, 2903, 4873}};

Limb remainder(Nat value, Limb divisor) {
    return value.divide_by(divisor);
}

/// Marks the offsets from `start` that a small prime divides, or at which e has no inverse.
std::vector<bool> sieve(const Nat& start) {
    std::vector<bool> unfit(window);
    std::vector<bool> composite(window);
    for (Limb divisor = 2; divisor < window; ++divisor) {
        if (composite[divisor]) continue;
        for (Limb i = divisor; i < window; i += divisor) composite[i] = true;
        const Limb first = (divisor - remainder(start, divisor)) % divisor;
        for (Limb i = first; i < window; i += divisor) unfit[i] = true;
    }
    const Limb one_mod_e =
        (public_exponent + 1 - remainder(start, public_exponent)) % public_exponent;
    if (one_mod_e < window) unfit[one_mod_e] = true;
    return unfit;
}

/// One Fermat test is enough: with a composite factor, every result would fail its check.
Nat next_prime(Nat start) {
    for (;; start = start + window) {
        const std::vector<bool> unfit = sieve(start);
        for (Limb offset = 0; offset < window; ++offset) {
            if (unfit[offset]) continue;
            Nat candidate = start + offset;
            if (libcrypto_power(2, candidate - 1, candidate) == 1) return candidate;
        }
    }
}

/// With as many top bits set as there are primes, so that their product has all their bits.
Nat search_start(SeededStream& stream, std::size_t bits, std::size_t primes) {
    const std::size_t drawn = bits + 1 - primes;
    return (Nat(1) << bits) - (Nat(1) << drawn) + stream.number(drawn);
}

SecretBytes secret_bytes(const Nat& value) {
    const Bytes bytes = value.to_bytes();
    return {bytes.begin(), bytes.end()};
}

Nat inverse(const Nat& value, const Nat& modulus) {
    // The key is no secret.
    return secret::inverse(value, Modulus(modulus)).value().declassify();
}

}  // namespace

rsa::KeyMaterial seeded_key(std::uint64_t seed, std::size_t bits, std::size_t number,
                            std::size_t primes) {
    Shortcut skip{bits, 0, 0};
    for (const Shortcut& shortcut : shortcuts) {
        if (shortcut.key_bits == bits && seed == default_seed && number == 0 && primes == 2)
            skip = shortcut;
    }
    SeededStream stream(seed, "key " + std::to_string(bits) + " " + std::to_string(number));
    std::vector<Nat> factors;
    Nat phi = 1;
    for (std::size_t i = 0; i < primes; ++i) {
        const Nat start = search_start(stream, (bits + primes - 1 - i) / primes, primes);
        factors.push_back(next_prime(start + (i == 0 ? skip.to_p : skip.to_q)));
        phi = phi * (factors.back() - 1);
    }
    const Nat& p = factors[0];
    const Nat& q = factors[1];
    const Nat d = inverse(public_exponent, phi);

    rsa::KeyMaterial key;
    key.e = Nat(public_exponent).to_bytes();
    key.d = secret_bytes(d);
    key.p = secret_bytes(p);
    key.q = secret_bytes(q);
    key.dp = secret_bytes(d % (p - 1));
    key.dq = secret_bytes(d % (q - 1));
    key.qinv = secret_bytes(inverse(q % p, p));
    Nat product = p * q;
    for (auto r = factors.begin() + 2; r != factors.end(); ++r) {
        key.other_primes.push_back({secret_bytes(*r), secret_bytes(d % (*r - 1)),
                                    secret_bytes(inverse(product % *r, *r))});
        product = product * *r;
    }
    key.n = product.to_bytes();
    return key;
}

}  // namespace rsakit::bench
