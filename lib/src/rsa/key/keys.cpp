#include "rsa/key/keys.hpp"

#include "rsa/key/access.hpp"
#include "rsa/secret_scope.hpp"

namespace rsakit::rsa {
namespace {

SecretBytes bytes_below(const Modulus& limit, LimbView value) {
    return SecretNat(value).to_bytes(divide_up(limit.bits(), 8));
}

template <class Number>
void set_number(Number& number, ByteView value) {
    while (!value.empty() && value[0] == 0) value = value.subview(1);
    number.assign(value.begin(), value.end());
}

std::shared_ptr<const PublicState> copy_for(Purposes purposes, const PublicState& state) {
    auto copy = std::make_shared<PublicState>(state);
    copy->purposes = purposes;
    return copy;
}

}  // namespace

PublicKey make_public_key(const KeyMaterial& material, const Options& options) {
    return Access::key(
        std::make_shared<const PublicState>(material, options, PublicState::Role::alone));
}

PrivateKey make_private_key(const KeyMaterial& material, const Options& options) {
    const SecretScope scope;
    return Access::key(std::make_shared<const PrivateState>(material, options));
}

PublicKey limit_to(Purposes purposes, const PublicKey& key) {
    if (purposes.signatures && purposes.encryption) return key;
    return Access::key(copy_for(purposes, Access::state(key)));
}

PrivateKey limit_to(Purposes purposes, const PrivateKey& key) {
    if (purposes.signatures && purposes.encryption) return key;
    const SecretScope scope;
    const PrivateState& state = Access::state(key);
    return Access::key(std::make_shared<const PrivateState>(
        material_of(key), copy_for(purposes, *state.public_half), state.crt()));
}

KeyMaterial material_of(const PublicKey& key) {
    const PublicState& state = Access::state(key);
    KeyMaterial material;
    material.n = Nat(LimbView(state.n())).to_bytes();
    material.e = state.e.to_bytes();
    material.pss_only = state.pss_only;
    material.pss_limits = state.pss_limits;
    return material;
}

KeyMaterial material_of(const PrivateKey& key) {
    const PrivateState& state = Access::state(key);
    const PrivateNumbers& numbers = state.numbers;
    KeyMaterial material = material_of(key.public_key());
    material.d = bytes_below(state.public_half->n(), numbers.d);
    const auto stored = [](const Prime& prime) {
        return OtherPrime{bytes_below(prime.value, prime.value),
                          bytes_below(prime.value, prime.exponent),
                          bytes_below(prime.value, prime.coefficient)};
    };
    OtherPrime p = stored(numbers.primes[0]);
    OtherPrime q = stored(numbers.primes[1]);
    material.p = std::move(p.prime);
    material.q = std::move(q.prime);
    material.dp = std::move(p.exponent);
    material.dq = std::move(q.exponent);
    material.qinv = std::move(p.coefficient);
    for (std::size_t i = 2; i < numbers.primes.size(); ++i) {
        material.other_primes.push_back(stored(numbers.primes[i]));
    }
    return material;
}

KeyMaterial material_of(const KeyNumbers& numbers) {
    KeyMaterial material;
    set_number(material.n, numbers.n);
    set_number(material.e, numbers.e);
    for (const auto member : {&KeyNumbers::d, &KeyNumbers::p, &KeyNumbers::q, &KeyNumbers::dp,
                              &KeyNumbers::dq, &KeyNumbers::qinv}) {
        set_number(material.*member, numbers.*member);
    }
    for (const OtherPrime& given : numbers.other_primes) {
        OtherPrime& other = material.other_primes.emplace_back();
        set_number(other.prime, given.prime);
        set_number(other.exponent, given.exponent);
        set_number(other.coefficient, given.coefficient);
    }
    return material;
}

}  // namespace rsakit::rsa
