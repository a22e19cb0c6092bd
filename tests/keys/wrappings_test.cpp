// Our own writers against the reader: wrappings, choosing among keys, refusals and limits.
#include <rsakit/text.hpp>

#include "formats/der/asn1.hpp"
#include "formats/der/der.hpp"
#include "formats/text/base64.hpp"
#include "formats/text/big_endian.hpp"
#include "samples.hpp"
#include "support/catch.hpp"
#include "support/text.hpp"

using namespace rsakit;
using namespace rsakit::formats;
using namespace rsakit::test;

namespace {

constexpr std::size_t megabyte = std::size_t{1} << 20;
constexpr KeyFormat all_formats[] = {KeyFormat::pkcs8, KeyFormat::pkcs1, KeyFormat::spki,
                                     KeyFormat::ssh, KeyFormat::jwk};

/// Every unencrypted text form, each with the numbers that it holds.
std::vector<std::pair<std::string, std::string>> text_forms(const Sample& key) {
    std::vector<std::pair<std::string, std::string>> forms;
    for (const KeyFormat format : all_formats) {
        if (format != KeyFormat::spki) forms.emplace_back(written(key, {format}), numbers(key));
        if (format != KeyFormat::pkcs8)
            forms.emplace_back(written(key, {format, false, true}), public_numbers(key));
    }
    forms.emplace_back(wrapped(to_base64(write_pkcs8(key, {})), 64), numbers(key));
    forms.emplace_back(to_base64(write_spki(key)) + "\n", public_numbers(key));
    return forms;
}

std::string found_numbers(const std::string& contents, KeyPart want = KeyPart::either) {
    return numbers(find_key(contents, want));
}

std::string pbes2_file(std::string_view kdf, std::initializer_list<ByteView> parameters) {
    using namespace der;
    const SecretBytes derivation =
        write(sequence, {write(oid, {kdf}), write(sequence, parameters)});
    const SecretBytes cipher =
        write(sequence, {write(oid, {oids::aes256_cbc}), write(octet_string, {Bytes(16)})});
    const SecretBytes scheme =
        write(sequence, {write(oid, {oids::pbes2}), write(sequence, {derivation, cipher})});
    return text_of(write(sequence, {scheme, write(octet_string, {Bytes(32)})}));
}

}  // namespace

TEST_CASE("every text form survives every way to save it") {
    Seeded seeded(1);
    for (const std::size_t bytes : {64U, 128U, 256U, 385U}) {
        for (const auto& [text, expected] : text_forms(sample_key(seeded, bytes))) {
            for (const auto& [way, contents] : ways_to_save(text)) {
                INFO(way << ", " << bytes << " bytes, " << text.substr(0, 32));
                std::string found;
                CHECK_NOTHROW(found = found_numbers(contents));
                CHECK((found == expected));
            }
        }
    }
}

TEST_CASE("a PEM block is read through margins, odd labels and lost lines of its frame") {
    Seeded seeded(2);
    const Sample key = sample_key(seeded);
    const std::string pem = written(key);
    const std::string der = written(key, {KeyFormat::pkcs8, true});
    const auto margins = [&](const std::string& left, const std::string& right) {
        return left + replace_all(pem, "\n", right + "\n" + left);
    };
    std::string in_pairs;
    for (const char byte : der) in_pairs += to_hex({&byte, 1}) + " ";
    for (const std::string& contents : {margins("> ", ""),
                                        margins("# ", ""),
                                        margins("// ", ""),
                                        margins("\"", "\\n\" +"),
                                        margins("'", "',"),
                                        margins("", " \\"),
                                        "#define KEY " + margins("\"", "\\n\" \\"),
                                        "[[keys]]\nkey = '''\n" + pem + "'''",
                                        "[" + margins("\"", "\",") + "\"]",
                                        "{'key': b'" + replace_all(pem, "\n", "\\n") + "'}",
                                        replace_all(margins("app[1]: ", ""), "PRIVATE KEY", "RSA"),
                                        margins("", "<br>"),
                                        margins("2026-01-02T03:04:05 app[1]: ", ""),
                                        margins("echo \"", "\" >> key.pem"),
                                        replace_all(pem, "PRIVATE KEY", "RSA PUBLIC KEY"),
                                        replace_all(pem, "PRIVATE KEY", "PRIVATE\nKEY"),
                                        replace_all(pem, " ", ""),
                                        replace_all(pem, "-----", "\xe2\x80\x94\xe2\x80\x93"),
                                        replace_all(pem, "-----", "----"),
                                        pem.substr(0, pem.find("-----END")),
                                        pem.substr(pem.find('\n')),
                                        wrapped(pem, 40),
                                        pem + pem,
                                        pem + std::string(3, '\0'),
                                        der,
                                        der + "\r\n",
                                        to_hex(der),
                                        in_pairs,
                                        wrapped(to_base64(der), 8),
                                        to_base64(der, Base64::url)}) {
        INFO(contents.substr(0, 120));
        CHECK((found_numbers(contents, KeyPart::private_key) == numbers(key)));
    }
}

TEST_CASE("JWKs are read as programs print them") {
    Seeded seeded(3);
    Sample key = sample_key(seeded);
    key.comment = "a \"quoted\" {name} for 2026-01-02T03:04:05.123456789012";
    const std::string jwk = written(key, {KeyFormat::jwk});
    REQUIRE(find_key(jwk, KeyPart::either).comment == key.comment);
    REQUIRE(find_key(R"({"keys": [{"kty": "oct", "k": "AA"}, )" + jwk + "]}", KeyPart::either).dq ==
            key.dq);

    const std::string n = to_base64(key.n, Base64::url);
    for (const std::string& text :
         {"{'kty': 'RSA', 'n': '" + n + "', 'e': 'AQAB'}",
          "> {\n>  \"kty\": \"RSA\",\n>  \"n\": \"" + n + "\",\n>  \"e\": \"AQAB\"\n> }",
          "{\"kty\": \xe2\x80\x9cRSA\xe2\x80\x9d, \"n\": \"" + n + R"(", "e": "AQAB"})",
          "key = {kty: 'RSA', n: '" + n + "', e: 'AQAB'};\nsign({alg: 'RS256', kid: key.kid});",
          "{\n  kty: 'RSA',\n  n: '" + n + "',\n  e: 'AQAB',\n}",
          R"({"e":"AQAB","n":")" + wrapped(n, 60) + R"(","kty":"RSA","d":null,"ext":true})",
          R"({"kty":"RSA","n":")" + to_base64(std::string(1, '\0') + text_of(key.n)) +
              R"(","e":"AQAB"})"}) {
        INFO(text);
        CHECK(found_numbers(text) == public_numbers(key));
    }
    const std::string start = R"({"kty":"RSA","n":")" + n + R"(","e":"AQAB")";
    REQUIRE(find_key(start + R"(,'kid':'\x41\u00e9\t\xZ'})", KeyPart::either).comment == "Aé\txZ");
    const Sample bare = find_key(start + R"(,"d":"AQID"})", KeyPart::private_key);
    REQUIRE(numbers(bare) == public_numbers(key) + " 010203");
    REQUIRE(found_numbers(start + R"(,"d":"AQID","oth":[]})") == numbers(bare));
    require_refusal("'d' is not base64url", start + R"(,"d":"AQ*D"})");
    require_refusal("not valid JSON", start + R"( "d":"AQID"})");
    for (const char* type : {"", R"("kty":null,)", R"("kty":"RSA.",)"}) {
        require_refusal("'kty' must be 'RSA'", replace_all(start, R"("kty":"RSA",)", type) + "}");
    }
    require_refusal("missing or zero", R"({"kty":"RSA","e":"AQAB"})");
    require_refusal("an Ed25519 key", R"({"kty":"OKP","crv":"Ed25519","x":"AA"})");
}

TEST_CASE("JWKs and their sets follow RFC 7517") {
    Seeded seeded(13);
    const Sample key = sample_key(seeded);
    const std::string jwk = written(key, {KeyFormat::jwk, false, true});
    const std::string other = written(sample_key(seeded), {KeyFormat::jwk, false, true});
    const auto with = [&](const std::string& member) { return "{" + member + "," + jwk.substr(1); };
    for (const std::string& text :
         {with(R"("replaces":)" + other), with(R"("notes":[{"kty":"RSA"}])"), with(R"("n":"AQID")"),
          with(R"("p":"","q":null)"), replace_all(jwk, "kty", "\\u006bty"),
          R"({"keys":[{"kty":"LATTICE","n":"AQID","e":"AQAB"},)" + jwk + "]}"}) {
        INFO(text);
        CHECK(found_numbers(text) == public_numbers(key));
    }
    require_refusal("2 different keys", R"({"keys":[)" + other + "," + with(R"("x":{})") + "]}");
    require_refusal("two 'keys' members", R"({"keys":[)" + jwk + R"(],"keys":[]})");
}

TEST_CASE("a JWK or XML key that lost a part is not taken for a sound one") {
    Seeded seeded(14);
    const Sample key = sample_key(seeded);
    const std::string jwk = written(key, {KeyFormat::jwk});
    const std::string xml = "<RSAKeyValue><Modulus>" + to_base64(key.n) +
                            "</Modulus><Exponent>AQAB</Exponent><P>" + to_base64(key.p) +
                            "</P></RSAKeyValue>";
    for (const std::string& without_d :
         {replace_all(replace_all(jwk, "\"d\"", "\"x\""), "\"q\"", "\"y\""), xml}) {
        require_refusal("keep it secret", without_d);
        REQUIRE(found_numbers(without_d, KeyPart::public_key) == public_numbers(key));
    }
    require_refusal("'n' is not base64url", std::string(jwk).erase(60, 1), KeyPart::public_key);
    require_refusal("damaged", std::string(xml).erase(60, 1), KeyPart::public_key);
}

TEST_CASE("PuTTY and XML keys are read") {
    Seeded seeded(4);
    const Sample key = sample_key(seeded);
    std::string xml =
        "<RSAKeyValue><Modulus>" + to_base64(key.n) + "</Modulus><Exponent>AQAB</Exponent>";
    REQUIRE(found_numbers(xml + "</RSAKeyValue>") == public_numbers(key));
    xml += "<P>" + to_base64(key.p) + "</P><Q>" + to_base64(key.q) + "</Q><InverseQ>" +
           to_base64(key.qinv) + "</InverseQ><D>" + to_base64(key.d) + "</D>";
    REQUIRE(found_numbers(xml + "</RSAKeyValue>") == numbers(key));
    const std::string escaped =
        replace_all(replace_all(xml + "</RSAKeyValue>", "<", "&lt;"), ">", "&gt;");
    REQUIRE(found_numbers("<add value=\"" + escaped + "\"/>") == numbers(key));
    require_refusal("cut short", xml);

    std::string secret;
    for (const SecretBytes& number : {key.d, key.p, key.q, key.qinv}) {
        secret += text_of(big_endian(number.size() + 1, 4)) + '\0' + text_of(number);
    }
    const std::string line = written(key, {KeyFormat::ssh, false, true});
    const std::string ppk =
        "PuTTY-User-Key-File-3: ssh-rsa\nEncryption: none\nComment: rsa-key\nPublic-Lines: 6\n" +
        wrapped(line.substr(8, line.size() - 9), 64) + "Private-Lines: 14\n" +
        wrapped(to_base64(secret), 64) + "Private-MAC: 00\n";
    REQUIRE(found_numbers(replace_all(ppk, "\n", "\r\n")) == numbers(key));
    const std::string locked = replace_all(ppk, "Encryption: none", "Encryption: aes256-cbc");
    require_refusal("puttygen", locked);
    REQUIRE(found_numbers(locked, KeyPart::public_key) == public_numbers(key));
    REQUIRE(found_numbers(locked + written(key)) == numbers(key));
}

TEST_CASE("an SSH comment is kept, and cannot add a line") {
    Seeded seeded(5);
    Sample key = sample_key(seeded, 128);
    key.comment = "CORP\\nick at home";
    const std::string line = written(key, {KeyFormat::ssh, false, true});
    for (const std::string& contents :
         {line, "no-pty,command=\"ls -l\" " + line, written(key, {KeyFormat::ssh})}) {
        REQUIRE(find_key(contents, KeyPart::either).comment == key.comment);
    }
    const auto rfc4716 = [&](const std::string& header) {
        return "---- BEGIN SSH2 PUBLIC KEY ----\n" + header +
               wrapped(line.substr(8, line.find(' ', 8) - 8), 70) +
               "---- END SSH2 PUBLIC KEY ----\n";
    };
    const std::string continued = rfc4716("Comment: CORP\\nick a\\\nt home\nx-note: AAAA\n");
    for (const std::string& contents : {continued, through_powershell(continued)}) {
        REQUIRE(find_key(contents, KeyPart::either).comment == key.comment);
    }
    REQUIRE(find_key(to_base64(rfc4716("Comment: \"me\"\n")), KeyPart::either).comment == "me");
    REQUIRE(find_key(rfc4716(""), KeyPart::either).comment.empty());

    key.comment = "a\nssh-rsa \x1b[2J\xc2\x9b!";
    const std::string cleaned = written(key, {KeyFormat::ssh, false, true});
    REQUIRE(cleaned.substr(cleaned.find(" a ")) == " a ssh-rsa  [2J  !\n");
}

TEST_CASE("several different keys are listed, never guessed between") {
    Seeded seeded(6);
    const Sample first = sample_key(seeded);
    const Sample second = sample_key(seeded);
    for (const auto& one : text_forms(first)) {
        for (const auto& other : text_forms(second)) {
            INFO(one.first.substr(0, 32) << " then " << other.first.substr(0, 32));
            require_refusal(ssh_fingerprint(second), one.first + other.first, KeyPart::public_key);
        }
        // The same key twice is one key, and its private form wins.
        REQUIRE(found_numbers(one.first + written(first)) == numbers(first));
    }
    const std::string pem = written(first);
    const std::string other_public = written(second, {KeyFormat::spki});
    require_refusal("2 different keys", pem + written(second), KeyPart::private_key);
    require_refusal("2 different keys", replace_all(pem + written(second), "\n", ""));
    require_refusal("2 different keys", pem + written(second).substr(0, 900), KeyPart::private_key);
    require_refusal("2 different keys",
                    "A=" + to_base64(pem) + "\nB=" + to_base64(written(second)));
    require_refusal("2 different keys", pem + written(second).erase(28, 65), KeyPart::private_key);
    Sample named = second;
    named.comment = "me@work";
    require_refusal("'me@work'", pem + written(named, {KeyFormat::ssh, false, true}));
    REQUIRE(found_numbers(other_public + pem, KeyPart::private_key) == numbers(first));
    REQUIRE(found_numbers(pem, KeyPart::public_key) == public_numbers(first));
    require_refusal("this is a public key; decrypting or signing needs the private one",
                    other_public, KeyPart::private_key);
}

TEST_CASE("a key that is cut short is named so, and never read as another") {
    Seeded seeded(7);
    const Sample key = sample_key(seeded);
    auto forms = text_forms(key);
    forms.emplace_back(written(key, {KeyFormat::pkcs8, true}), numbers(key));
    for (const auto& [text, expected] : forms) {
        for (std::size_t size = 80; size + 40 < text.size(); size += seeded.between(1, 40)) {
            INFO(text.substr(0, size));
            require_refusal("cut short", text.substr(0, size));
        }
    }
    const std::string pem = written(key);
    require_refusal("cut short", pem.substr(0, 28 + 5 * 65) + pem.substr(28 + 6 * 65));
    require_refusal("its start is missing", pem.substr(28 + 65));
}

TEST_CASE("an SSH public key that gained digits is not read as another") {
    Seeded seeded(15);
    for (const std::size_t bytes : {128U, 256U, 384U}) {
        const Sample key = sample_key(seeded, bytes);
        const std::string line = written(key, {KeyFormat::ssh, false, true});
        const std::string body = wrapped(line.substr(8, line.size() - 9), 70);
        const std::string doubled = std::string(body).insert(71, body.substr(71, 71));
        for (const std::string& contents :
             {std::string(line).insert(60, "A"), "ssh-rsa " + doubled,
              line.substr(0, line.size() - 9) + "\nInternationalisation\n",
              "---- BEGIN SSH2 PUBLIC KEY ----\n" + doubled + "---- END SSH2 PUBLIC KEY ----\n"}) {
            INFO(contents);
            require_refusal("damaged", contents);
        }
        REQUIRE(found_numbers(line + "Regards\n") == public_numbers(key));
        REQUIRE(found_numbers(replace_all(line + written(key), "\n", "")) == numbers(key));
    }
}

TEST_CASE("what is no key is named") {
    require_refusal("empty", " \r\n");
    require_refusal("no key found", "hello");
    require_refusal("no key found", std::string(megabyte, '\0'));
    require_refusal("32 MiB", std::string(max_key_file_size + 1, 'A'));
    require_refusal("Java keystore", "\xfe\xed\xfe\xed");
    require_refusal("native age", "# created\nAGE-SECRET-KEY-1QQQQ\n");
    require_refusal(
        "OpenPGP",
        "-----BEGIN PGP PUBLIC KEY BLOCK-----\n\nmQENBF\n-----END PGP PUBLIC KEY BLOCK-----\n");
    require_refusal("'AGE ENCRYPTED FILE', not a key",
                    "-----BEGIN AGE ENCRYPTED FILE-----\nYWdl\n");
    require_refusal("is not a key",
                    "-----BEGIN PRIVATE KEY-----\n<your key here>\n-----END PRIVATE KEY-----\n");
}

TEST_CASE("a ruinous KDF cost is refused before the passphrase is asked for") {
    const PassphraseSource never = []() -> SecretBytes { throw std::logic_error("asked"); };
    const SecretBytes salt = der::write(der::octet_string, {"salt"});
    const auto count = der::write_count;
    for (const std::string& file :
         {pbes2_file(oids::pbkdf2, {salt, count(10'000'001)}),
          pbes2_file(oids::pbkdf2, {salt, der::write_number(Bytes(9, 1))}),
          pbes2_file(oids::scrypt, {salt, count(1 << 20), count(8), count(1)}),
          pbes2_file(oids::scrypt, {salt, count(1024), count(8), count(1 << 20)}),
          pbes2_file(oids::scrypt, {salt, count(1ULL << 32), count(1ULL << 32), count(1)})}) {
        require_refusal("over the limit", file, KeyPart::private_key, never);
    }

    Seeded seeded(8);
    const std::string pem = written(sample_key(seeded), {KeyFormat::ssh, false, false, "pass"});
    const std::size_t body = pem.find('\n');
    std::string file = text_of(*decode_base64(pem.substr(body, pem.find("-----END") - body)));
    const std::size_t rounds = file.find("bcrypt") + 6 + 4 + 4 + 16;
    REQUIRE(file.substr(rounds, 4) == std::string("\0\0\0\x20", 4));
    file[rounds] = '\x7f';
    require_refusal("bcrypt rounds, over the limit of 1024", file, KeyPart::private_key, never);
}

// Each would take minutes if any step were quadratic.
TEST_CASE("a megabyte of repeated openings is refused in linear time") {
    for (const char* piece : {"-",
                              "\\",
                              "{",
                              "{\"kty\"",
                              "{\"kty\":",
                              "{\"kty\":1}",
                              "{/*kty",
                              "{\"",
                              "'",
                              "&#1",
                              "%",
                              "A",
                              "A ",
                              "AAAAAAAAAAAAAAAA\n",
                              "-----BEGIN X-----",
                              "--BEGIN",
                              "--BEGIN KEY--DEK-Info:",
                              "<RSAKeyValue><Modulus>",
                              "PuTTY-User-Key-File-",
                              "ssh-rsa AAAAB3NzaC1yc2EAAAADAQABAAABAQAAAAAAAAAAAAAA ",
                              "MIIBIjAN ",
                              "MII//wAA\" \"AAAA ",
                              "<a><Modulus>",
                              "<!-- /* ",
                              "modulus:\n",
                              "e=,",
                              "x @revoked ",
                              "# kty",
                              "# kty}",
                              "256 3 8 ",
                              "<p></p><!--",
                              "{a:",
                              "n = 11111111111111111111111111111111\n",
                              "0\x80",
                              "0\x01"}) {
        INFO(piece);
        const std::string text = repeated(piece, megabyte / std::string(piece).size());
        require_error(ErrorCode::key, "", [&] { KeySet::load(text, KeyPart::either); });
    }
    require_refusal("", "---- BEGIN SSH2 PUBLIC KEY ----" + repeated("A", megabyte - 40));
    require_refusal("nested more than 64 deep", "{\"kty\":" + repeated("[", 100));
    Seeded seeded(9);
    std::string layers = written(sample_key(seeded));
    for (int i = 0; i < 5; ++i) layers = to_base64(layers);
    require_refusal("more than 4 layers", layers);
}

TEST_CASE("any damage gives a key or a key error") {
    Seeded seeded(10);
    const Sample key = sample_key(seeded, 64);
    auto forms = text_forms(key);
    for (const KeyFormat format : {KeyFormat::pkcs8, KeyFormat::spki})
        forms.emplace_back(written(key, {format, true}), "");
    std::size_t refused = 0;
    for (int round = 0; round < 5000; ++round) {
        std::string text = forms[seeded.between(0, forms.size() - 1)].first;
        for (std::size_t edits = seeded.between(1, 3); edits > 0; --edits) {
            const std::string other =
                text.substr(seeded.between(0, text.size() - 1), seeded.between(0, 8));
            text.replace(seeded.between(0, text.size() - 1), seeded.between(0, 2),
                         round % 2 == 0 ? other : text_of(seeded.bytes(1)));
        }
        try {
            const Sample found = find_key(text, KeyPart::either);
            // Whatever is read can be written and read again.
            REQUIRE(public_numbers(find_key(write_spki(found), KeyPart::either)) ==
                    public_numbers(found));
        } catch (const Error& error) {
            REQUIRE(error.code() == ErrorCode::key);
            ++refused;
        }
    }
    REQUIRE(refused > 1000);
}

TEST_CASE("options that do not go together are refused") {
    Seeded seeded(11);
    Sample key = sample_key(seeded);
    const auto refused = [&](const char* phrase, const WriteOptions& options) {
        require_error(ErrorCode::usage, phrase, [&] { written(key, options); });
    };
    refused("no DER form", {KeyFormat::jwk, true});
    refused("only pkcs8 and ssh", {KeyFormat::pkcs1, false, false, "pass"});
    refused("public key cannot be encrypted", {KeyFormat::spki, false, false, "pass"});
    key.pss_only = true;
    refused("lose its restrictions", {KeyFormat::ssh});
}

TEST_CASE("base64 and hex") {
    // RFC 4648, section 10.
    REQUIRE(to_base64("foob") == "Zm9vYg==");
    REQUIRE(to_base64("fooba") == "Zm9vYmE=");
    REQUIRE(to_base64("\xfb\xff", Base64::url) == "-_8");
    REQUIRE(text_of(encode_base64("foobar", Base64::padded, 4)) == "Zm9v\nYmFy\n");
    REQUIRE(to_hex("\x01\xaf\x9a") == "01af9a");
    REQUIRE_FALSE(decode_base64("Zg==Zg=="));
    REQUIRE_FALSE(decode_hex("abc"));
    const std::string digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    REQUIRE(to_base64(*decode_base64(digits)) == digits);
    for (int code = 0; code < 256; ++code) {
        const char c = static_cast<char>(code);
        REQUIRE(is_base64_digit(static_cast<std::uint8_t>(code)) ==
                ((digits + "-_").find(c) != std::string::npos));
        const auto byte = decode_hex(std::string("1") + c);
        REQUIRE(byte.has_value() == (std::isxdigit(code) != 0));
        if (byte) REQUIRE((*byte)[0] == std::stoi(std::string("1") + c, nullptr, 16));
    }
}

TEST_CASE("a signature is the same however it was saved") {
    Seeded seeded(12);
    for (const std::size_t size : {64U, 255U, 256U, 257U, 384U}) {
        const Bytes signature = seeded.bytes(size);
        const std::string base64 = to_base64(signature);
        const std::string lines = wrapped(base64, 64);
        for (const std::string& contents :
             {text_of(signature), base64, lines, replace_all(lines, "\n", "\r\n"),
              replace_all(lines, "\n", "\\n"), "\xef\xbb\xbf" + lines, through_powershell(lines),
              "  \"" + base64 + "\"\n", to_base64(signature, Base64::url),
              replace_all(base64, "+", "%2B"),
              "-----BEGIN SIGNATURE-----\n" + lines + "-----END SIGNATURE-----\n",
              wrapped(to_hex(signature), 60), "0x" + to_hex(signature),
              "RSA-SHA2-256(a b.txt)= " + to_hex(signature) + "\n"}) {
            INFO(contents);
            REQUIRE(decode_block(contents, 8 * size) == signature);
        }
        std::string dashed, array, literal;
        for (const std::uint8_t byte : signature) {
            dashed += "-" + to_hex({&byte, 1});
            array += std::to_string(static_cast<std::int8_t>(byte)) + ", ";
            literal += std::isalnum(byte) != 0 ? text_of({&byte, 1}) : "\\x" + to_hex({&byte, 1});
        }
        const std::string json = R"({"KeyId": "1", "Signature": ")" + base64 + "\"}";
        for (const std::string& contents :
             {dashed.substr(1), "[" + array + "]", "{" + replace_all(dashed, "-", " 0x") + " }",
              "b'" + literal + "'", "b'" + base64 + "'", json, "vault:v1:" + base64,
              R"({"digest": ")" + to_base64(seeded.bytes(size)) + "\", " + json.substr(1),
              replace_all(base64, "+", " "), replace_all(json, "+", " "),
              "Signature:\n" + lines + "Key: 1\n", "> " + replace_all(lines, "\n", "\n> "),
              "SHA256 " + base64, to_base64(base64), to_base64(to_hex(signature))}) {
            INFO(contents);
            CHECK(decode_block(contents, 8 * size) == signature);
        }
        REQUIRE(decode_block(json, 8 * (size + 9)) == signature);
        for (const std::string& other :
             {"eyJhbGciOiJSUzI1NiJ9.e30." + base64, base64 + "," + to_base64(seeded.bytes(size))}) {
            REQUIRE(text_of(decode_block(other, 8 * size)) == other);
        }
        // The wrong length is kept, for the diagnosis to explain.
        REQUIRE(decode_block(signature, 8 * (size + 1)) == signature);
        REQUIRE(decode_block(base64, 8 * (size + 1)) == signature);
    }
}

TEST_CASE("a random block is not called another program's") {
    Seeded seeded(16);
    for (int round = 0; round < 20'000; ++round) {
        Bytes block = seeded.bytes(128);
        if (round % 16 == 0) std::copy_n("\xff\xfe", 2, block.begin());
        if (const std::string said = describe_foreign(block); !said.empty()) FAIL(said);
    }
    REQUIRE_FALSE(describe_foreign("Salted__" + text_of(seeded.bytes(40))).empty());
}

TEST_CASE("wide text becomes UTF-8, whatever is wrong with it") {
    using namespace std::string_literals;
    REQUIRE(text_of(to_utf8("\xff\xfe\xe9\0\x3d\xd8\x11\xdd!\0"s)) == "é🔑!");
    REQUIRE(text_of(to_utf8("\0\0\xfe\xff\0\1\xf5\x11\0\0"s)) == "🔑");
    REQUIRE(text_of(to_utf8("\xfe\xff\xdc\0\0x\0"s)) == "?x");
    REQUIRE(text_of(to_utf8("\xff\xfe" + repeated("x\0\x3d\xd8\x11\xdd"s, 500))) ==
            repeated("x🔑", 500));
}
