#include "support/rsa_oracle.hpp"

#include <openssl/evp.h>
#include <openssl/rsa.h>

#include <algorithm>
#include <stdexcept>

#include "formats/der/asn1.hpp"
#include "ossl/handle.hpp"
#include "ossl/hash.hpp"
#include "support/key_numbers.hpp"
#include "support/multi_prime.hpp"

namespace rsakit::test {

Nat prime_from(const Nat& start, const Nat& e) {
    return Nat::from_bytes(bn::to_bytes(
        bn::prime_from(bn::from_bytes(start.to_bytes()), bn::from_bytes(e.to_bytes()))));
}

Nat seeded_prime(Seeded& random, std::size_t bits, const Nat& e) {
    return prime_from((Nat(1) << (bits - 1)) + random.number(bits - 1), e);
}

SecretBytes secret_bytes(const Nat& value) {
    const Bytes bytes = value.to_bytes();
    return {bytes.begin(), bytes.end()};
}

rsa::KeyMaterial key_from_numbers(const Nat& n, const Nat& e, const Nat& d, const Nat& p,
                                  const Nat& q) {
    rsa::KeyMaterial key;
    key.n = n.to_bytes();
    key.e = e.to_bytes();
    key.d = secret_bytes(d);
    key.p = secret_bytes(p);
    key.q = secret_bytes(q);
    return key;
}

rsa::KeyMaterial key_from_primes(const Nat& p, const Nat& q, const Nat& e) {
    return multi_prime_key({p, q}, e);
}

rsa::KeyMaterial multi_prime_key(const std::vector<Nat>& primes, const Nat& e) {
    std::vector<bn::Number> factors(primes.size());
    std::transform(primes.begin(), primes.end(), factors.begin(),
                   [](const Nat& prime) { return bn::from_bytes(prime.to_bytes()); });
    const bn::KeyNumbers numbers = bn::key_numbers(factors, bn::from_bytes(e.to_bytes()));
    const auto number = [&](const std::string& name) {
        return Nat::from_bytes(bn::to_bytes(numbers.at(name)));
    };
    const auto numbered = [&](const char* name, std::size_t index) {
        return secret_bytes(number(name + std::to_string(index)));
    };
    rsa::KeyMaterial key = key_from_numbers(number("n"), e, number("d"), primes[0], primes[1]);
    key.dp = numbered("rsa-exponent", 1);
    key.dq = numbered("rsa-exponent", 2);
    key.qinv = numbered("rsa-coefficient", 1);
    for (std::size_t i = 3; i <= primes.size(); ++i) {
        key.other_primes.push_back({numbered("rsa-factor", i), numbered("rsa-exponent", i),
                                    numbered("rsa-coefficient", i - 1)});
    }
    return key;
}

rsa::KeyMaterial seeded_key(std::uint64_t seed, std::size_t bits, const Nat& e) {
    Seeded random(seed);
    const Nat p = seeded_prime(random, bits - bits / 2, e);
    return key_from_primes(p, seeded_prime(random, bits / 2, e), e);
}

rsa::KeyMaterial seeded_multi_prime_key(std::uint64_t seed, std::size_t bits, std::size_t count) {
    Seeded random(seed);
    std::vector<Nat> primes;
    for (std::size_t i = 0; i < count; ++i) {
        // Four ones on top, so that the lengths of up to ten add up in a product.
        const std::size_t rest = bits / count + (i < bits % count ? 1 : 0) - 4;
        primes.push_back(prime_from((Nat(15) << rest) + random.number(rest)));
    }
    return multi_prime_key(primes);
}

namespace oracle {
namespace {

using Context = ossl::Handle<EVP_PKEY_CTX, EVP_PKEY_CTX_free>;

void require(int status) {
    if (status <= 0) throw std::runtime_error("the RSA oracle failed");
}

const EVP_MD* method(Hash hash) {
    return EVP_get_digestbyname(hash_name(hash).c_str());
}

Bytes digest(ByteView message, const SignatureScheme& scheme) {
    const Hash hash = hash_of(scheme);
    Bytes value(EVP_MAX_MD_SIZE);
    unsigned size = 0;
    require(EVP_Digest(message.data(), message.size(), value.data(), &size, method(hash), nullptr));
    value.resize(size);
    return value;
}

void configure(EVP_PKEY_CTX* context, const SignatureScheme& scheme) {
    const Pss* pss = std::get_if<Pss>(&scheme);
    if (pss == nullptr) {
        return require(
            EVP_PKEY_CTX_set_signature_md(context, method(std::get<Pkcs1v15>(scheme).hash)));
    }
    require(EVP_PKEY_CTX_set_rsa_padding(context, RSA_PKCS1_PSS_PADDING));
    require(EVP_PKEY_CTX_set_signature_md(context, method(pss->hash)));
    require(EVP_PKEY_CTX_set_rsa_mgf1_md(context, method(pss->mgf1_hash.value_or(pss->hash))));
    require(EVP_PKEY_CTX_set_rsa_pss_saltlen(
        context, pss->salt_length ? static_cast<int>(*pss->salt_length) : RSA_PSS_SALTLEN_DIGEST));
}

void configure(EVP_PKEY_CTX* context, const EncryptionScheme& scheme) {
    const Oaep* oaep = std::get_if<Oaep>(&scheme);
    if (oaep == nullptr) {
        return require(EVP_PKEY_CTX_set_rsa_padding(
            context, std::holds_alternative<Raw>(scheme) ? RSA_NO_PADDING : RSA_PKCS1_PADDING));
    }
    require(EVP_PKEY_CTX_set_rsa_padding(context, RSA_PKCS1_OAEP_PADDING));
    require(EVP_PKEY_CTX_set_rsa_oaep_md(context, method(oaep->hash)));
    require(EVP_PKEY_CTX_set_rsa_mgf1_md(context, method(oaep->mgf1_hash.value_or(oaep->hash))));
    if (oaep->label.empty()) return;
    require(EVP_PKEY_CTX_set0_rsa_oaep_label(context,
                                             OPENSSL_memdup(oaep->label.data(), oaep->label.size()),
                                             static_cast<int>(oaep->label.size())));
}

template <class Scheme>
Context begin(EVP_PKEY* key, int (*init)(EVP_PKEY_CTX*), const Scheme& scheme) {
    Context context(EVP_PKEY_CTX_new(key, nullptr));
    require(init(context.get()));
    configure(context.get(), scheme);
    return context;
}

template <class Operation>
std::optional<Bytes> run(const Context& context, Operation operation, ByteView input) {
    static constexpr std::uint8_t nothing = 0;
    Bytes output(2048);
    std::size_t size = output.size();
    const std::uint8_t* data = input.empty() ? &nothing : input.data();
    if (operation(context.get(), output.data(), &size, data, input.size()) <= 0)
        return std::nullopt;
    output.resize(size);
    return output;
}

}  // namespace

// Through DER: in OpenSSL 4.0.1, EVP_PKEY_fromdata spoils the coefficients of a key of four primes.
Rsa::Rsa(const rsa::KeyMaterial& key) {
    const SecretBytes der = formats::write_pkcs1_private(key);
    const std::uint8_t* next = der.data();
    key_.reset(d2i_PrivateKey(EVP_PKEY_RSA, nullptr, &next, static_cast<long>(der.size())),
               EVP_PKEY_free);
    require(key_ ? 1 : 0);
}

bool Rsa::key_is_sound() const {
    return EVP_PKEY_check(Context(EVP_PKEY_CTX_new(key_.get(), nullptr)).get()) == 1;
}

Bytes Rsa::sign(ByteView message, const SignatureScheme& scheme) const {
    return run(begin(key_.get(), EVP_PKEY_sign_init, scheme), EVP_PKEY_sign,
               digest(message, scheme))
        .value();
}

bool Rsa::verify(ByteView message, ByteView signature, const SignatureScheme& scheme) const {
    const Bytes value = digest(message, scheme);
    return EVP_PKEY_verify(begin(key_.get(), EVP_PKEY_verify_init, scheme).get(), signature.data(),
                           signature.size(), value.data(), value.size()) == 1;
}

Bytes Rsa::encrypt(ByteView message, const EncryptionScheme& scheme) const {
    return run(begin(key_.get(), EVP_PKEY_encrypt_init, scheme), EVP_PKEY_encrypt, message).value();
}

std::optional<Bytes> Rsa::decrypt(ByteView ciphertext, const EncryptionScheme& scheme) const {
    return run(begin(key_.get(), EVP_PKEY_decrypt_init, scheme), EVP_PKEY_decrypt, ciphertext);
}

}  // namespace oracle
}  // namespace rsakit::test
