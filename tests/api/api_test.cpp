// What the public headers offer besides the RSA operations, used through them alone.
#include <rsakit/rsakit.hpp>

#include "support/catch.hpp"

namespace rsakit::test {
namespace {

const PrivateKey& some_key() {
    static const PrivateKey key = PrivateKey::generate(1024);
    return key;
}

std::string text_of(ByteView bytes) {
    return std::string(bytes.text());
}

}  // namespace

TEST_CASE("a key is rebuilt from its numbers, whichever optional ones are left out") {
    const KeyNumbers all = some_key().to_numbers();
    REQUIRE(PrivateKey::from_numbers(all).to_der() == some_key().to_der());
    REQUIRE(PrivateKey::from_numbers({all.n, all.e, all.d, all.p, all.q}).to_der() ==
            some_key().to_der());
    REQUIRE(PrivateKey::from_numbers({all.n, all.e, all.d}).sign("x") == some_key().sign("x"));

    KeyNumbers padded = all;
    padded.n.insert(padded.n.begin(), 9, 0);
    padded.p.insert(padded.p.begin(), 9, 0);
    REQUIRE(PrivateKey::from_numbers(padded).to_der() == some_key().to_der());
    REQUIRE(PublicKey::from_numbers(padded).to_der() == some_key().public_key().to_der());
    REQUIRE(PublicKey::from_numbers(all).to_numbers().d.empty());

    padded.dq.back() ^= 2;
    require_error(ErrorCode::key, "CRT exponent", [&] { PrivateKey::from_numbers(padded); });
    require_error(ErrorCode::key, "public key", [&] { PrivateKey::from_numbers({all.n, all.e}); });
    require_error(ErrorCode::key, "0 bits", [&] { PublicKey::from_numbers({}); });
}

TEST_CASE("every export loads again, with its name where the format has one") {
    const PublicKey pub = some_key().public_key();
    for (const KeyFormat format :
         {KeyFormat::pkcs8, KeyFormat::pkcs1, KeyFormat::ssh, KeyFormat::jwk}) {
        const ExportOptions options = {format, false, {}, "signing-1"};
        const StoredKey whole = KeySet::load(some_key().export_as(options), KeyPart::either).only();
        const StoredKey half = KeySet::load(pub.export_as(options), KeyPart::either).only();
        REQUIRE(whole.private_key.value().sign("x") == some_key().sign("x"));
        REQUIRE_FALSE(half.private_key);
        REQUIRE(half.public_key.fingerprint() == pub.fingerprint());
        const bool named = format == KeyFormat::ssh || format == KeyFormat::jwk;
        REQUIRE(whole.name == (named ? "signing-1" : ""));
        REQUIRE(half.name == whole.name);
    }
    require_error(ErrorCode::usage, "public_key()",
                  [] { some_key().export_as({KeyFormat::spki}); });
    require_error(ErrorCode::usage, "cannot be encrypted", [&] {
        pub.export_as({KeyFormat::spki, false, "x"});
    });

    Hasher hasher;
    hasher.update(pub.to_der());
    REQUIRE(pub.fingerprint() == "SHA256:" + encode(hasher.finish(), TextCode::hex));
}

TEST_CASE("a file gives all its keys") {
    const PublicKey first = some_key().public_key();
    const PublicKey second = PrivateKey::generate(1024).public_key();
    const std::string file = first.to_pem() + text_of(second.export_as({KeyFormat::pkcs1}));
    const KeySet set = KeySet::load(file, KeyPart::public_key);
    REQUIRE(set.keys.size() == 2);
    REQUIRE(set.keys[0].public_key.to_der() == first.to_der());
    REQUIRE(set.keys[1].public_key.to_der() == second.to_der());
    require_error(ErrorCode::key, second.fingerprint(Fingerprint::ssh), [&] { set.only(); });
}

TEST_CASE("a hasher takes a message in pieces, and a batch of digests verifies") {
    Hasher hasher;
    for (const char* piece : {"a", "", "bc"}) hasher.update(piece);
    const Bytes digest = hasher.finish();
    REQUIRE(encode(digest, TextCode::hex) ==  // FIPS 180-4's example.
            "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
    require_error(ErrorCode::usage, "finished", [&] { hasher.update("more"); });

    const PublicKey pub = some_key().public_key();
    const Bytes good = some_key().sign("abc");
    const Bytes other = some_key().sign("abd");
    REQUIRE(pub.verify_digest_batch({digest, digest, digest, digest}, {good, other, "", good}) ==
            std::vector<bool>{true, false, false, true});
    require_error(ErrorCode::usage, "32 bytes",
                  [&] { (void)pub.verify_digest_batch({"abc"}, {""}); });
    require_error(ErrorCode::usage, "one signature",
                  [&] { (void)pub.verify_digest_batch({digest}, {}); });
}

// NOLINTBEGIN(bugprone-use-after-move)
TEST_CASE("a key that was moved from throws") {
    PrivateKey key = some_key();
    PublicKey pub = key.public_key();
    const PrivateKey kept = std::move(key);
    const PublicKey kept_public = std::move(pub);
    REQUIRE((key.bits() == 0 && pub.bits() == 0 && kept.bits() == kept_public.bits()));

    const Bytes digest(32);
    const std::function<void()> uses[] = {[&] { key.public_key(); },
                                          [&] { key.to_numbers(); },
                                          [&] { key.to_pem(); },
                                          [&] { key.sign("x"); },
                                          [&] { key.sign_digest(digest); },
                                          [&] { key.sign_batch({}); },
                                          [&] { key.sign_digest_batch({}); },
                                          [&] { key.decrypt("x"); },
                                          [&] { arithmetic_of(key); },
                                          [&] { estimate_seconds(key); },
                                          [&] { pub.describe(); },
                                          [&] { pub.fingerprint(); },
                                          [&] { pub.to_numbers(); },
                                          [&] { pub.to_der(); },
                                          [&] { pub.encrypt("x"); },
                                          [&] { pub.max_message_size(); },
                                          [&] { (void)pub.verify("x", "y"); },
                                          [&] { (void)pub.verify_digest(digest, "y"); },
                                          [&] { (void)pub.verify_batch({}, {}); },
                                          [&] { (void)pub.verify_digest_batch({}, {}); },
                                          [&] { inspect(pub, {}); },
                                          [&] { (void)open_signature(pub, digest, "y"); },
                                          [&] { age::encrypt({pub}, {}, {}); }};
    for (const auto& use : uses) require_error(ErrorCode::usage, "moved from", use);
}
// NOLINTEND(bugprone-use-after-move)

TEST_CASE("numbers and bytes are read and written as text") {
    REQUIRE(parse_number("2^16+1", 17) == Bytes{1, 0, 1});
    REQUIRE(to_decimal(Bytes{0, 1, 0, 1}) == "65537");
    require_error(ErrorCode::usage, "the number '2^17' is over", [] { parse_number("2^17", 17); });

    const SecretBytes data = {0xfb, 0xff};
    for (const auto& [code, text] : {std::pair{TextCode::hex, "fbff"},
                                     {TextCode::base64, "+/8="},
                                     {TextCode::base64url, "-_8"}}) {
        REQUIRE(encode(data, code) == text);
        REQUIRE(decode(text, code) == data);
        REQUIRE_FALSE(decode("?", code));
    }
}

TEST_CASE("inspect heeds the restrictions of a set that was only loaded") {
    const PrivateKey& key = some_key();
    const auto outcome = [&](const KeyUses& uses, const SignatureScheme& scheme,
                             const SignaturePolicy& policy) {
        ExportOptions form = {KeyFormat::jwk};
        form.uses = uses;
        const KeySet set = KeySet::load(key.public_key().export_as(form), KeyPart::public_key);
        const InspectedSignature inspected = inspect(set, {key.sign("m", scheme)}, policy).front();
        std::vector<Bytes> digests;
        for (const Hash hash : inspected.hashes()) {
            Hasher hasher(hash);
            hasher.update("m");
            digests.push_back(hasher.finish());
        }
        return inspected.judge(digests).outcome;
    };
    CHECK(outcome({"RS256", "sig"}, Pkcs1v15{}, {}) == Outcome::valid);
    CHECK(outcome({"", "enc"}, Pkcs1v15{}, {}) != Outcome::valid);
    CHECK(outcome({"RS256"}, Pss{}, {}) == Outcome::outside_policy);
    CHECK(outcome({"RS256"}, Pkcs1v15{Hash::sha512}, {}) == Outcome::outside_policy);
    CHECK(outcome({"RS256"}, Pss{Hash::sha384}, {false, true, {Hash::sha384}}) == Outcome::valid);
}

}  // namespace rsakit::test
