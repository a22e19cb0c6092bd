// Files with several keys, through the public interface.
#include <rsakit/key_set.hpp>
#include <rsakit/text.hpp>

#include "samples.hpp"
#include "support/catch.hpp"
#include "support/text.hpp"

using namespace rsakit;
using namespace rsakit::test;

namespace {

using Names = std::vector<std::string>;

const PrivateKey& key(std::size_t index) {
    static const std::vector<PrivateKey> keys = {
        PrivateKey::generate(512), PrivateKey::generate(512), PrivateKey::generate(768)};
    return keys.at(index);
}

std::string public_text(std::size_t index, KeyFormat format, const std::string& name = {}) {
    return text_of(key(index).public_key().export_as({format, false, {}, name}));
}

std::string ssh_line(std::size_t index, const std::string& comment) {
    return public_text(index, KeyFormat::ssh, comment);
}

std::string jwk(std::size_t index, const std::string& members) {
    return "{" + members + "," + public_text(index, KeyFormat::jwk).substr(1);
}

KeySet load(const std::string& contents, KeyPart part = KeyPart::either) {
    Options options;
    options.insecure = true;
    return KeySet::load(contents, part, {}, options);
}

Names names(const KeySet& set) {
    Names all;
    for (const StoredKey& member : set.keys) all.push_back(member.name);
    return all;
}

const std::string ed25519_line =
    "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8g laptop\n";

}  // namespace

TEST_CASE("a member is picked by its name or a fingerprint") {
    KeySet set = load(ssh_line(0, "old") + ed25519_line);
    REQUIRE(set.only().name == "old");
    REQUIRE(set.left_out ==
            Names{"line 2: 'laptop' (OpenSSH public key): this is an Ed25519 key, not an RSA key"});
    set.add(load(jwk(1, R"("kid":"new")")));
    require_error(ErrorCode::key, "2 different keys; pick one by its name", [&] { set.only(); });
    REQUIRE(names(set.named("new")) == Names{"new"});
    for (const Fingerprint kind : {Fingerprint::spki, Fingerprint::ssh, Fingerprint::jwk}) {
        const std::string fingerprint = key(0).public_key().fingerprint(kind);
        KeySet with_impostor = set;
        with_impostor.add(load(ssh_line(2, fingerprint)));
        REQUIRE(names(with_impostor.named(fingerprint)) == Names{"old"});
    }
    require_error(ErrorCode::key, "1) 'old', 512-bit", [&] { set.named("nwe"); });
    require_error(ErrorCode::key, "is an Ed25519 key", [&] { set.named("laptop"); });
    require_error(ErrorCode::key, "no key has",
                  [&] { load(public_text(0, KeyFormat::spki)).named(""); });
}

TEST_CASE("a damaged key may be the one that was meant") {
    for (const std::string& bad : {std::string(R"({"kty":"RSA","kid":"bad","n":"AQID","e":"Aw"})"),
                                   ssh_line(1, "bad").erase(60, 8)}) {
        const KeySet set = load(ssh_line(0, "good") + bad);
        REQUIRE(names(set) == Names{"good"});
        require_error(ErrorCode::key, "2) line 2: 'bad' (", [&] { set.only(); });
        REQUIRE(set.named("good").only().name == "good");
    }
}

TEST_CASE("one key keeps each of its names and restrictions, and gains no unrestricted twin") {
    const std::string members = jwk(0, R"("kid":"a","use":"sig","alg":"PS256")") +
                                jwk(0, R"("kid":"b","key_ops":["encrypt","wrapKey"])") +
                                jwk(0, R"("kid":"b","key_ops":[])");
    const KeySet set = load(members + members + text_of(key(0).to_pem()));
    REQUIRE(names(set) == Names{"a", "b", "b"});
    REQUIRE(set.only().private_key);
    for (const KeySet& same : {set, load(text_of(load(members).to_jwks()))}) {
        REQUIRE(same.keys.size() == 3);
        REQUIRE(same.keys[0].use == "sig");
        REQUIRE(same.keys[0].alg == "PS256");
        REQUIRE_FALSE(same.keys[0].key_ops);
        REQUIRE(same.keys[1].key_ops == Names{"encrypt", "wrapKey"});
        REQUIRE(same.keys[2].key_ops == Names{});
    }
}

TEST_CASE("a JWK set is public, and names a key by its thumbprint unless it has a kid") {
    KeySet set = load(text_of(key(0).export_as({KeyFormat::ssh, false, {}, "me@home"})));
    set.add(load(text_of(key(1).export_as({KeyFormat::jwk, false, {}, "kept"}))));
    set.add(load(public_text(0, KeyFormat::spki)));
    const KeySet again = load(text_of(set.to_jwks()));
    REQUIRE(names(again) == Names{key(0).public_key().fingerprint(Fingerprint::jwk), "kept"});
    for (const StoredKey& member : again.keys) REQUIRE_FALSE(member.private_key);
}

TEST_CASE("a key that is commented out or revoked is no member") {
    const std::string old = ssh_line(0, "old");
    const std::string live = ssh_line(1, "live");
    for (const std::string& disabled :
         {"#" + old, "  # " + old, "## was: " + old, "# no-pty,command=\"a\\nb\" " + old,
          "# " + replace_all(old, "ssh-rsa ", "ssh-rsa\n"), "@revoked * " + old,
          ("@revoked *.example.org " + old).append("host " + old),
          public_text(0, KeyFormat::spki) + "@revoked * " + old}) {
        INFO(disabled);
        const bool revoked = disabled.find("@revoked") != std::string::npos;
        require_error(ErrorCode::key, revoked ? "@revoked" : "commented out",
                      [&] { load(disabled); });
        for (const std::string& file : {disabled + live, live + disabled}) {
            for (const std::string& saved : {file, through_powershell(file)}) {
                REQUIRE(load(saved).only().name == "live");
                REQUIRE(load(saved).left_out.empty() == !revoked);
            }
        }
    }
    REQUIRE(load("#" + old + old).only().name == "old");
    REQUIRE(load("command=\"echo # hi\" " + old).only().name == "old");
    REQUIRE(load(replace_all(live, "\n", " # was ") + old).keys.size() == 1);
    REQUIRE(names(load("[\"" + replace_all("# " + old + live, "\n", "\\n") + "\"]")) ==
            Names{"live"});

    // Other keys in comments, and authorities, can be taken out of a file with no other.
    const std::string pem = public_text(0, KeyFormat::spki);
    for (const std::string& aside :
         {"# " + replace_all(pem, "\n", "\n# ") + "\n",
          "#KEY=\"" + replace_all(pem, "\n", "\\n") + "\"\n", "@cert-authority * " + old,
          "cert-authority " + old, "// " + old}) {
        INFO(aside);
        const KeySet alone = KeySet::read(aside, KeyPart::either, "");
        REQUIRE(alone.keys.empty());
        REQUIRE(alone.members_for(Operation::extract).only().public_key.to_pem() == pem);
        REQUIRE(load(aside + live).only().name == "live");
    }
}

TEST_CASE("a key's numbers are written in decimal and read back") {
    const std::string text = text_of(key(2).export_as({KeyFormat::numbers}));
    const KeyNumbers numbers = key(2).to_numbers();
    const std::string start = "n = " + to_decimal(numbers.n) + "\ne = 65537\n";
    REQUIRE(public_text(2, KeyFormat::numbers) == start);
    REQUIRE(text == start + "d = " + to_decimal(numbers.d) + "\np = " + to_decimal(numbers.p) +
                        "\nq = " + to_decimal(numbers.q) + "\n");
    const auto hex = [](ByteView number) { return "0x" + encode(number, TextCode::hex); };
    for (const std::string& saved :
         {text, through_powershell(text),
          wrapped(text.substr(0, text.find('\n')), 70) + text.substr(text.find('\n')),
          "d=" + hex(numbers.d) + "\nn = " + hex(numbers.n) + "\ne=0x10001"}) {
        INFO(saved);
        REQUIRE(PrivateKey::load(saved).sign("x") == key(2).sign("x"));
    }
    REQUIRE(load(text + public_text(0, KeyFormat::numbers) + ssh_line(1, "")).keys.size() == 3);
}

TEST_CASE("ten thousand keys load, and a file past the limit is refused") {
    Seeded seeded(1);
    std::string lines;
    std::string jwks;
    for (int i = 0; i < 10'000; ++i) {
        Sample member;
        member.n = seeded.number(512).to_bytes();
        member.n.back() |= 1;
        member.e = {3};
        member.comment = "key " + std::to_string(i);
        lines += written(member, {KeyFormat::ssh});
        jwks += (i == 0 ? R"({"keys":[)" : ",") + written(member, {KeyFormat::jwk});
    }
    for (const std::string& file : {lines, replace_all(jwks + "]}", "\n", "")}) {
        const KeySet set = load(file);
        REQUIRE(set.keys.size() == 10'000);
        REQUIRE(set.keys.back().name == "key 9999");
    }
    require_error(ErrorCode::key, "limit of 50000",
                  [] { load(repeated(ed25519_line, max_keys_in_file + 1)); });
}
