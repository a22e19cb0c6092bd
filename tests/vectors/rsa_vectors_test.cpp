// Published known answers. Each test counts its cases, so that none is skipped unseen.
#include <functional>
#include <sstream>

#include <rsakit/inspect.hpp>

#include "formats/text/base64.hpp"
#include "ossl/hash.hpp"
#include "rsa/key/keys.hpp"
#include "rsa/keygen/primality.hpp"
#include "rsa/padding/oaep.hpp"
#include "rsa/padding/pkcs1_encryption.hpp"
#include "rsa/padding/pss.hpp"
#include "support/catch.hpp"
#include "support/raw_rsa.hpp"
#include "support/rsa_oracle.hpp"
#include "support/shared_data.hpp"

namespace rsakit::test {
namespace {

Bytes hex(const std::string& digits) {
    return digits.empty() ? Bytes() : plain_bytes(formats::decode_hex(digits).value());
}

Nat number(const std::string& digits) {
    return Nat::parse(digits, 16).value();
}

/// Hex, or text in quotes.
Bytes output_of(const std::string& value) {
    if (value.empty() || value[0] != '"') return hex(value);
    return {value.begin() + 1, value.end() - 1};
}

/// The latest value of every label in one of RSA Laboratories' files, and the latest key.
struct Example {
    Record fields;
    std::string title;
    std::optional<PrivateKey> key;

    Bytes operator[](const std::string& label) const { return hex(fields.at(label)); }

    PrivateKey read_key() const {
        const auto value = [&](const char* label) { return number(fields.at(label)); };
        rsa::KeyMaterial material =
            key_from_numbers(value("Modulus"), value("Public exponent"), value("Exponent"),
                             value("Prime 1"), value("Prime 2"));
        material.dp = secret_bytes(value("Prime exponent 1"));
        material.dq = secret_bytes(value("Prime exponent 2"));
        material.qinv = secret_bytes(value("Coefficient"));
        return rsa::make_private_key(material);
    }
};

/// Calls `check` at the end of each field called `last`, and returns how often it did.
std::size_t for_each_example(const std::string& file, const std::string& last,
                             const std::function<void(const Example&)>& check) {
    std::istringstream lines(read_shared("vectors/" + file) + "\n#");
    Example example;
    std::size_t count = 0;
    std::string label;
    for (std::string line; std::getline(lines, line);) {
        if (line.empty() || line[0] != '#') {
            std::istringstream words(line);
            for (std::string word; words >> word;) example.fields[label] += word;
            continue;
        }
        if (label == "Coefficient") {
            example.key = example.read_key();
        } else if (label == last) {
            INFO(file << ": " << example.title);
            check(example);
            ++count;
        }
        if (line.find("Example") != std::string::npos) example.title = line;
        const std::size_t colon = line.find(':');
        label = colon == std::string::npos ? "" : line.substr(2, colon - 2);
        example.fields[label].clear();
    }
    return count;
}

/// The same for NIST's files, where a record inherits what it does not set.
std::size_t for_each_record(const std::string& file, const std::string& last,
                            const std::function<void(const Record&)>& check) {
    Record fields;
    std::size_t count = 0;
    for (const Record& record : read_records("vectors/" + file)) {
        for (const auto& [name, value] : record) fields[name] = value;
        if (record.count(last) == 0) continue;
        INFO(file << ": case " << count);
        check(fields);
        ++count;
    }
    return count;
}

rsa::KeyMaterial material_of(const Record& fields) {
    const auto value = [&](const char* name) {
        return fields.count(name) != 0 ? number(fields.at(name)) : Nat(0);
    };
    return key_from_numbers(value("n"), value("e"), value("d"), value("p"), value("q"));
}

Bytes sign_with_salt(const PrivateKey& key, Hash hash, ByteView message, ByteView salt) {
    Bytes block(divide_up(key.bits(), 8));
    rsa::pss::encode(block, {key.bits(), hash, hash}, ossl::hash(hash, message), salt);
    return plain_bytes(test::raw_private(key, {block})[0]);
}

void check_encryption(const Example& example, const EncryptionScheme& scheme, const Bytes& block) {
    REQUIRE(test::raw_public(example.key->public_key(), {block})[0] == example["Encryption"]);
    REQUIRE(plain_bytes(example.key->decrypt(example["Encryption"], scheme).value()) ==
            example["Message"]);
}

/// The word after `name` in an example's title.
Hash hash_in_title(const Example& example, const std::string& name) {
    std::string word;
    std::istringstream(example.title.substr(example.title.find(name) + name.size())) >> word;
    return parse_hash(word);
}

}  // namespace

TEST_CASE("PKCS #1 signature examples") {
    SKIP_WITHOUT_SHARED_DATA();
    const auto pkcs1 = [](const Example& example) {
        const Bytes message = example["Message to be signed"];
        const Pkcs1v15 scheme{Hash::sha1};
        REQUIRE(example.key->sign(message, scheme) == example["Signature"]);
        REQUIRE(example.key->public_key().verify(message, example["Signature"], scheme));
    };
    REQUIRE(for_each_example("pkcs1/pkcs1v15sign-vectors.txt", "Signature", pkcs1) == 300);

    const auto pss = [](const Example& example) {
        const Bytes message = example["Message to be signed"];
        REQUIRE(sign_with_salt(*example.key, Hash::sha1, message, example["Salt"]) ==
                example["Signature"]);
        REQUIRE(example.key->public_key().verify(message, example["Signature"], Pss{Hash::sha1}));
    };
    REQUIRE(for_each_example("pkcs1/pss-vect.txt", "Signature", pss) == 60);
}

TEST_CASE("PKCS #1 encryption examples") {
    SKIP_WITHOUT_SHARED_DATA();
    const auto pkcs1 = [](const Example& example) {
        Bytes block(example["Modulus"].size());
        rsa::pkcs1_encryption::encode(block, example["Message"], example["Seed"]);
        check_encryption(example, Pkcs1v15Encryption{}, block);
    };
    REQUIRE(for_each_example("pkcs1/pkcs1v15crypt-vectors.txt", "Encryption", pkcs1) == 300);

    const auto oaep = [](const Example& example) {
        Bytes block(example["Modulus"].size());
        rsa::oaep::encode(block, {Hash::sha1}, example["Message"], example["Seed"]);
        check_encryption(example, Oaep{Hash::sha1}, block);
    };
    REQUIRE(for_each_example("pkcs1/oaep-vect.txt", "Encryption", oaep) == 60);
}

TEST_CASE("OAEP with SHA-2, and with a label") {
    SKIP_WITHOUT_SHARED_DATA();
    const auto decrypts = [](const Example& example) {
        const Oaep scheme{hash_in_title(example, "alg="), hash_in_title(example, "mgf1=")};
        REQUIRE(plain_bytes(example.key->decrypt(example["Encryption"], scheme).value()) ==
                example["Message"]);
    };
    for (const std::string name :
         {"sha256-sha1", "sha256-sha256", "sha384-sha384", "sha512-sha512"}) {
        REQUIRE(for_each_example("oaep-sha2/oaep-" + name + ".txt", "Encryption", decrypts) == 60);
    }
    const auto labelled = [](const Record& fields) {
        const PrivateKey key = PrivateKey::load(hex(fields.at("KEY")));
        const Hash hash = parse_hash(fields.at("OAEPDigest"));
        const Bytes input = hex(fields.at("Input"));
        const auto message = key.decrypt(input, Oaep{hash, {}, hex(fields.at("OAEPLabel"))});
        REQUIRE(plain_bytes(message.value()) == output_of(fields.at("Output")));
        REQUIRE_FALSE(key.decrypt(input, Oaep{hash}).has_value());
    };
    REQUIRE(for_each_record("oaep-sha2/oaep-label.txt", "Output", labelled) == 1);
}

TEST_CASE("CAVP signature generation, from n, e and d alone") {
    SKIP_WITHOUT_SHARED_DATA();
    std::map<std::string, PrivateKey> keys;
    const auto signs = [&](const Record& fields) {
        if (keys.count(fields.at("n")) == 0) {
            keys.emplace(fields.at("n"), rsa::make_private_key(material_of(fields)));
        }
        const PrivateKey& key = keys.at(fields.at("n"));
        const Hash hash = parse_hash(fields.at("SHAAlg"));
        const Bytes message = hex(fields.at("Msg"));
        REQUIRE(hex(fields.at("S")) ==
                (fields.count("SaltVal") == 0
                     ? key.sign(message, Pkcs1v15{hash})
                     : sign_with_salt(key, hash, message, hex(fields.at("SaltVal")))));
    };
    REQUIRE(for_each_record("cavp/SigGen15_186-2.txt", "S", signs) == 188);
    REQUIRE(for_each_record("cavp/SigGenPSS_186-2.txt", "S", signs) == 188);
}

TEST_CASE("CAVP signature verification, directly and by inspection") {
    SKIP_WITHOUT_SHARED_DATA();
    for (const bool pss : {false, true}) {
        const auto verifies = [&](const Record& fields) {
            const PublicKey key = rsa::make_public_key(material_of(fields));
            const Hash hash = parse_hash(fields.at("SHAAlg"));
            const Bytes message = hex(fields.at("Msg"));
            const Bytes signature = hex(fields.at("S"));
            const std::string& result = fields.at("Result");
            const auto scheme = pss ? SignatureScheme(Pss{hash}) : Pkcs1v15{hash};
            REQUIRE(key.verify(message, signature, scheme) == (result == "P"));

            const auto inspected = inspect(key, {signature}, {!pss, pss, {hash}})[0];
            std::vector<Bytes> digests;
            for (const Hash wanted : inspected.hashes()) {
                digests.push_back(plain_bytes(ossl::hash(wanted, message)));
            }
            const Outcome outcome = inspected.judge(digests).outcome;
            REQUIRE((outcome == Outcome::valid) == (result == "P"));
            if (result[0] == 'F' && result[3] == '1') {
                REQUIRE(outcome == Outcome::changed_message);
            }
        };
        const std::string file = pss ? "cavp/SigVerPSS_186-3.rsp" : "cavp/SigVer15_186-3.rsp";
        REQUIRE(for_each_record(file, "Result", verifies) == 338);
    }
}

TEST_CASE("CAVP private primitives") {
    SKIP_WITHOUT_SHARED_DATA();
    const auto check = [](const Record& fields, const char* in, const char* out, bool passes) {
        const PrivateKey key = rsa::make_private_key(material_of(fields));
        const auto result = key.decrypt(number(fields.at(in)).to_bytes(key.bits() / 8), Raw{});
        REQUIRE(result.has_value() == passes);
        if (passes) REQUIRE(Nat::from_bytes(*result) == number(fields.at(out)));
    };
    REQUIRE(for_each_record("cavp/RSASP1.fax", "S", [&](const Record& fields) {
                check(fields, "EM", "S", fields.at("S").find("FAIL") == std::string::npos);
            }) == 22);
    REQUIRE(for_each_record("cavp/RSADPComponent800_56B.txt", "Result", [&](const Record& fields) {
                check(fields, "c", "k", fields.at("Result") == "Pass");
            }) == 45);
}

TEST_CASE("implicit rejection gives OpenSSL's made-up messages") {
    SKIP_WITHOUT_SHARED_DATA();
    const std::string file = "implicit-rejection/rsa-2048-2049.txt";
    const std::string text = read_shared("vectors/" + file);
    std::size_t padded = 0;
    const auto decrypts = [&](const Record& fields) {
        const std::size_t start = text.find("PrivateKey = " + fields.at("Decrypt") + "\n");
        const PrivateKey key =
            PrivateKey::load(text.substr(start, text.find("\n\n", start) - start));
        Bytes input = hex(fields.at("Input"));
        // OpenSSL pads a short ciphertext with zeros. RFC 8017 refuses it, and so do we.
        if (input.size() < divide_up(key.bits(), 8)) {
            REQUIRE_FALSE(key.decrypt(input, Pkcs1v15Encryption{}).has_value());
            input = Nat::from_bytes(input).to_bytes(divide_up(key.bits(), 8));
            ++padded;
        }
        REQUIRE(plain_bytes(key.decrypt(input, Pkcs1v15Encryption{}).value()) ==
                output_of(fields.at("Output")));
    };
    REQUIRE(for_each_record(file, "Output", decrypts) == 32);
    REQUIRE(padded == 6);
}

TEST_CASE("single Miller-Rabin rounds") {
    SKIP_WITHOUT_SHARED_DATA();
    const auto tests = [](const Record& fields) {
        const Nat base = number(fields.at("B"));
        const std::vector<LimbView> bases = {base};
        REQUIRE(rsa::passes_miller_rabin(engine::Engine(), Modulus(number(fields.at("W"))),
                                         bases) == (fields.at("Result") == "PossiblyPrime"));
    };
    REQUIRE(for_each_record("bignum/miller_rabin_tests.txt", "Result", tests) == 42);
}

}  // namespace rsakit::test
