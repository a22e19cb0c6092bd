// Keys and known answers from outside the project.
#include <nlohmann/json.hpp>

#include <rsakit/rsa.hpp>

#include "formats/jwk/jwk.hpp"
#include "formats/ssh/bcrypt_pbkdf.hpp"
#include "formats/text/base64.hpp"
#include "ossl/hash.hpp"
#include "samples.hpp"
#include "support/catch.hpp"
#include "support/shared_data.hpp"

using namespace rsakit;
using namespace rsakit::formats;
using namespace rsakit::test;

TEST_CASE("one key in 28 forms") {
    SKIP_WITHOUT_SHARED_DATA();
    const Bytes signature = PrivateKey::load(read_shared("key-forms/pkcs8")).sign("message");
    for (const std::string name :
         {"b64-of-pem", "bag-cert+key", "bag-key", "bare-b64",   "blanklines", "bom",
          "crlf",       "der",          "dotenv",  "double-esc", "indented",   "jwk",
          "literal-n",  "oneline",      "openssh", "p12",        "p12-rc2",    "pkcs1",
          "pkcs8",      "sa-json",      "spaces",  "unwrapped",  "utf16",      "wrong-label"}) {
        INFO(name);
        const std::string contents = read_shared("key-forms/" + name);
        REQUIRE(PrivateKey::load(contents).sign("message") == signature);
        REQUIRE(PublicKey::load(contents).verify("message", signature));
    }
    for (const std::string name : {"PUB-cert", "PUB-pkcs1", "PUB-spki", "PUB-ssh"}) {
        INFO(name);
        const std::string contents = read_shared("key-forms/" + name);
        REQUIRE(PublicKey::load(contents).verify("message", signature));
        require_refusal("signing needs the private one", contents, KeyPart::private_key);
    }
}

TEST_CASE("other projects' private keys load and validate") {
    SKIP_WITHOUT_SHARED_DATA();
    const std::pair<std::string, const char*> files[] = {
        {"keys/pyca/rsa_private_key.pem", "123456"},
        {"keys/pyca/testrsa.der", ""},
        {"keys/pyca/unenc-rsa-pkcs8.der", ""},
        {"keys/pyca/enc-rsa-pkcs8.der", "foobar"},
        {"keys/pyca/unenc-rsa-pkcs8.pem", ""},
        {"keys/pyca/enc-rsa-pkcs8.pem", "foobar"},
        {"keys/pyca/pkcs12_s2k_pem-X_9607.pem", "123456"},
        {"keys/pyca/rsa_pss_2048.pem", ""},
        {"keys/pyca/rsa_pss_2048_hash_mask_salt.pem", ""},
        {"keys/pyca/key1.pem", "123456"},
        {"keys/pyca/rsa-nopsw.key", ""},
        {"keys/pyca/rsa-psw.key", "password"},
        {"keys/openssl/testrsa_withattrs.pem", ""},
        {"keys/openssl/testrsa2048.pem", ""},
        {"keys/openssl/rsamplcm.pem", ""},
        {"keys/boringssl/openssl.p12", "foo"},
        {"keys/boringssl/windows.p12", "foo"},
        {"keys/boringssl/pbes2_sha256.p12", "foo"},
        {"keys/boringssl/rsa512.pem", ""},
        {"keys/boringssl/rsa8192.pem", ""},
        {"keys/boringssl/rsa16384.pem", ""},
        {"keys/openssh/rsa_2", ""},
        {"keys/graviola/rsa3072.der", ""},
        {"keys/graviola/rsa4096.pkcs8.der", ""},
        {"jose/rfc7520_3_4.rsa_private_key.json", ""},
        {"jose/rfc7520_4_1.rsa_v15_signature.json", ""},
        {"jose/rfc7520_4_2.rsa-pss_signature.json", ""},
        {"jose/rfc7520_5_2.key_encryption_using_rsa-oaep_with_aes-gcm.json", ""},
        {"jose/rfc7517_A.2.jwkset", ""}};
    for (const auto& [name, secret] : files) {
        INFO(name);
        const std::string contents = read_shared("vectors/" + name);
        const PrivateKey key = PrivateKey::load(contents, passphrase(secret));
        Options any_size;
        any_size.insecure = true;
        REQUIRE(PublicKey::load(contents, passphrase(secret), any_size).to_der() ==
                key.public_key().to_der());
        REQUIRE(find_key(contents, KeyPart::either, passphrase(secret)).encrypted ==
                (*secret != 0));
    }
}

TEST_CASE("other projects' public keys load") {
    SKIP_WITHOUT_SHARED_DATA();
    for (const std::string name :
         {"keys/pyca/rsa_public_key.pem", "keys/pyca/rsa_public_key.der",
          "keys/pyca/rsa_pss_2048_pub.der", "keys/pyca/rsa.pub.pem", "keys/pyca/rsa.pub.der",
          "keys/pyca/rsa-nopsw.key.pub", "keys/pyca/rsa-psw.key.pub", "keys/openssh/rsa_2.pub",
          "jose/rfc7520_3_3.rsa_public_key.json", "jose/rfc7517_A.1.jwkset",
          "jose/rfc7638_3.1.jwk"}) {
        INFO(name);
        const std::string contents = read_shared("vectors/" + name);
        REQUIRE(PublicKey::load(contents).bits() >= 1024);
        require_refusal("this is a public key", contents, KeyPart::private_key);
    }
    const Sample key = find_key(read_shared("vectors/keys/openssh/rsa_2"), KeyPart::either);
    REQUIRE(ssh_fingerprint(key) + "\n" == read_shared("vectors/keys/openssh/rsa_2.fp"));
}

TEST_CASE("a JWK that we write has the thumbprint of RFC 7638") {
    SKIP_WITHOUT_SHARED_DATA();
    Sample key = find_key(read_shared("vectors/jose/rfc7638_3.1.jwk"), KeyPart::either);
    key.n.insert(key.n.begin(), 0);  // The extra byte that RFC 7518 warns of.
    auto members = nlohmann::json::parse(written(key, {KeyFormat::jwk}));
    members.erase("kid");
    members.erase("alg");
    REQUIRE(jwk_thumbprint(key) == "NzbLsXh8uDCcd-6MNwXF4W_7noWXFZAfHkxZsRGC9Xs");
    // dump() sorts the names and writes no white space, as the thumbprint needs.
    REQUIRE(to_base64(ossl::hash(Hash::sha256, members.dump()), Base64::url) ==
            "NzbLsXh8uDCcd-6MNwXF4W_7noWXFZAfHkxZsRGC9Xs");
}

TEST_CASE("other projects' unusable keys get their refusal") {
    SKIP_WITHOUT_SHARED_DATA();
    const auto refused = [](const char* phrase, const std::string& name, const char* secret = "") {
        INFO(name);
        require_error(ErrorCode::key, phrase, [&] {
            PrivateKey::load(read_shared("vectors/keys/" + name), passphrase(secret));
        });
    };
    refused("an EC", "pyca/ec_private_key.pem");
    refused("an EC", "boringssl/empty_password.p12");
    refused("an EC", "boringssl/unicode_password.p12", "Hello, 世界");
    refused("an EC", "boringssl/no_encryption.p12", "foo");
    refused("511", "boringssl/rsa511.pem");
    refused("16385", "boringssl/rsa16385.pem");
}

TEST_CASE("bcrypt_pbkdf gives the known answers") {
    SKIP_WITHOUT_SHARED_DATA();
    const std::vector<Record> records = read_records("vectors/kdf/bcrypt_pbkdf.vec");
    REQUIRE(records.size() == 27);
    for (const Record& record : records) {
        const SecretBytes expected = *decode_hex(record.at("Output"));
        const auto rounds = static_cast<std::uint32_t>(std::stoul(record.at("Iterations")));
        REQUIRE(bcrypt_pbkdf(record.at("Passphrase"), *decode_hex(record.at("Salt")), rounds,
                             expected.size()) == expected);
    }
}
