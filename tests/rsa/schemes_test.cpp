// Paddings: against OpenSSL, malformed, restricted by the key, and diagnosed.
#include <algorithm>
#include <functional>

#include <rsakit/inspect.hpp>

#include "ossl/hash.hpp"
#include "rsa/key/keys.hpp"
#include "rsa/padding/mgf1.hpp"
#include "support/catch.hpp"
#include "support/raw_rsa.hpp"
#include "support/rsa_oracle.hpp"

namespace rsakit::test {
namespace {

struct Keys {
    explicit Keys(std::size_t bits, const Nat& e = 65537)
        : material(seeded_key(bits, bits, e)),
          peer(material),
          key(rsa::make_private_key(material)),
          pub(key.public_key()) {}

    Bytes raw_private(const Bytes& block) const {
        return plain_bytes(test::raw_private(key, {block})[0]);
    }
    Bytes raw_public(const Bytes& block) const { return test::raw_public(pub, {block})[0]; }

    rsa::KeyMaterial material;
    oracle::Rsa peer;
    PrivateKey key;
    PublicKey pub;
};

Verdict judge(const PublicKey& key, ByteView message, ByteView signature,
              const SignaturePolicy& policy = {}) {
    const InspectedSignature inspected = inspect(key, {signature}, policy)[0];
    std::vector<Bytes> digests;
    for (const Hash hash : inspected.hashes()) {
        digests.push_back(plain_bytes(ossl::hash(hash, message)));
    }
    return inspected.judge(digests);
}

/// Neither way of verifying accepts the signature of this block.
void require_rejected(const Keys& keys, const Bytes& block, const SignatureScheme& scheme) {
    const Bytes signature = keys.raw_private(block);
    REQUIRE_FALSE(keys.pub.verify("message", signature, scheme));
    REQUIRE(judge(keys.pub, "message", signature).outcome != Outcome::valid);
}

Bytes joined(std::initializer_list<Bytes> parts) {
    Bytes whole;
    for (const Bytes& part : parts) whole.insert(whole.end(), part.begin(), part.end());
    return whole;
}

/// The bytes of `block` from `first`, `count` of them.
rsa::ByteSpan part(Bytes& block, std::size_t first, std::size_t count) {
    return rsa::ByteSpan(block).subspan(first, count);
}

}  // namespace

TEST_CASE("signatures cross with OpenSSL for every hash and every spare bit") {
    for (std::size_t bits = 1096; bits < 1105; ++bits) {
        const Keys keys(bits);
        const Hash hash = ossl::all_hashes[bits % ossl::all_hashes.size()];
        INFO(bits << " bits, " << hash_name(hash));
        REQUIRE(keys.key.sign("message", Pkcs1v15{hash}) ==
                keys.peer.sign("message", Pkcs1v15{hash}));
        REQUIRE(keys.key.sign_digest(ossl::hash(hash, ""), Pkcs1v15{hash}) ==
                keys.peer.sign("", Pkcs1v15{hash}));

        const std::size_t longest = (bits + 6) / 8 - digest_size(hash) - 2;
        for (const Pss& pss : {Pss{hash}, Pss{hash, Hash::sha1, 0}, Pss{hash, hash, longest}}) {
            REQUIRE(keys.peer.verify("message", keys.key.sign("message", pss), pss));
            const Bytes signature = keys.peer.sign("message", pss);
            REQUIRE(keys.pub.verify("message", signature, pss));
            REQUIRE(keys.pub.verify_digest(ossl::hash(hash, "message"), signature,
                                           Pss{hash, pss.mgf1_hash}));
            REQUIRE_FALSE(keys.pub.verify("message", signature, Pss{hash, pss.mgf1_hash, 1}));
            REQUIRE_FALSE(keys.pub.verify("massage", signature, pss));
        }
        for (const std::size_t salt : {longest + 1, SIZE_MAX}) {
            require_error(ErrorCode::usage, "at most " + std::to_string(longest), [&] {
                keys.key.sign("message", Pss{hash, hash, salt});
            });
        }
        const std::vector<Bytes> twice = keys.key.sign_batch({"same", "same"}, Pss{hash});
        REQUIRE(twice[0] != twice[1]);
    }
}

TEST_CASE("ciphertexts cross with OpenSSL at the shortest and longest messages") {
    Seeded random(1);
    const Keys keys(1097);
    for (const EncryptionScheme& scheme :
         std::vector<EncryptionScheme>{Oaep{}, Oaep{Hash::sha256, Hash::sha1},
                                       Oaep{Hash::sha512, {}, {1, 2, 3}}, Pkcs1v15Encryption{}}) {
        const std::size_t room = keys.pub.max_message_size(scheme);
        for (const Bytes& message : {Bytes{}, Bytes{0}, Bytes{0, 1, 0}, random.bytes(room)}) {
            REQUIRE(keys.peer.decrypt(keys.pub.encrypt(message, scheme), scheme) == message);
            const Bytes ciphertext = keys.peer.encrypt(message, scheme);
            REQUIRE(plain_bytes(keys.key.decrypt(ciphertext, scheme).value()) == message);
            REQUIRE(keys.pub.encrypt(message, scheme) != keys.pub.encrypt(message, scheme));
        }
        REQUIRE_THROWS(keys.peer.encrypt(random.bytes(room + 1), scheme));
        require_error(ErrorCode::usage, "at most " + std::to_string(room),
                      [&] { keys.pub.encrypt(random.bytes(room + 1), scheme); });

        const Bytes good = keys.pub.encrypt("good", scheme);
        const auto results = keys.key.decrypt_batch(
            {keys.material.n, good, ByteView(good).subview(1), joined({{0}, good}), {}, good},
            scheme);
        for (std::size_t i = 0; i < results.size(); ++i) {
            REQUIRE(results[i].has_value() == (i == 1 || i == 5));
        }
        REQUIRE(ByteView(*results[5]).text() == "good");
    }
}

TEST_CASE("misuse of a scheme is named") {
    const Keys keys(512);
    const auto refused = [](const std::string& phrase, const std::function<void()>& action) {
        require_error(ErrorCode::usage, phrase, action);
    };
    const Bytes block(64, 1);
    refused("too small", [&] { keys.key.sign("", Pkcs1v15{Hash::sha384}); });
    refused("too small", [&] { keys.key.sign("", Pss{Hash::sha512}); });
    refused("too small", [&] { keys.pub.encrypt(""); });
    refused("too small", [&] { keys.key.decrypt(block); });
    refused("32 bytes, not 5", [&] { keys.key.sign_digest("short"); });
    refused("32 bytes, not 5", [&] { (void)keys.pub.verify_digest("short", ""); });
    refused("one signature for each", [&] { (void)keys.pub.verify_batch({"a"}, {}); });
    refused("exactly 64 bytes", [&] { keys.pub.encrypt("short", Raw{}); });
    refused("less than", [&] { keys.pub.encrypt(keys.material.n, Raw{}); });
    refused("less than", [&] { test::raw_private(keys.key, {keys.material.n}); });
    REQUIRE_FALSE(keys.pub.verify("", block, Pkcs1v15{Hash::sha512}));
    REQUIRE_FALSE(keys.pub.verify("", block, Pss{Hash::sha512}));
    REQUIRE(judge(keys.pub, "", block).outcome == Outcome::foreign);
}

TEST_CASE("malformed PKCS#1 v1.5 signatures are rejected") {
    const Keys keys(1025, 3);
    const Bytes signature = keys.key.sign("message");
    const Bytes good = keys.raw_public(signature);
    const Bytes digest = plain_bytes(ossl::hash(Hash::sha256, "message"));
    const Bytes oid = joined({{6, 9}, plain_bytes(ossl::hash_oid(Hash::sha256))});
    const Bytes info = joined({{0x30, 0x31, 0x30, 0x0d}, oid, {5, 0, 4, 32}, digest});
    const auto padded = [&](const Bytes& tail) {
        return joined({{0, 1}, Bytes(good.size() - 3 - tail.size(), 0xff), {0}, tail});
    };
    REQUIRE(padded(info) == good);

    for (const Bytes& tail : {
             joined({info, {0}}),                                          // A trailing byte.
             joined({info, Bytes(good.size() - 11 - info.size(), 0x5a)}),  // Eight bytes of FF.
             joined({info, Bytes(good.size() - 3 - info.size(), 0x5a)}),   // None.
             joined({{0}, info}),                                          // Two separators.
             joined({{0x30, 0x2f, 0x30, 0x0b}, oid, {4, 32}, digest}),     // No NULL.
             joined(
                 {{0x30, 0x81, 0x31, 0x30, 0x0d}, oid, {5, 0, 4, 32}, digest}),  // A long length.
             joined({{0x30, 0x33, 0x30, 0x0f}, oid, {5, 2, 7, 7, 4, 32}, digest}),    // Parameters.
             joined({{0x30, 0x80, 0x30, 0x0d}, oid, {5, 0, 4, 32}, digest, {0, 0}}),  // No length.
             digest,
         }) {
        require_rejected(keys, padded(tail), Pkcs1v15{});
    }
    for (std::size_t i = 1; i < good.size(); ++i) {
        Bytes changed = good;
        changed[i] ^= static_cast<std::uint8_t>(1 << (i % 8));
        require_rejected(keys, changed, Pkcs1v15{});
    }
    const Nat beyond = Nat::from_bytes(signature) + Nat::from_bytes(keys.material.n);
    for (const Bytes& wrong : {beyond.to_bytes(good.size()), joined({{0}, signature}),
                               joined({signature, {0}}), Bytes(good.size()), Bytes{}}) {
        REQUIRE_FALSE(keys.pub.verify("message", wrong));
        REQUIRE_FALSE(keys.pub.verify_batch({"message"}, {wrong})[0]);
        REQUIRE(judge(keys.pub, "message", wrong).outcome != Outcome::valid);
    }
}

TEST_CASE("malformed PSS signatures are rejected") {
    for (const std::size_t bits : {1023U, 1024U, 1025U}) {
        const Keys keys(bits);
        const Nat n = Nat::from_bytes(keys.material.n);
        const Bytes good = keys.raw_public(keys.key.sign("message", Pss{}));
        // The mask is an XOR, so this changes the zeros, the marker, the salt, H and the trailer.
        for (std::size_t i = good.size() - 128; i < good.size(); ++i) {
            Bytes changed = good;
            changed[i] ^= 1;
            require_rejected(keys, changed, Pss{});
        }
        Bytes no_marker = good;
        std::fill(no_marker.begin(), no_marker.end() - 33, std::uint8_t{0});
        rsa::apply_mask(part(no_marker, good.size() - 128, 95), Hash::sha256,
                        ByteView(good).subview(good.size() - 33, 32));
        no_marker[0] &= 0x3f;
        require_rejected(keys, no_marker, Pss{});

        // The bit above the encoding must be clear. Try salts until the block stays below n.
        Nat raised = n;
        while (raised >= n) {
            raised = Nat::from_bytes(keys.raw_public(keys.key.sign("message", Pss{}))) +
                     (Nat(1) << (bits - 1));
        }
        require_rejected(keys, raised.to_bytes(good.size()), Pss{});
    }
}

TEST_CASE("malformed OAEP blocks are rejected") {
    const Keys keys(1024);
    const Bytes label_hash = plain_bytes(ossl::hash(Hash::sha256, ""));
    const auto decrypts = [&](std::uint8_t first, const Bytes& hash, const Bytes& tail) {
        Bytes block = joined({{first}, Bytes(32, 7), hash, Bytes(63 - tail.size()), tail});
        rsa::apply_mask(part(block, 33, 95), Hash::sha256, rsa::view_of(part(block, 1, 32)));
        rsa::apply_mask(part(block, 1, 32), Hash::sha256, rsa::view_of(part(block, 33, 95)));
        return keys.key.decrypt(keys.raw_public(block)).has_value();
    };
    REQUIRE(decrypts(0, label_hash, {1, 42}));
    REQUIRE(decrypts(0, label_hash, {1}));
    REQUIRE_FALSE(decrypts(1, label_hash, {1, 42}));
    REQUIRE_FALSE(decrypts(0, label_hash, {}));
    REQUIRE_FALSE(decrypts(0, label_hash, {2, 1, 42}));
    REQUIRE_FALSE(decrypts(0, label_hash, {0x81, 42}));
    for (const std::size_t i : {0U, 31U}) {
        Bytes other = label_hash;
        other[i] ^= 0x80;
        REQUIRE_FALSE(decrypts(0, other, {1, 42}));
    }
}

TEST_CASE("bad PKCS#1 v1.5 padding decrypts to a repeatable made-up message") {
    const Keys keys(1024);
    const auto gives_tail = [&](const Bytes& head, const Bytes& tail) {
        const Bytes ciphertext = keys.raw_public(joined({head, tail}));
        const SecretBytes message = keys.key.decrypt(ciphertext, Pkcs1v15Encryption{}).value();
        REQUIRE(keys.key.decrypt(ciphertext, Pkcs1v15Encryption{}) == message);
        REQUIRE(message.size() <= 117);
        return plain_bytes(message) == tail;
    };
    REQUIRE(gives_tail(joined({{0, 2}, Bytes(8, 9), {0}}), Bytes(117, 5)));
    REQUIRE_FALSE(gives_tail(joined({{0, 2}, Bytes(7, 9), {0}}), Bytes(118, 5)));
    REQUIRE_FALSE(gives_tail(joined({{0, 1}, Bytes(8, 9), {0}}), Bytes(117, 5)));
    REQUIRE_FALSE(gives_tail(joined({{1, 2}, Bytes(8, 9), {0}}), Bytes(117, 5)));
    REQUIRE_FALSE(gives_tail(joined({{0, 2}, Bytes(126, 9)}), {}));
}

TEST_CASE("an RSA-PSS key does only what it allows") {
    const Keys plain(1024);
    rsa::KeyMaterial material = plain.material;
    material.pss_only = true;
    const PrivateKey open = rsa::make_private_key(material);
    require_error(ErrorCode::key, "only for PSS", [&] { open.sign("message"); });
    require_error(ErrorCode::key, "only for PSS", [&] { open.public_key().encrypt("secret"); });
    require_error(ErrorCode::key, "only for PSS", [&] { open.decrypt(Bytes(128), Raw{}); });
    REQUIRE(plain.peer.verify("message", open.sign("message", Pss{}), Pss{}));
    REQUIRE(judge(open.public_key(), "message", plain.key.sign("message")).outcome ==
            Outcome::forbidden_by_key);

    material.pss_limits = rsa::PssLimits{Hash::sha384, Hash::sha1, 40};
    const PrivateKey key = PrivateKey::load(rsa::make_private_key(material).to_pem());
    const PublicKey pub = PublicKey::load(key.public_key().to_pem());
    const Bytes signature = key.sign("message", Pss{Hash::sha384});
    REQUIRE(plain.peer.verify("message", signature, Pss{Hash::sha384, Hash::sha1, 40}));
    REQUIRE(pub.verify("message", signature, pub.describe().pss_limits.value()));
    REQUIRE(judge(pub, "message", signature).outcome == Outcome::valid);
    REQUIRE(
        pub.verify("message", key.sign("message", Pss{Hash::sha384, {}, 41}), Pss{Hash::sha384}));
    for (const Pss& pss : {Pss{Hash::sha256, Hash::sha1, 40}, Pss{Hash::sha384, Hash::sha384, 40},
                           Pss{Hash::sha384, Hash::sha1, 39}}) {
        require_error(ErrorCode::key, "at least 40 bytes", [&] { key.sign("message", pss); });
        const Bytes forbidden = plain.key.sign("message", pss);
        REQUIRE_FALSE(pub.verify("message", forbidden, Pss{Hash::sha384}));
        REQUIRE(judge(pub, "message", forbidden).outcome == Outcome::forbidden_by_key);
    }
}

TEST_CASE("inspection finds the scheme, hash and salt that a signature uses") {
    const Keys keys(1282);  // PSS has a single bit in its first byte.
    for (const Hash hash : ossl::all_hashes) {
        INFO(hash_name(hash));
        const bool usual = hash == Hash::sha256 || hash == Hash::sha384 || hash == Hash::sha512;
        const std::size_t longest = 159 - digest_size(hash);
        for (const SignatureScheme& scheme :
             std::vector<SignatureScheme>{Pkcs1v15{hash}, Pss{hash, hash, 0}, Pss{hash, hash, 20},
                                          Pss{hash, hash, longest}}) {
            const Bytes signature = keys.peer.sign("message", scheme);
            const Verdict verdict = judge(keys.pub, "message", signature);
            REQUIRE(verdict.outcome == (usual ? Outcome::valid : Outcome::outside_policy));
            REQUIRE(verdict.scheme->index() == scheme.index());
            REQUIRE(std::visit([](const auto& used) { return used.hash; }, *verdict.scheme) ==
                    hash);
            const Pss* pss = std::get_if<Pss>(&scheme);
            if (pss != nullptr)
                REQUIRE(std::get<Pss>(*verdict.scheme).salt_length == pss->salt_length);
            if (pss == nullptr || pss->salt_length != longest) {
                REQUIRE(inspect(keys.pub, {signature})[0].hashes() == std::vector<Hash>{hash});
            }
            REQUIRE(judge(keys.pub, "message", signature, {true, true, {hash}}).outcome ==
                    Outcome::valid);
            REQUIRE(judge(keys.pub, "massage", signature).outcome == Outcome::changed_message);
        }
    }
}

TEST_CASE("inspection says why a signature fails") {
    const Keys keys(1024);
    const auto outcome = [&](ByteView signature, const SignaturePolicy& policy = {}) {
        return judge(keys.pub, "message", signature, policy).outcome;
    };
    const Bytes pkcs1 = keys.key.sign("message");
    const Bytes pss = keys.key.sign("message", Pss{});
    const Bytes mixed = keys.key.sign("message", Pss{Hash::sha256, Hash::sha1});
    REQUIRE(outcome(pkcs1, {false, true}) == Outcome::outside_policy);
    REQUIRE(outcome(pss, {true, false}) == Outcome::outside_policy);
    REQUIRE(outcome(pss, {true, true, {Hash::sha512}}) == Outcome::outside_policy);
    REQUIRE(outcome(pss, {true, true, {Hash::sha256}, {}, 20}) == Outcome::outside_policy);
    REQUIRE(outcome(pss, {true, true, {Hash::sha256}, {}, 32}) == Outcome::valid);
    REQUIRE(outcome(pss, {true, true, {Hash::sha256}, Hash::sha1}) == Outcome::outside_policy);
    REQUIRE(outcome(mixed) == Outcome::outside_policy);
    REQUIRE(outcome(mixed, {true, true, {Hash::sha256}, Hash::sha1}) == Outcome::valid);

    Bytes damaged = pkcs1;
    damaged[50] ^= 1;
    REQUIRE(outcome(damaged) == Outcome::foreign);
    REQUIRE(outcome(oracle::Rsa(seeded_key(1, 1024)).sign("message")) == Outcome::foreign);
    REQUIRE(outcome(ByteView(pkcs1).subview(2)) == Outcome::wrong_length);
    REQUIRE(outcome(joined({pkcs1, {'\n'}})) == Outcome::wrong_length);
    const Verdict cut = judge(keys.pub, "message", ByteView(pkcs1).subview(0, 127));
    REQUIRE((cut.outcome == Outcome::one_byte_short && !cut.scheme));

    std::string message;
    while (keys.key.sign(message)[0] != 0) message += 'x';
    const Bytes signature = keys.key.sign(message);
    const Verdict trimmed = judge(keys.pub, message, ByteView(signature).subview(1));
    REQUIRE((trimmed.outcome == Outcome::one_byte_short && trimmed.scheme));
    REQUIRE_FALSE(keys.pub.verify(message, ByteView(signature).subview(1)));
}

}  // namespace rsakit::test
