// The numbers of a test key, by libcrypto's arithmetic. It needs nothing of rsakit and has no
// source file, since the provider's tests are also built alone, for other versions of OpenSSL.
#pragma once

#include <openssl/bn.h>

#include <cstdint>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

namespace rsakit::test::bn {

using Number = std::shared_ptr<BIGNUM>;
/// By the names of OpenSSL's parameters.
using KeyNumbers = std::map<std::string, Number>;

inline Number from_bytes(const std::vector<std::uint8_t>& bytes) {
    return {BN_bin2bn(bytes.data(), static_cast<int>(bytes.size()), nullptr), BN_free};
}

inline std::vector<std::uint8_t> to_bytes(const Number& value) {
    std::vector<std::uint8_t> bytes(static_cast<std::size_t>(BN_num_bytes(value.get())));
    BN_bn2bin(value.get(), bytes.data());
    return bytes;
}

inline BN_CTX* scratch() {
    thread_local const std::shared_ptr<BN_CTX> context(BN_CTX_new(), BN_CTX_free);
    return context.get();
}

/// The number that `operation` writes to its argument.
template <class Operation>
Number result_of(Operation operation) {
    Number result(BN_new(), BN_free);
    if (!operation(result.get())) throw std::runtime_error("libcrypto's arithmetic failed");
    return result;
}

inline Number product(const Number& a, const Number& b) {
    return result_of([&](BIGNUM* r) { return BN_mul(r, a.get(), b.get(), scratch()); });
}

inline Number sum(const Number& a, const Number& b) {
    return result_of([&](BIGNUM* r) { return BN_add(r, a.get(), b.get()); });
}

inline Number less_one(const Number& a) {
    return result_of([&](BIGNUM* r) { return BN_sub(r, a.get(), BN_value_one()); });
}

inline Number gcd(const Number& a, const Number& b) {
    return result_of([&](BIGNUM* r) { return BN_gcd(r, a.get(), b.get(), scratch()); });
}

inline Number lcm(const Number& a, const Number& b) {
    return result_of([&](BIGNUM* r) {
        return BN_div(r, nullptr, product(a, b).get(), gcd(a, b).get(), scratch());
    });
}

inline Number inverse(const Number& a, const Number& modulus) {
    return result_of(
        [&](BIGNUM* r) { return BN_mod_inverse(r, a.get(), modulus.get(), scratch()) != nullptr; });
}

/// The first odd prime from `start` on that suits the exponent e.
inline Number prime_from(const Number& start, const Number& e) {
    Number candidate(BN_dup(start.get()), BN_free);
    BN_set_bit(candidate.get(), 0);
    while (BN_check_prime(candidate.get(), scratch(), nullptr) != 1 ||
           !BN_is_one(gcd(less_one(candidate), e).get())) {
        BN_add_word(candidate.get(), 2);
    }
    return candidate;
}

/// Every number of the key, as RFC 8017, 3.2 defines it, with the least d.
inline KeyNumbers key_numbers(const std::vector<Number>& primes, const Number& e) {
    KeyNumbers numbers;
    Number n = from_bytes({1}), lambda = n;
    for (std::size_t i = 0; i < primes.size(); ++i) {
        const Number& prime = primes[i];
        numbers["rsa-factor" + std::to_string(i + 1)] = prime;
        numbers["rsa-exponent" + std::to_string(i + 1)] = inverse(e, less_one(prime));
        if (i > 0) {
            numbers["rsa-coefficient" + std::to_string(i)] =
                i == 1 ? inverse(prime, n) : inverse(n, prime);
        }
        n = product(n, prime);
        lambda = lcm(lambda, less_one(prime));
    }
    numbers.insert({{"n", n}, {"e", e}, {"d", inverse(e, lambda)}});
    return numbers;
}

}  // namespace rsakit::test::bn
