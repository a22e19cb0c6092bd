#include "base/random.hpp"
#include "formats/der/asn1.hpp"
#include "formats/der/der.hpp"
#include "formats/text/big_endian.hpp"
#include "formats/text/text.hpp"
#include "ossl/hash.hpp"
#include "ossl/passphrase.hpp"

namespace rsakit::formats {
namespace {

/// OWASP's figure for PBKDF2-HMAC-SHA-256. Unlike scrypt, every reader of PKCS#8 has that KDF.
constexpr std::uint64_t pbkdf2_iterations = 600'000;

SecretBytes sequence_of(std::initializer_list<ByteView> parts) {
    return der::write(der::sequence, parts);
}

SecretBytes identifier(ByteView oid, ByteView parameters = der::write(der::null, {})) {
    return sequence_of({der::write(der::oid, {oid}), parameters});
}

/// DER leaves out a field that has its default value.
SecretBytes write_pss_limits(const rsa::PssLimits& limits) {
    const rsa::PssLimits defaults;
    SecretBytes fields;
    if (limits.hash != defaults.hash) {
        append(fields, der::write(der::field_0, {identifier(ossl::hash_oid(limits.hash))}));
    }
    if (limits.mgf1_hash != defaults.mgf1_hash) {
        const SecretBytes mask =
            identifier(oids::mgf1, identifier(ossl::hash_oid(limits.mgf1_hash)));
        append(fields, der::write(der::field_1, {mask}));
    }
    if (limits.min_salt_length != defaults.min_salt_length) {
        append(fields, der::write(der::field_2, {der::write_count(limits.min_salt_length)}));
    }
    return sequence_of({fields});
}

SecretBytes write_algorithm(const KeyMaterial& key) {
    if (!key.pss_only) return identifier(oids::rsa);
    return identifier(oids::rsa_pss,
                      key.pss_limits ? write_pss_limits(*key.pss_limits) : SecretBytes());
}

/// PBES2 (RFC 8018, appendix A.4) with a fresh salt and IV.
SecretBytes fresh_scheme() {
    const auto random_string = [] { return der::write(der::octet_string, {random_bytes(16)}); };
    const SecretBytes derivation = sequence_of(
        {random_string(), der::write_count(pbkdf2_iterations), identifier(oids::hmac_sha256)});
    return identifier(oids::pbes2, sequence_of({identifier(oids::pbkdf2, derivation),
                                                identifier(oids::aes256_cbc, random_string())}));
}

}  // namespace

SecretBytes write_pkcs1_public(const KeyMaterial& key) {
    return sequence_of({der::write_number(key.n), der::write_number(key.e)});
}

SecretBytes write_pkcs1_private(const KeyMaterial& key) {
    SecretBytes fields = der::write_count(key.other_primes.empty() ? 0 : 1);
    for (const Bytes* number : {&key.n, &key.e}) append(fields, der::write_number(*number));
    for (const auto& number : private_numbers)
        append(fields, der::write_number(key.*number.member));
    SecretBytes others;
    for (const OtherPrime& other : key.other_primes) {
        append(others,
               sequence_of({der::write_number(other.prime), der::write_number(other.exponent),
                            der::write_number(other.coefficient)}));
    }
    return sequence_of({fields, others.empty() ? others : sequence_of({others})});
}

SecretBytes write_spki(const KeyMaterial& key) {
    const Bytes unused_bits = {0};
    return sequence_of({write_algorithm(key),
                        der::write(der::bit_string, {unused_bits, write_pkcs1_public(key)})});
}

SecretBytes write_pkcs8(const KeyMaterial& key, ByteView passphrase) {
    SecretBytes plain = sequence_of({der::write_count(0), write_algorithm(key),
                                     der::write(der::octet_string, {write_pkcs1_private(key)})});
    if (passphrase.empty()) return plain;
    const SecretBytes scheme = fresh_scheme();
    const auto sealed = ossl::run_pbe(ossl::Direction::encrypt, scheme, passphrase, plain);
    if (!sealed) throw Error(ErrorCode::self_check, "libcrypto failed to encrypt the key");
    return sequence_of({scheme, der::write(der::octet_string, {*sealed})});
}

}  // namespace rsakit::formats
