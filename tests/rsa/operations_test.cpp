// Keys and the bare operations: every algorithm, odd but valid input, and damaged keys.
#include <algorithm>

#include <rsakit/arithmetic.hpp>

#include "engine/registry.hpp"
#include "rsa/key/keys.hpp"
#include "support/catch.hpp"
#include "support/multi_prime.hpp"
#include "support/oracle.hpp"
#include "support/raw_rsa.hpp"
#include "support/rsa_oracle.hpp"
#include "support/shared_data.hpp"

namespace rsakit::test {
namespace {

using rsa::KeyMaterial;

Nat number(ByteView bytes) {
    return Nat::from_bytes(bytes);
}

std::vector<ByteView> views(const std::vector<Bytes>& items) {
    return {items.begin(), items.end()};
}

std::vector<Options> tuned_kernels() {
    std::vector<Options> all;
    for (const auto& spec : engine::multipliers()) {
        if (spec.kernel != nullptr && engine::available(spec))
            all.push_back({std::string(spec.name)});
    }
    return all;
}

/// Both raw operations on the values that break careless code, singly and as a batch.
void check_raw(const KeyMaterial& material, const Options& options) {
    INFO(options.mul << (options.crt ? "" : " without the CRT"));
    const PrivateKey key = rsa::make_private_key(material, options);
    const Nat n = number(material.n);
    const Nat p = number(material.p);
    const Nat q = number(material.q);
    Seeded random(n.low());
    std::vector<Bytes> messages;
    std::vector<Bytes> ciphertexts;
    for (const Nat& message : {Nat(0), Nat(1), Nat(2), n - 1, p, q, p * 2, n - q, n >> 17,
                               random.below(n), random.number(n.bit_length() - 1)}) {
        messages.push_back(message.to_bytes(material.n.size()));
        ciphertexts.push_back(
            oracle::mod_exp(message, number(material.e), n).to_bytes(material.n.size()));
    }
    REQUIRE(test::raw_public(key.public_key(), views(messages)) == ciphertexts);
    const std::vector<SecretBytes> batch = test::raw_private(key, views(ciphertexts));
    for (std::size_t i = 0; i < messages.size(); ++i) {
        REQUIRE(plain_bytes(batch[i]) == messages[i]);
        REQUIRE(plain_bytes(key.decrypt(ciphertexts[i], Raw{}).value()) == messages[i]);
    }
}

void check_raw_everywhere(const KeyMaterial& material) {
    for (const Options& options : tuned_kernels()) check_raw(material, options);
    check_raw(material, {"auto", "auto", "auto", false, /*crt=*/false});
}

void check_public_operations(const KeyMaterial& material, const Options& options) {
    const oracle::Rsa peer(material);
    const PublicKey key = rsa::make_public_key(material, options);
    const Bytes signature = peer.sign("message");
    REQUIRE(key.verify("message", signature));
    REQUIRE_FALSE(key.verify("massage", signature));
    const std::vector<ByteView> messages(9, "message");
    REQUIRE(key.verify_batch(messages, std::vector<ByteView>(9, signature)) ==
            std::vector<bool>(9, true));
    const Oaep oaep{Hash::sha1};
    REQUIRE(peer.decrypt(key.encrypt("secret", oaep), oaep) == plain_bytes("secret"));
}

void check_all_operations(const KeyMaterial& material, const Options& options) {
    INFO("--mul=" << options.mul << " --reduce=" << options.reduce << " --exp=" << options.exp);
    check_public_operations(material, options);
    const oracle::Rsa peer(material);
    const PrivateKey key = rsa::make_private_key(material, options);
    REQUIRE(key.sign("message") == peer.sign("message"));
    REQUIRE(key.sign_batch({"a", "b", "c", "d", "e"})[4] == peer.sign("e"));
    const Oaep oaep{Hash::sha1};
    REQUIRE(plain_bytes(key.decrypt(peer.encrypt("secret", oaep), oaep).value()) ==
            plain_bytes("secret"));
    const Bytes multiple_of_p = number(material.p).to_bytes(material.n.size());  // No inverse.
    REQUIRE(plain_bytes(key.decrypt(multiple_of_p, Raw{}).value()) ==
            peer.decrypt(multiple_of_p, Raw{}));

    const Arithmetic ran = arithmetic_of(key);
    if (options.mul != "auto") REQUIRE(ran.mul == options.mul);
    if (options.reduce != "auto") REQUIRE(ran.reduce == options.reduce);
    if (options.exp != "auto") REQUIRE(ran.exp == options.exp);
    REQUIRE(oracle::Rsa(rsa::material_of(PrivateKey::generate(512, options))).key_is_sound());
}

/// The spec with one parameter at a time changed: to each of its words, or to its least number but
/// one, which is two threads.
std::vector<std::string> variants_of(const engine::Spec& spec) {
    std::vector<std::string> variants;
    for (const engine::Parameter& parameter : spec.parameters) {
        std::vector<std::string> values = parameter.words;
        if (values.empty()) values.push_back(std::to_string(parameter.min + 1));
        for (const std::string& value : values) {
            if (value == parameter.default_value) continue;
            variants.push_back(std::string(spec.name) + ':' + std::string(parameter.name) + '=' +
                               value);
        }
    }
    return variants;
}

}  // namespace

TEST_CASE("every multiplier and reduction does all of RSA as OpenSSL does") {
    const KeyMaterial material = seeded_key(1, 520);
    for (const auto& spec : engine::multipliers()) {
        if (!engine::available(spec)) continue;
        check_all_operations(material, {std::string(spec.name), "auto", "auto", true});
    }
    for (const auto& spec : engine::reductions()) {
        check_all_operations(material, {"auto", std::string(spec.name), "auto", true});
    }
}

TEST_CASE("every strategy does all of RSA as OpenSSL does") {
    const KeyMaterial material = seeded_key(2, 520);
    for (const auto& spec : engine::strategies()) {
        const Options options{"auto", "auto", std::string(spec.name), true};
        if (!spec.public_exponent_only) {
            check_all_operations(material, options);
            continue;
        }
        check_public_operations(material, options);
        require_error(ErrorCode::usage, "private key",
                      [&] { rsa::make_private_key(material, options); });
        require_error(ErrorCode::usage, "private key", [&] { PrivateKey::generate(512, options); });
    }
}

TEST_CASE("every algorithm signs with more primes as OpenSSL does") {
    const std::vector<ByteView> messages = {"a", "b", "c", "d", "e", "f", "g", "h", "i"};
    std::size_t turn = 0;
    const auto check = [&](const Options& options) {
        const KeyMaterial material = seeded_multi_prime_key(17, 523, 3 + turn++ % 3);
        INFO("--mul=" << options.mul << " --reduce=" << options.reduce << " --exp=" << options.exp);
        const oracle::Rsa peer(material);
        const PrivateKey key = rsa::make_private_key(material, options);
        REQUIRE(key.sign("message") == peer.sign("message"));
        const std::vector<Bytes> batch = key.sign_batch(messages);
        for (std::size_t i = 0; i < batch.size(); ++i) REQUIRE(batch[i] == peer.sign(messages[i]));
    };
    for (const auto& spec : engine::multipliers()) {
        if (engine::available(spec)) check({std::string(spec.name), "auto", "auto", true});
    }
    for (const auto& spec : engine::reductions())
        check({"auto", std::string(spec.name), "auto", true});
    for (const auto& spec : engine::strategies()) {
        if (!spec.public_exponent_only) check({"auto", "auto", std::string(spec.name), true});
    }
}

TEST_CASE("every parameter of an algorithm signs as OpenSSL does") {
    const KeyMaterial material = seeded_key(16, 512);
    const Bytes expected = oracle::Rsa(material).sign("message");
    const auto check = [&](const std::string& mul, const std::string& exp) {
        INFO("--mul=" << mul << " --exp=" << exp);
        const PrivateKey key = rsa::make_private_key(material, {mul, "auto", exp, true});
        REQUIRE(key.sign("message") == expected);
        REQUIRE(key.public_key().verify("message", expected));
    };
    for (const auto& spec : engine::multipliers()) {
        for (const std::string& variant : variants_of(spec)) check(variant, "auto");
    }
    for (const auto& spec : engine::strategies()) {
        for (const std::string& variant : variants_of(spec)) check("auto", variant);
    }
}

TEST_CASE("a variable-time algorithm touches a private key only when allowed") {
    const KeyMaterial material = seeded_key(3, 512);
    const Options leaky{"auto", "auto", "binary-l2r"};
    require_error(ErrorCode::usage, "not constant time",
                  [&] { rsa::make_private_key(material, leaky); });
    require_error(ErrorCode::usage, "not constant time", [&] { PrivateKey::generate(512, leaky); });
    check_public_operations(material, leaky);

    const PrivateKey key = rsa::make_private_key(material);
    const PrivateKey other =
        rsa::make_private_key(material, {"auto", "auto", "binary-l2r", true, false});
    REQUIRE(other.sign("message") == key.sign("message"));
    REQUIRE((arithmetic_of(key).constant_time && arithmetic_of(key).crt));
    REQUIRE_FALSE((arithmetic_of(other).constant_time || arithmetic_of(other).crt));
}

TEST_CASE("primes may come in either order and in any lengths") {
    Seeded random(4);
    for (const auto& [p_bits, q_bits] : {std::pair<std::size_t, std::size_t>{512, 512},
                                         {513, 512},
                                         {257, 255},
                                         {640, 384},
                                         {700, 61}}) {
        INFO(p_bits << " and " << q_bits << " bits");
        const Nat p = seeded_prime(random, p_bits);
        const Nat q = seeded_prime(random, q_bits);
        check_raw_everywhere(key_from_primes(p, q));
        check_raw_everywhere(key_from_primes(q, p));
    }
    check_raw_everywhere(key_from_primes(3, seeded_prime(random, 512)));

    std::vector<Nat> primes;
    for (const std::size_t bits : {512U, 17U, 64U, 129U, 300U}) {
        primes.insert(primes.begin() + (bits % 2 == 0 ? 0 : 1), seeded_prime(random, bits));
        if (primes.size() < 3) continue;
        check_raw_everywhere(multi_prime_key(primes));
        check_raw_everywhere(multi_prime_key({primes.rbegin(), primes.rend()}));
    }
}

TEST_CASE("primes may fill their limbs or digits exactly") {
    for (const std::size_t bits : {256U, 280U, 305U, 312U, 512U, 520U}) {
        INFO(bits << " bits");
        const Nat top = Nat(1) << bits;
        const Nat all_ones = prime_from(top - 20000);
        check_raw_everywhere(key_from_primes(all_ones, prime_from(all_ones + 2)));
        check_raw_everywhere(key_from_primes(all_ones, prime_from(top)));
    }
}

TEST_CASE("the public exponent may be 3 or as long as the modulus") {
    check_raw_everywhere(seeded_key(5, 768, 3));
    Seeded random(6);
    check_raw_everywhere(seeded_key(7, 768, seeded_prime(random, 760)));
}

TEST_CASE("missing numbers of a private key are recovered") {
    Seeded random(8);
    const Nat many_twos = prime_from(Nat(1) << 300);  // p - 1 has few; the next has 200 or more.
    Nat q = (Nat(3) << 260) + 1;
    while (!oracle::is_prime(q)) q = q + (Nat(1) << 200);
    for (const KeyMaterial& whole :
         {key_from_primes(many_twos, q), key_from_primes(seeded_prime(random, 700), 65539),
          seeded_key(9, 1025, 3), seeded_key(10, 513, seeded_prime(random, 500))}) {
        KeyMaterial partial = whole;
        for (SecretBytes* dropped :
             {&partial.dp, &partial.dq, &partial.qinv, &partial.q, &partial.p}) {
            dropped->clear();
            const KeyMaterial restored = rsa::material_of(rsa::make_private_key(partial));
            for (const auto field : {&KeyMaterial::d, &KeyMaterial::p, &KeyMaterial::q,
                                     &KeyMaterial::dp, &KeyMaterial::dq, &KeyMaterial::qinv}) {
                REQUIRE(number(restored.*field) == number(whole.*field));
            }
        }
    }
}

TEST_CASE("batches of every size agree with OpenSSL, across blinding refreshes") {
    const KeyMaterial material = seeded_key(11, 1024);
    const oracle::Rsa peer(material);
    Seeded random(12);
    std::vector<Bytes> messages;
    std::vector<Bytes> expected;
    for (std::size_t i = 0; i < 140; ++i) {
        messages.push_back(random.bytes(i));
        expected.push_back(peer.sign(messages.back()));
    }
    for (const Options& options : tuned_kernels()) {
        const PrivateKey key = rsa::make_private_key(material, options);
        for (const std::ptrdiff_t count : {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 17, 140}) {
            INFO(options.mul << ", " << count << " messages");
            const std::vector<ByteView> some(messages.begin(), messages.begin() + count);
            std::vector<Bytes> signatures = key.sign_batch(some);
            REQUIRE(signatures == std::vector<Bytes>(expected.begin(), expected.begin() + count));

            std::vector<bool> valid(some.size(), true);
            for (std::size_t i = 1; i < some.size(); i += 3) {
                valid[i] = false;
                if (i % 2 == 0) signatures[i].pop_back();
                signatures[i].back() ^= 1;
            }
            REQUIRE(key.public_key().verify_batch(some, views(signatures)) == valid);
        }
    }
}

TEST_CASE("a damaged key is refused, with the reason") {
    const KeyMaterial sound = seeded_key(13, 512);
    const auto refused = [&](const std::string& phrase, auto damage) {
        KeyMaterial key = sound;
        damage(key);
        require_error(ErrorCode::key, phrase, [&] { rsa::make_private_key(key); });
    };
    refused("modulus is even", [](KeyMaterial& key) { key.n.back() ^= 1; });
    refused("511 bits", [](KeyMaterial& key) { key.n[0] = 0x7f; });
    refused("16385 bits", [](KeyMaterial& key) { key.n = ((Nat(1) << 16384) + 1).to_bytes(); });
    refused("0 bits", [](KeyMaterial& key) { key.n.clear(); });
    for (const Bytes& e : {Bytes{}, Bytes{1}, Bytes{1, 0, 0}, sound.n}) {
        refused("public exponent must be", [&](KeyMaterial& key) { key.e = e; });
    }
    refused("public key", [](KeyMaterial& key) { key.d.clear(); });
    refused("not less than", [](KeyMaterial& key) { key.d.resize(1 << 20, 1); });
    refused("not less than", [](KeyMaterial& key) {
        key.p = {1};
        key.q.assign(key.n.begin(), key.n.end());
    });
    refused("do not multiply", [](KeyMaterial& key) { key.p[9] ^= 4; });
    refused("does not undo", [](KeyMaterial& key) { key.d[9] ^= 4; });
    refused("CRT exponent", [](KeyMaterial& key) { key.dp[9] ^= 4; });
    refused("CRT exponent", [](KeyMaterial& key) { key.dq[9] ^= 4; });
    refused("CRT coefficient", [](KeyMaterial& key) { key.qinv[9] ^= 4; });
    refused("CRT coefficient",
            [](KeyMaterial& key) { key.qinv = secret_bytes(number(key.qinv) + number(key.p)); });
    for (const SecretBytes& d : {SecretBytes{0}, SecretBytes{1}, sound.dp}) {
        refused("does not undo", [&](KeyMaterial& key) {
            key = key_from_numbers(number(key.n), 65537, 0);
            key.d = d;
        });
    }
    refused("share a factor", [](KeyMaterial& key) {
        const Nat p = prime_from(Nat(1) << 256);
        key = key_from_numbers(p * p, 65537, oracle::mod_inverse(65537, p - 1).value(), p, p);
    });
    refused("not a product", [](KeyMaterial& key) {
        const Nat p = prime_from(Nat(1) << 512);
        key = key_from_numbers(p, 65537, oracle::mod_inverse(65537, p - 1).value());
    });
}

TEST_CASE("a key with a composite factor signs nothing") {
    Seeded random(14);
    const Nat p = seeded_prime(random, 300);
    const PrivateKey key = rsa::make_private_key(
        key_from_primes(p, seeded_prime(random, 150) * seeded_prime(random, 151)));
    require_error(ErrorCode::self_check, "nothing was released", [&] { key.sign("message"); });
}

TEST_CASE("a key survives being written and loaded") {
    const PrivateKey key = rsa::make_private_key(seeded_key(15, 1031));
    const Bytes signature = key.sign("message");
    REQUIRE(PrivateKey::load(key.to_pem()).sign("message") == signature);
    REQUIRE(PrivateKey::load(key.to_der()).to_pem() == key.to_pem());
    const PassphraseSource passphrase = [] { return SecretBytes{'p', 'w'}; };
    REQUIRE(PrivateKey::load(key.to_pem("pw"), passphrase).to_der() == key.to_der());
    require_error(ErrorCode::key, "passphrase", [&] { PrivateKey::load(key.to_der("pw")); });
    REQUIRE(PublicKey::load(key.public_key().to_pem()).verify("message", signature));
    REQUIRE(PublicKey::load(key.to_pem()).to_der() == key.public_key().to_der());
    REQUIRE(PublicKey::load(key.public_key().to_der()).bits() == 1031);
}

TEST_CASE("the largest keys sign as OpenSSL does") {
    SKIP_WITHOUT_SHARED_DATA();
    for (const char* name : {"rsa8192.pem", "rsa16384.pem"}) {
        const PrivateKey key =
            PrivateKey::load(read_shared(std::string("vectors/keys/boringssl/") + name));
        const Bytes expected = oracle::Rsa(rsa::material_of(key)).sign("message");
        REQUIRE(key.sign("message") == expected);
        REQUIRE(key.sign_batch({"a", "message"})[1] == expected);
        REQUIRE(key.public_key().verify("message", expected));
    }
}

}  // namespace rsakit::test
