#include "support/oracle.hpp"

#include "support/key_numbers.hpp"

namespace rsakit::test::oracle {
namespace {

bn::Number number(const Nat& value) {
    return bn::from_bytes(value.to_bytes());
}

Nat nat(const bn::Number& value) {
    return Nat::from_bytes(bn::to_bytes(value));
}

template <class Operation>
Nat compute(Operation operation) {
    return nat(bn::result_of(operation));
}

}  // namespace

Nat add(const Nat& a, const Nat& b) {
    return nat(bn::sum(number(a), number(b)));
}

Nat multiply(const Nat& a, const Nat& b) {
    return nat(bn::product(number(a), number(b)));
}

Nat quotient(const Nat& a, const Nat& b) {
    return compute([&](BIGNUM* r) {
        return BN_div(r, nullptr, number(a).get(), number(b).get(), bn::scratch());
    });
}

Nat remainder(const Nat& a, const Nat& b) {
    return compute(
        [&](BIGNUM* r) { return BN_nnmod(r, number(a).get(), number(b).get(), bn::scratch()); });
}

Nat gcd(const Nat& a, const Nat& b) {
    return nat(bn::gcd(number(a), number(b)));
}

Nat mod_multiply(const Nat& a, const Nat& b, const Nat& modulus) {
    return remainder(multiply(a, b), modulus);
}

Nat mod_exp(const Nat& base, const Nat& exponent, const Nat& modulus) {
    return compute([&](BIGNUM* r) {
        return BN_mod_exp(r, number(base).get(), number(exponent).get(), number(modulus).get(),
                          bn::scratch());
    });
}

std::optional<Nat> mod_inverse(const Nat& a, const Nat& modulus) {
    if (modulus == 1) return Nat(0);
    if (gcd(a, modulus) != 1) return std::nullopt;
    return nat(bn::inverse(number(a), number(modulus)));
}

bool is_prime(const Nat& a) {
    return BN_check_prime(number(a).get(), bn::scratch(), nullptr) == 1;
}

}  // namespace rsakit::test::oracle
