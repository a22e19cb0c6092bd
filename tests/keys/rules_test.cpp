// What each entry of a file is, and which of them count for an operation.
#include <map>

#include <rsakit/inspect.hpp>
#include <rsakit/text.hpp>

#include "keys/reading/read.hpp"
#include "peers.hpp"
#include "support/catch.hpp"
#include "support/text.hpp"

using namespace rsakit;
using namespace rsakit::test;

namespace {

using Names = std::vector<std::string>;

Sample public_sample(std::uint64_t seed, std::size_t bytes = 128) {
    Seeded seeded(seed);
    Sample key = sample_key(seeded, bytes);
    static_cast<KeyNumbers&>(key) = {key.n, key.e};
    return key;
}

/// "ssh-rsa AAAA...", with no line end.
std::string ssh(std::uint64_t seed, std::size_t bytes = 128) {
    return replace_all(written(public_sample(seed, bytes), {KeyFormat::ssh}), "\n", "");
}

std::string pem(std::uint64_t seed) {
    return written(public_sample(seed), {KeyFormat::spki});
}

std::string jwk(std::uint64_t seed, const std::string& members) {
    return "{" + members + "," + written(public_sample(seed), {KeyFormat::jwk}).substr(1);
}

KeySet read(const Names& files) {
    KeySet set;
    for (const std::string& file : files)
        set.add(KeySet::read(file, KeyPart::public_key,
                             "file " + std::to_string(set.files.size() + 1)));
    return set;
}

Names members(const Names& files, Operation operation, IfUnusable unusable = IfUnusable::refuse) {
    Names names;
    for (const StoredKey& key : read(files).members_for(operation, unusable).keys)
        names.push_back(key.name);
    return names;
}

void require_refused(const std::string& phrase, const Names& files, Operation operation) {
    require_error(ErrorCode::key, phrase, [&] { members(files, operation); });
}

std::string pick(Seeded& seeded, const Names& choices) {
    return choices[seeded.between(0, choices.size() - 1)];
}

const std::string ed25519 =
    "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8g";

/// Text that means something to one reader or another.
std::string noise(Seeded& seeded) {
    std::string text;
    for (std::size_t count = seeded.between(0, 4); count > 0; --count) {
        text += pick(seeded, {"--- BEGIN PVE ---",
                              "-----BEGIN PUBLIC KEY-----",
                              "-----END PUBLIC KEY-----",
                              "---- BEGIN SSH2 PUBLIC KEY ----",
                              "/*",
                              "*/",
                              "<!--",
                              "-->",
                              "//",
                              "#",
                              ";",
                              "\\n#",
                              "%0A",
                              "\\\"",
                              "'",
                              "@revoked",
                              "cert-authority",
                              "{",
                              "}",
                              "{kty: 'RSA'",
                              "<Modulus>",
                              "PuTTY-User-Key-File-3:",
                              "n = 12345678901234567890123456789012345",
                              "\xc2\x85",
                              "\x01",
                              "ssh-rsa",
                              "AAAA",
                              ssh(99)});
        text += pick(seeded, {"", " ", " "});
    }
    return text;
}

}  // namespace

TEST_CASE("an SSH list has the keys that ssh-keygen lists, whatever stands around them") {
    SKIP_UNLESS(installed("openssl") && installed("ssh-keygen"),
                "no openssl or ssh-keygen command");
    const Peers peers;
    Seeded seeded(1);
    for (int round = 0; round < 40; ++round) {
        std::string list;
        for (std::uint64_t key = 1; key <= 12; ++key) {
            if (seeded.between(0, 1) == 0)
                list += pick(seeded, {"#", " # "}) + noise(seeded) + "\n";
            list += pick(seeded, {"", "", "  ", "no-pty,command=\"" + noise(seeded) + " \" ",
                                  "environment=\"A=" + noise(seeded) + " \",from=\"*.a/*\" ",
                                  "[a.example]:2222,*.b ", "cert-authority.example ",
                                  "bob@revoked ", "|1|ab//cd=|e/f+g= ", "[{a ", "BEGIN--END\t"});
            list += ssh(key) + " " + noise(seeded) + pick(seeded, {"\n", "\r\n", "\n\n"});
        }
        INFO(list);
        peers.save("list", list);
        std::string found;
        for (const StoredKey& key : read({list}).members_for(Operation::verify).keys)
            found += key.public_key.fingerprint(Fingerprint::ssh) + "\n";
        REQUIRE(found == peers.run("ssh-keygen -lf list | cut -d' ' -f2"));
        REQUIRE(std::count(found.begin(), found.end(), '\n') == 12);
    }
}

TEST_CASE("nothing on another line undoes a revocation") {
    Seeded seeded(2);
    for (int round = 0; round < 300; ++round) {
        const std::string list = "# " + noise(seeded) + "\n" + ssh(1) + " " + noise(seeded) +
                                 "\n# " + noise(seeded) + "\n@revoked * " + ssh(1) + " " +
                                 noise(seeded) + "\n" + ssh(2) + " good\n";
        INFO(list);
        REQUIRE(members({list}, Operation::verify) == Names{"good"});
    }
}

TEST_CASE("no edit of a JWK's punctuation loses a restriction and still loads") {
    const std::string marks = "{}[]\",:'\\/*# \n";
    const std::string numbers = written(public_sample(1, 128), {KeyFormat::jwk}).substr(1);
    Seeded seeded(3);
    std::size_t loaded = 0;
    for (int round = 0; round < 6000; ++round) {
        const std::string limit =
            pick(seeded, {R"("use": "enc")", R"("key_ops": ["encrypt"])", R"("alg": "RSA-OAEP")"});
        std::string text = round % 2 == 0
                               ? ("{\n  " + limit).append(",").append(numbers)
                               : "{" + replace_all(numbers, "\n}", ",\n  " + limit + "\n}");
        if (round % 3 == 0) text = "{\"keys\": [" + text.append("]}\n");
        if (round % 5 == 0) text.insert(0, "The key is:\n");
        // A member under another name is one that RFC 7517 tells a reader to ignore.
        const std::string name = limit.substr(0, limit.find(':'));
        std::size_t at = 0;
        do {
            at = seeded.between(0, text.size() - 1);
        } while (marks.find(text[at]) == std::string::npos);
        const std::size_t edit = seeded.between(0, 3);
        text.replace(at, edit == 3 ? text.size() : edit % 2,
                     edit % 3 == 0 && edit != 0 ? ""
                     : edit == 1 && round % 4 < 2
                         ? ""
                         : marks.substr(seeded.between(0, marks.size() - 1), 1));
        if (text.find(name.substr(1, name.size() - 2)) != std::string::npos &&
            text.find(name) == std::string::npos && edit != 1)
            continue;
        INFO(text);
        try {
            const KeySet set = read({text});
            loaded += set.keys.size();
            set.members_for(Operation::verify);
            FAIL("it verifies");
        } catch (const Error& error) {
            REQUIRE(error.code() == ErrorCode::key);
        }
    }
    REQUIRE(loaded > 100);
}

TEST_CASE("a restriction that is not understood allows nothing, and other forms do not lift one") {
    for (const char* limit : {R"("use":"")", R"("use":["sig"])", R"("use":"enc","use":"sig")",
                              R"("alg":"RS257")", R"("key_ops":{})", R"("key_ops":["sign"])"}) {
        INFO(limit);
        require_refused("may not verify", {jwk(1, limit)}, Operation::verify);
        require_refused("may not encrypt", {jwk(1, limit)}, Operation::encrypt);
    }
    const std::string both =
        jwk(1, R"("kid":"s","alg":"PS384")") + jwk(2, R"("kid":"e","key_ops":["wrapKey"])");
    for (const Names& files :
         {Names{both}, {both + ssh(1) + " x\n" + pem(2)}, {pem(1), both, ssh(2) + " x"}}) {
        const auto only = [&](Operation operation) {
            return read(files).members_for(operation).only().public_key.to_pem();
        };
        REQUIRE(only(Operation::verify) == pem(1));
        REQUIRE(only(Operation::encrypt) == pem(2));
    }
    const std::string n = formats::to_base64(public_sample(1).n);
    require_refused("restrictions", {R"("use" "enc", "n": ")" + n + R"(", "e": "AQAB"})"},
                    Operation::verify);
    require_refused("restrictions", {"use: enc\nn: " + n + "\ne: AQAB\n"}, Operation::verify);
    require_refused("restrictions", {R"({"Use":"enc","N":")" + n + R"(","E":"AQAB"})"},
                    Operation::verify);
}

TEST_CASE("a key that is loaded alone keeps its restrictions, and still decrypts") {
    const PrivateKey key = PrivateKey::generate(1024);
    const auto as = [&](KeyUses uses) {
        return key.export_as({KeyFormat::jwk, false, {}, {}, std::move(uses)});
    };
    const SecretBytes signs = as({"", "", Names{"sign"}}), decrypts = as({"", "enc"});
    REQUIRE(PublicKey::load(signs).verify("a", PrivateKey::load(signs).sign("a")));
    REQUIRE(PrivateKey::load(signs).decrypt(PublicKey::load(decrypts).encrypt("a")));
    require_error(ErrorCode::key, "rules out encrypting",
                  [&] { PublicKey::load(signs).encrypt("a"); });
    require_error(ErrorCode::key, "rules out signatures",
                  [&] { PrivateKey::load(decrypts).sign("a"); });
    require_error(ErrorCode::key, "rules out signatures",
                  [&] { return PublicKey::load(decrypts).verify("a", key.sign("a")); });
    REQUIRE(KeySet::load(KeySet::load(signs, KeyPart::either).to_jwks(), KeyPart::either)
                .only()
                .key_ops == Names{"verify"});
}

TEST_CASE("a rule holds however the key is reached: by name, alone, or through inspect") {
    const PrivateKey key = PrivateKey::generate(1024);
    const Bytes signature = key.sign("a");
    const auto as = [&](const ExportOptions& form) {
        return std::string(ByteView(key.public_key().export_as(form)).text());
    };
    const auto accepts = [&](const auto& keys) {
        const InspectedSignature inspected = inspect(keys, {signature})[0];
        std::vector<Bytes> digests;
        for (const Hash hash : inspected.hashes()) digests.push_back(digest_of("a", hash));
        return inspected.judge(digests).outcome == Outcome::valid;
    };
    const std::string line = as({KeyFormat::ssh, false, {}, "bob"});
    const std::string encrypts = as({KeyFormat::jwk, false, {}, {}, {"", "enc"}});
    const std::string unread = "@revoked * ssh-rsa\n";
    REQUIRE((accepts(read({line})) && accepts(PublicKey::load(line))));
    REQUIRE(!accepts(PublicKey::load(encrypts)));

    for (const Names& files : {Names{line, encrypts}, {encrypts, line}, {line + encrypts}}) {
        const KeySet set = read(files);
        REQUIRE((!accepts(set) && !accepts(set.named("bob"))));
        require_error(ErrorCode::key, "also given as a JWK",
                      [&] { set.named("bob").members_for(Operation::verify); });
        const PublicKey alone = with_restrictions(set.named("bob").only()).public_key;
        REQUIRE(!accepts(alone));
        REQUIRE(key.decrypt(alone.encrypt("a")));
    }
    const std::string signs = as({KeyFormat::jwk, false, {}, "s", {"", "sig"}});
    REQUIRE(accepts(read({line, encrypts, signs}).named("bob")));
    REQUIRE(accepts(PublicKey::load(encrypts + signs)));

    const auto require_stopped = [](auto action) {
        require_error(ErrorCode::key, "mend or remove this @revoked line", action);
    };
    for (const Names& files : {Names{line, unread}, {unread + line}}) {
        require_stopped([&] { read(files).named("bob").members_for(Operation::verify); });
        require_stopped([&] { read(files).find("bob").members_for(Operation::encrypt); });
        require_stopped([&] { accepts(read(files)); });
    }
    require_stopped([&] { PublicKey::load(unread + line); });
}

TEST_CASE("random bytes are no key") {
    Seeded seeded(4);
    for (int round = 0; round < 3000; ++round)
        require_refusal("no key found",
                        text_of(seeded.bytes(round < 100 ? 100'000 : seeded.between(16, 2000))));
}

TEST_CASE("every entry is accounted for") {
    const std::string list = "# " + ssh(1) + " old\nh1,h2 " + ssh(2) + "\n" + ed25519 + " ed\n" +
                             ssh(3).erase(50, 4) + " cut\ncert-authority " + ssh(4) + " ca\n" +
                             ssh(5, 64) + " small\n/*\n" + ssh(6) + " off\n*/\n";
    const KeySet set = read({list}).members_for(Operation::verify);
    REQUIRE(set.named("h2").only().line == 2);
    using Row = std::tuple<std::size_t, std::string, EntryKind, Standing, Exclusion>;
    std::vector<Row> rows;
    rows.reserve(set.excluded.size());
    for (const ExcludedKey& key : set.excluded)
        rows.emplace_back(key.line, key.name, key.kind, key.standing, key.why);
    REQUIRE(rows ==
            std::vector<Row>{{1, "old", EntryKind::rsa, Standing::commented, Exclusion::standing},
                             {3, "ed", EntryKind::other, Standing::live, Exclusion::unusable},
                             {4, "cut", EntryKind::damaged, Standing::live, Exclusion::unusable},
                             {5, "ca", EntryKind::rsa, Standing::authority, Exclusion::standing},
                             {6, "small", EntryKind::rsa, Standing::live, Exclusion::too_small},
                             {8, "off", EntryKind::rsa, Standing::commented, Exclusion::standing}});
    for (const char* missed : {"file 1, line 3: 'ed'", "line 4: 'cut'", "line 6: 'small'"})
        require_refused(missed, {list}, Operation::encrypt);
    REQUIRE(members({list}, Operation::encrypt, IfUnusable::skip) == Names{"h1,h2"});
    require_error(ErrorCode::key, "only 512 bits", [] { PublicKey::load(ssh(5, 64)); });
}

TEST_CASE("a heading or a remark hides no key in pasted text") {
    const std::string a = formats::to_base64(written(public_sample(1), {KeyFormat::spki, true}));
    for (const std::string& text :
         {"# --- BEGIN KEYS ---\nA=" + a + "\n" + pem(2) + "# --- END KEYS ---\n",
          "# --- BEGIN DEPLOY KEY ---\nA=" + a + "\nB=\"" + ssh(2) +
              "\"\n# --- END DEPLOY KEY ---\n",
          "# -- BEGIN KEY\n" + pem(1) + "# see /*\n" + pem(2) + "# */\n",
          replace_all(pem(1), "-----END PUBLIC KEY-----", "") + "B=\"" + ssh(2) + "\"\n",
          "A=" + a + "\n# old " + ssh(3) + "\n" + jwk(2, "\"x\":1")}) {
        INFO(text);
        REQUIRE(members({text}, Operation::encrypt).size() == 2);
    }
}

TEST_CASE("a key in a comment can be taken out, and counts for nothing") {
    for (const std::string& key : {pem(1), jwk(1, "\"x\":1"), ssh(1) + "\n"}) {
        for (const std::string& text :
             {"# " + replace_all(key, "\n", "\n# "), "// " + replace_all(key, "\n", "\n// "),
              "/*\n" + key + "*/", "<!--\n" + key + "-->",
              "A=1 # " + replace_all(key, "\n", " ")}) {
            INFO(text);
            CHECK(read({text}).members_for(Operation::extract).only().public_key.to_pem() ==
                  pem(1));
            require_refused("commented out", {text}, Operation::verify);
            for (const std::string& live : {pem(2), jwk(2, "\"x\":1"), ssh(2)})
                CHECK(read({(text + "\n").append(live)})
                          .members_for(Operation::encrypt)
                          .only()
                          .public_key.to_pem() == pem(2));
        }
    }
}

TEST_CASE("a revocation holds in every file, and one that cannot be read stops the set") {
    const std::string revoked = "@revoked * " + ssh(1) + "\n@revoked * " + ed25519 + "\n";
    const std::string team = pem(1) + ed25519 + "\n" + ssh(2) + " good\n";
    const std::string joined = team + "\xef\xbb\xbf" + revoked;
    for (const Names& files : {Names{revoked, team}, {team, revoked}, {joined}})
        REQUIRE(members(files, Operation::encrypt) == Names{"good"});
    REQUIRE(members({"# @revoked * " + ssh(2) + "\n" + ssh(2) + " good"}, Operation::verify) ==
            Names{"good"});
    for (const std::string& broken : {"@revoked * " + ssh(1).erase(50, 4), "@revoked *\n" + ssh(1)})
        require_refused("mend or remove", {team, broken}, Operation::verify);
}

TEST_CASE("a JSON map names its keys, and a field that says what it holds does not") {
    const auto quoted = [](std::uint64_t seed) {
        return "\"" + replace_all(pem(seed), "\n", "\\n") + "\"";
    };
    const KeySet set =
        read({"{\"key-1\": " + quoted(1) + ",\n\"\\u00e9\\u202e\": " + quoted(2) + "}"});
    REQUIRE(set.named("\xc3\xa9\xe2\x80\xae").only().line == 2);
    const std::string published = text_of(set.to_jwks());
    REQUIRE(published.find(R"("kid": "\u00e9\u202e")") != std::string::npos);
    REQUIRE(read({published}).named("key-1").only().public_key.to_pem() == pem(1));
    for (const std::string start : {R"({"public_key":)", R"({"type":"service_account","k1":)"})
        REQUIRE(read({start + quoted(1) + "}"}).only().name.empty());
}

TEST_CASE("two keys share a kid only if something tells them apart") {
    const std::string first = jwk(1, R"("kid":"a","use":"sig")");
    REQUIRE(
        read({text_of(read({first, jwk(2, R"("kid":"a","use":"enc")")}).to_jwks())}).keys.size() ==
        2);
    require_error(ErrorCode::key, "two keys have the kid 'a'", [&] {
        read({first, jwk(2, R"("kid":"a")")}).to_jwks();
    });
}

TEST_CASE("a certificate brings its dates, and a bundle is no recipient in any form") {
    SKIP_UNLESS(installed("openssl") && installed("ssh-keygen"),
                "no openssl or ssh-keygen command");
    const Peers peers;
    const std::string one =
        peers.run("openssl req -x509 -key key -subj /CN=one -days 20000 | tee one");
    const StoredKey key = read({peers.pem + one}).only();
    REQUIRE(text_of(key.certificate_der) == peers.run("openssl x509 -in one -outform DER"));
    REQUIRE("notBefore=" + format_time(*key.not_before) +
                "\nnotAfter=" + format_time(*key.not_after) + "\n" ==
            peers.run("openssl x509 -in one -noout -dates -dateopt iso_8601 | tr ' ' T"));
    const StoredKey user =
        read({peers.run("ssh-keygen -yf key >key.pub && TZ=UTC ssh-keygen -qs key -I me -V "
                        "20200229:20200302 key.pub && cat key-cert.pub")})
            .only();
    REQUIRE(date_warning(user, 1582934399) ==
            "the certificate is not valid until 2020-02-29T00:00:00Z");
    REQUIRE(date_warning(user, 1582934400).empty());
    REQUIRE(date_warning(user, 1583107200) == "the certificate expired on 2020-03-01");

    const std::string two =
        peers.run("openssl req -x509 -newkey ed25519 -nodes -keyout ed -subj /CN=two | tee two");
    for (const std::string& bundle :
         {one + two, peers.run("openssl crl2pkcs7 -nocrl -certfile one -certfile two")}) {
        require_error(ErrorCode::key, "2 certificates",
                      [&] { members({bundle}, Operation::encrypt, IfUnusable::skip); });
        REQUIRE(read({bundle}).named("one").members_for(Operation::encrypt).keys.size() == 1);
    }
}

TEST_CASE("a bundle may hold a document, and a bare certificate may be what is left of a JWK") {
    SKIP_UNLESS(installed("openssl"), "no openssl command");
    const Peers peers;
    const std::string one = peers.run("openssl req -x509 -key key -subj /CN=one | tee one");
    CHECK(is_public_key_file(one));
    CHECK_FALSE(is_public_key_file(peers.run("openssl crl2pkcs7 -nocrl -certfile one")));
    const std::string stray = "\"use\": \"enc\",\n";
    CHECK(members({stray + one}, Operation::verify) == Names{"one"});
    const std::string der = peers.run("openssl x509 -in one -outform DER");
    for (const std::string& digits : {formats::to_base64(der), formats::to_hex(der)})
        require_refused("not valid JSON", {stray + digits}, Operation::verify);
}

TEST_CASE("the keys of other protocols can be audited, and are never members") {
    const Sample key = public_sample(1);
    const std::string n = text_of(key.n), e = text_of(key.e);
    const std::string body = std::string("\4\0\0\0\0\1\4\0", 8) + n + std::string("\0\x11", 2) + e;
    const std::string packets =
        "\xc6" + std::string(1, static_cast<char>(body.size())) + body + "\xb4\2me";
    const std::string record = formats::to_base64("\3" + e + n);
    for (const auto& [text, name] : std::map<std::string, std::string>{
             {packets, "me"},
             {"-----BEGIN PGP PUBLIC KEY BLOCK-----\nVersion: 1\n\n" +
                  wrapped(formats::to_base64(packets), 64) +
                  "=AAAA\n-----END PGP PUBLIC KEY BLOCK-----\n",
              "me"},
             {"a. 60 IN DNSKEY 256 3 8 " + replace_all(wrapped(record, 56), "\n", " ") +
                  "\nb. IN A 192.0.2.1\n",
              "a."},
             {"a. DNSKEY 257 3 RSASHA256 (\n" + wrapped(record, 44) + ") ; KSK\n", "a."},
             {"a. DNSKEY ( 257 3 8\n" + wrapped(record, 60) + ")\nwww A 192.0.2.1\n", "a."},
             {"host 1024 65537 " + to_decimal(key.n) + "\n", "host"}}) {
        INFO(text);
        const std::vector<formats::Entry> entries = keys::inventory(text, KeyPart::public_key);
        REQUIRE(entries.size() == 1);
        REQUIRE(public_numbers({entries[0].key}) == public_numbers(key));
        REQUIRE(entries[0].name == name);
        REQUIRE(read({text}).keys.empty());
        require_refused("could decrypt", {text, pem(2)}, Operation::encrypt);
    }
    REQUIRE(keys::inventory(packets.substr(0, packets.size() - 1), KeyPart::either).at(0).kind ==
            EntryKind::unopened);
}

TEST_CASE("what stays locked is an entry of its own, and the passphrase is asked for once") {
    SKIP_UNLESS(installed("openssl"), "no openssl command");
    const std::string locked = Peers().run("openssl pkcs8 -topk8 -in key -passout pass:word");
    int asked = 0;
    const auto entries =
        keys::inventory(locked + pem(1) + locked, KeyPart::public_key, [&]() -> SecretBytes {
            ++asked;
            throw Error(ErrorCode::usage, "there is no terminal");
        });
    REQUIRE(asked == 1);
    REQUIRE(entries.size() == 3);
    REQUIRE((entries[1].kind == EntryKind::rsa && entries[2].kind == EntryKind::unopened));
    REQUIRE(entries[2].problem == "there is no terminal");
}

TEST_CASE("a file is only a public key if it is nothing else") {
    for (const std::string& file :
         {pem(1), through_powershell(pem(1)), "# mine\n" + ssh(1) + " me\n", ed25519,
          "{\"keys\":[" + jwk(1, "\"x\":1") + "]}",
          written(public_sample(1), {KeyFormat::spki, true})})
        CHECK(is_public_key_file(file));
    Seeded seeded(5);
    for (const std::string& file :
         {std::string(), "Dear Bob,\n" + pem(1), "KEY=\"" + ssh(1) + "\"",
          written(sample_key(seeded)), "{\"secret\":\"x\",\"key\":" + jwk(1, "\"x\":1") + "}"})
        CHECK_FALSE(is_public_key_file(file));
}
