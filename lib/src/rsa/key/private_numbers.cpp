#include "rsa/key/private_numbers.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include <rsakit/error.hpp>

#include "num/inverse.hpp"
#include "num/limbs.hpp"
#include "rsa/key/factor.hpp"
#include "rsa/odd_part.hpp"

namespace rsakit::rsa {
namespace {

/// Blinding draws until no lane holds a multiple of its prime, which several tiny ones would stall.
constexpr std::size_t least_bits_among_several = 16;

/// The verdict is public: it is the same for every key that loads.
void require(ct::Mask holds, const char* otherwise) {
    if (holds.declassify()) return;
    throw Error(ErrorCode::key, std::string("the key is damaged: ") + otherwise);
}

SecretNat read_below(const Modulus& n, ByteView bytes, const char* otherwise) {
    SecretNat value = SecretNat::from_bytes(bytes);
    require(limbs::less(value, n), otherwise);
    return value.size() <= n.size() ? std::move(value) : SecretNat(value, n.size());
}

/// What a file says of one prime. Any part may be missing.
struct Stored {
    ByteView prime, exponent, coefficient;
};

std::vector<Stored> stored_primes(const KeyNumbers& key) {
    require_supported_prime_count(2 + key.other_primes.size());
    std::vector<Stored> stored = {{key.p, key.dp, key.qinv}, {key.q, key.dq, {}}};
    for (const OtherPrime& other : key.other_primes) {
        stored.push_back({other.prime, other.exponent, other.coefficient});
    }
    return stored;
}

std::vector<SecretNat> primes_of(const std::vector<Stored>& stored, const Modulus& n, const Nat& e,
                                 LimbView d) {
    const auto missing = [](const Stored& one) { return one.prime.empty(); };
    if (std::any_of(stored.begin(), stored.end(), missing)) return recover_primes(n, e, d);
    std::vector<SecretNat> primes;
    SecretNat product(Nat(1));
    for (const Stored& one : stored) {
        primes.push_back(read_below(n, one.prime, "a prime is not less than the modulus"));
        product = secret::multiply(product, primes.back());
    }
    require(limbs::equal(product, n), "its primes do not multiply to the modulus");
    return primes;
}

SecretNat crt_exponent(LimbView d, const Nat& e, const Modulus& prime, ByteView stored) {
    const Modulus order(predecessor(prime));
    SecretNat reduced = order.remainder(d);
    require(limbs::equal(order.remainder(secret::multiply(reduced, e)), Nat(1)),
            "its private exponent does not undo the public one, or a factor is not prime");
    if (!stored.empty()) {
        require(limbs::equal(SecretNat::from_bytes(stored), reduced),
                "a CRT exponent does not match the private exponent");
    }
    return reduced;
}

/// 1/product modulo the prime.
SecretNat crt_coefficient(const Modulus& prime, LimbView product, ByteView stored) {
    if (stored.empty()) {
        std::optional<SecretNat> inverse = secret::inverse(product, prime);
        require(ct::Mask::from_bit(inverse.has_value()), "its primes share a factor");
        return std::move(*inverse);
    }
    const SecretNat given = SecretNat::from_bytes(stored);
    SecretNat inverse(given, prime.size());
    require(limbs::less(given, prime) &
                limbs::equal(prime.remainder(secret::multiply(inverse, product)), Nat(1)),
            "a CRT coefficient does not match the primes");
    return inverse;
}

/// Multiplies the primes together in the order of their coefficients: q, p, and then the others.
/// Each cofactor and its inverse are kept true of the product so far, so a key that has its
/// coefficients needs no inversion.
void link(std::vector<Prime>& primes, const std::vector<Stored>& stored) {
    const auto in_order = [](std::size_t i) { return i < 2 ? 1 - i : i; };
    Prime& q = primes[in_order(0)];
    q.cofactor = SecretNat(Nat(1));
    q.cofactor_inverse = SecretNat(Nat(1));
    SecretNat product(LimbView(q.value));
    std::size_t product_bits = q.value.bits();  // At most.

    for (std::size_t joined = 1; joined < primes.size(); ++joined) {
        Prime& next = primes[in_order(joined)];
        const Modulus& r = next.value;
        next.coefficient = crt_coefficient(r, product, stored[in_order(joined)].coefficient);
        // product * coefficient = 1 + k * r, so 1/r is -k modulo the product.
        const SecretNat k = r.quotient(secret::multiply(product, next.coefficient));
        const SecretNat r_inverse(secret::subtract(product, k), product.size());
        product_bits += r.bits();
        for (std::size_t i = 0; i < joined; ++i) {
            Prime& earlier = primes[in_order(i)];
            earlier.cofactor = SecretNat(secret::multiply(earlier.cofactor, r),
                                         limbs_for_bits(product_bits - earlier.value.bits()));
            earlier.cofactor_inverse =
                earlier.value.remainder(secret::multiply(earlier.cofactor_inverse, r_inverse));
        }
        next.cofactor_inverse = next.coefficient.clone();
        next.cofactor = std::move(product);
        product = SecretNat(secret::multiply(next.cofactor, r), limbs_for_bits(product_bits));
    }
}

}  // namespace

PrivateNumbers private_numbers(const KeyMaterial& material, const Modulus& n, const Nat& e) {
    if (!material.is_private()) {
        throw Error(ErrorCode::key, "this is a public key; the private one is needed");
    }
    SecretNat d(read_below(n, material.d, "its private exponent is not less than the modulus"),
                n.size());
    std::vector<Stored> stored = stored_primes(material);
    const std::vector<SecretNat> values = primes_of(stored, n, e, d);
    require(ct::Mask::from_bit(stored.size() <= values.size()),
            "it lists more primes than the modulus has");
    stored.resize(values.size());

    std::vector<Prime> primes;
    primes.reserve(values.size());
    for (std::size_t i = 0; i < values.size(); ++i) {
        Modulus prime(values[i]);
        if (values.size() > 2 && prime.bits() < least_bits_among_several) {
            throw Error(ErrorCode::key, "the key has a prime of under " +
                                            std::to_string(least_bits_among_several) +
                                            " bits, which anyone can find; make a new key");
        }
        SecretNat exponent = crt_exponent(d, e, prime, stored[i].exponent);
        primes.push_back({std::move(prime), std::move(exponent)});
    }
    link(primes, stored);
    return {std::move(d), std::move(primes)};
}

}  // namespace rsakit::rsa
