#include <rsakit/age.hpp>

#include <algorithm>

#include "age/armor.hpp"
#include "age/header.hpp"
#include "age/ssh_rsa.hpp"
#include "ossl/cipher.hpp"
#include "ossl/hash.hpp"
#include "support/catch.hpp"
#include "support/seeded.hpp"
#include "support/text.hpp"

using namespace rsakit;
using namespace rsakit::test;
using age::Encoding;

namespace {

constexpr std::size_t chunk = 65536;

/// Hands over at most `step` bytes a call, as a pipe may.
age::Reader reader_of(const std::string& data, std::size_t step = SIZE_MAX) {
    return [&data, step, at = std::size_t{0}](std::uint8_t* buffer, std::size_t size) mutable {
        const std::size_t count =
            data.copy(reinterpret_cast<char*>(buffer), std::min(size, step), at);
        at += count;
        return count;
    };
}

std::string encrypted(const std::vector<PublicKey>& recipients, const std::string& plain,
                      Encoding encoding = Encoding::binary, std::size_t step = SIZE_MAX) {
    std::string file;
    age::encrypt(
        recipients, reader_of(plain, step), [&](ByteView data) { file += data.text(); }, encoding);
    return file;
}

std::string decrypted(const std::vector<PrivateKey>& keys, const std::string& file,
                      std::size_t step = SIZE_MAX) {
    std::string plain;
    age::decrypt(keys, reader_of(file, step), [&](ByteView data) { plain += data.text(); });
    return plain;
}

struct WithKey {
    void require_rejected(const std::string& phrase, const std::string& file) const {
        require_error(ErrorCode::rejected, phrase, [&] { decrypted({key}, file); });
    }

    /// A file with these stanzas before ours, and with chunks of these sizes.
    std::string crafted(std::vector<age::Stanza> stanzas,
                        const std::vector<std::size_t>& sizes) const {
        const Bytes file_key(16, 7);
        const std::string salt(16, 's');
        stanzas.push_back(age::wrap_file_key(file_key, {recipient})[0]);
        std::string file = age::write_header(stanzas, file_key) + salt;
        ossl::Aead cipher(ossl::Direction::encrypt, ossl::hkdf_sha256(file_key, salt, "payload"));
        for (std::size_t i = 0; i < sizes.size(); ++i) {
            ossl::Aead::Nonce nonce{};
            nonce[9] = static_cast<std::uint8_t>(i / 256);
            nonce[10] = static_cast<std::uint8_t>(i);
            nonce[11] = i + 1 == sizes.size() ? 1 : 0;
            Bytes sealed(sizes[i] + 16);
            cipher.seal(nonce, std::string(sizes[i], 'x'), sealed.data());
            file += text_of(sealed);
        }
        return file;
    }

    PrivateKey key = PrivateKey::generate(1024);
    PublicKey recipient = key.public_key();
    Seeded seeded{1};
};

}  // namespace

TEST_CASE_METHOD(WithKey, "sizes around a chunk come back, however the reads are split") {
    for (const std::size_t size : {std::size_t{0}, std::size_t{1}, chunk - 1, chunk, chunk + 1,
                                   2 * chunk, 3 * chunk, 5 * chunk + 77}) {
        const std::string plain = text_of(seeded.bytes(size));
        for (const Encoding encoding : {Encoding::binary, Encoding::armored}) {
            for (const std::size_t step : {std::size_t{1}, std::size_t{4099}, SIZE_MAX}) {
                INFO(size << " bytes in steps of " << step);
                const std::string file = encrypted({recipient}, plain, encoding, step);
                REQUIRE(age::recognize(file));
                REQUIRE((decrypted({key}, file, step) == plain));
            }
        }
    }
    // Every length of the armor's last line.
    for (std::size_t size = 0; size < 48; ++size) {
        const std::string plain(size, 'x');
        REQUIRE(decrypted({key}, encrypted({recipient}, plain, Encoding::armored)) == plain);
    }
    REQUIRE_FALSE(age::recognize(seeded.bytes(256)));
    REQUIRE_FALSE(age::recognize(""));
    REQUIRE(encrypted({recipient}, "same") != encrypted({recipient}, "same"));
}

TEST_CASE_METHOD(WithKey,
                 "any one recipient can decrypt, and a wrong key is told which are wanted") {
    const PrivateKey second = PrivateKey::generate(768);  // Its stanza ends in an empty line.
    const PrivateKey stranger = PrivateKey::generate(512);
    const std::string file = encrypted({recipient, second.public_key(), recipient}, "hello");
    REQUIRE(replace_all(file, "-> ssh-rsa ", "").size() == file.size() - 2 * 11);
    REQUIRE(file.find("\n\n--- ") != std::string::npos);
    REQUIRE(decrypted({key}, file) == "hello");
    REQUIRE(decrypted({stranger, second}, file) == "hello");
    for (const PrivateKey& named : {key, second, stranger}) {
        const std::string start = named.public_key().fingerprint(Fingerprint::ssh).substr(0, 12);
        require_error(ErrorCode::rejected, start, [&] { decrypted({stranger}, file); });
    }
    require_error(ErrorCode::key, "too small", [&] { encrypted({stranger.public_key()}, ""); });
    require_error(ErrorCode::usage, "recipient", [&] { encrypted({}, ""); });
    require_rejected("a passphrase", age::write_header({{"scrypt", "AAAA 18", Bytes(32)}}, "key"));
    require_rejected("'X25519'", age::write_header({{"X25519", "AAAA", Bytes(32)}}, "key"));
}

TEST_CASE_METHOD(WithKey, "the header follows the grammar") {
    REQUIRE(decrypted({key}, crafted({{"x-grease", "} ~", Bytes(48)}, {"bare", "", {}}}, {3})) ==
            "xxx");
    const std::string file = crafted({{"other", "one", {1}}}, {3});
    const auto edited = [&](const std::string& from, const std::string& to) {
        return std::string(file).replace(file.find(from), from.size(), to);
    };
    require_rejected("version 'v2'", edited("/v1", "/v2"));
    require_rejected("recipient line is malformed", edited("other one", "other  one"));
    require_rejected("recipient line is malformed", edited("other one", "other \x1b"));
    require_rejected("recipient line is malformed", edited("other one", ""));
    require_rejected("not base64", edited("\nAQ\n", "\nAQ==\n"));
    require_rejected("not base64", edited("\nAQ\n", "\nAR\n"));
    require_rejected("not base64", edited("\nAQ\n", "\n" + std::string(68, 'A') + "\n"));
    require_rejected("ssh-rsa line is malformed", edited("other one", "ssh-rsa one two"));
    require_rejected("does not end in a MAC", edited("\n--- ", "\n--- AAAA"));
    require_rejected("fails its check", edited("other one", "other two"));
    require_rejected("names no recipient", age::write_header({}, "key"));
    require_rejected("not an age file", "hello");
}

TEST_CASE_METHOD(WithKey, "an endless header is refused") {
    const std::pair<std::string, const char*> cases[] = {
        {"-> a\n\n", "limited to"}, {std::string(64, 'A') + "\n", "limited to"}, {"A", "too long"}};
    for (const auto& [piece, phrase] : cases) {
        const std::string start =
            std::string("age-encryption.org/v1\n") + (piece[0] == 'A' ? "-> a\n" : "");
        const age::Reader endless = [&, piece = piece, at = std::size_t{0}](std::uint8_t* buffer,
                                                                            std::size_t) mutable {
            *buffer = static_cast<std::uint8_t>(
                at < start.size() ? start[at] : piece[(at - start.size()) % piece.size()]);
            ++at;
            return std::size_t{1};
        };
        require_error(ErrorCode::rejected, phrase,
                      [&] { age::decrypt({key}, endless, [](ByteView) {}); });
    }
}

TEST_CASE_METHOD(WithKey, "chunks cannot be cut, added or moved") {
    REQUIRE((decrypted({key}, crafted({}, std::vector<std::size_t>(258, chunk))) ==
             std::string(258 * chunk, 'x')));
    const std::size_t sealed = chunk + 16;
    const std::string file = crafted({}, {chunk, chunk, chunk});
    const std::size_t first = file.size() - 3 * sealed;
    require_rejected("file is cut short", file.substr(0, first + 2 * sealed));
    require_rejected("damaged or cut short after 131072 bytes", file.substr(0, file.size() - 1));
    require_rejected("other data after its end", file + "\n");
    require_rejected("damaged after 0 bytes", std::string(file).erase(first, sealed));
    require_rejected("empty chunk", crafted({}, {chunk, 0}));

    const std::string small = crafted({}, {5});
    for (std::size_t size = 0; size < small.size(); ++size)
        require_rejected("cut short", small.substr(0, size));
}

TEST_CASE_METHOD(WithKey, "a long file keeps its order, and stops at its first damaged chunk") {
    const std::string plain = text_of(seeded.bytes(63 * chunk));
    std::string file = encrypted({recipient}, plain);
    REQUIRE((decrypted({key}, file) == plain));
    for (const std::size_t from_end : {20U, 22U}) file[file.size() - from_end * (chunk + 16)] ^= 1;
    std::string released;
    require_error(ErrorCode::rejected, "after " + std::to_string(41 * chunk) + " bytes", [&] {
        age::decrypt({key}, reader_of(file), [&](ByteView data) { released += data.text(); });
    });
    REQUIRE((released == plain.substr(0, 41 * chunk)));

    std::size_t written = 0;
    require_error(ErrorCode::io, "disk full", [&] {
        age::encrypt({recipient}, reader_of(plain), [&](ByteView data) {
            written += data.size();
            if (written > 20 * chunk) throw Error(ErrorCode::io, "disk full");
        });
    });
}

TEST_CASE_METHOD(WithKey, "no change to a file releases anything but its true start") {
    const std::string plain = text_of(seeded.bytes(70));
    for (const Encoding encoding : {Encoding::binary, Encoding::armored}) {
        const std::string file = encrypted({recipient}, plain, encoding);
        for (std::size_t at = 0; at < file.size(); ++at) {
            std::string changed = file;
            changed[at] = static_cast<char>(changed[at] ^ (1 << seeded.between(0, 7)));
            if (std::isspace(static_cast<unsigned char>(changed[at])) && file[at] == '\n') continue;
            INFO("byte " << at);
            require_error(ErrorCode::rejected, "", [&] {
                age::decrypt({key}, reader_of(changed),
                             [](ByteView) { FAIL("data was released"); });
            });
        }
    }
}

TEST_CASE_METHOD(WithKey,
                 "armor survives being saved as text, and a binary file says that it did not") {
    const std::string plain = text_of(seeded.bytes(2 * chunk));
    const std::string armor = encrypted({recipient}, plain, Encoding::armored);
    for (const std::string& saved :
         {replace_all(armor, "\n", "\r\n"), replace_all(armor, "\n", "\r"), "\xef\xbb\xbf" + armor,
          through_powershell(armor), widened(armor, 2, true),
          "\n\n  " + replace_all(armor, "\n", " \n\n  "), armor.substr(0, armor.size() - 1)}) {
        REQUIRE(age::recognize(saved));
        REQUIRE((decrypted({key}, saved) == plain));
    }
    require_rejected("cut short", armor.substr(0, armor.size() / 2));
    require_rejected("cut short", armor.substr(0, armor.find("-----END")));
    require_rejected("after its END line", armor + armor);
    require_rejected("damaged at line 4", std::string(armor).replace(35 + 2 * 65 + 9, 1, "*"));
    const std::string crlf = replace_all(armor, "\n", "\r\n");
    require_rejected("damaged at line 4", std::string(crlf).replace(36 + 2 * 66 + 9, 1, "*"));
    require_rejected("armor is damaged", std::string(armor).insert(35 + 32, "\n"));

    const std::string binary = encrypted({recipient}, plain);
    std::string decoded;
    for (const char c : binary) decoded += (c & 0x80) != 0 ? "\xef\xbf\xbd" : std::string(1, c);
    const std::pair<std::string, const char*> ruined[] = {
        {through_powershell(binary), "as UTF-16"},
        {replace_all(binary, "\n", "\r\n"), "with CRLF"},
        {"\xef\xbb\xbf" + binary, "as UTF-8"},
        {decoded, "as UTF-8"}};
    for (const auto& [saved, phrase] : ruined) {
        REQUIRE(age::recognize(saved));
        require_rejected(phrase, saved);
    }
}

TEST_CASE_METHOD(WithKey, "armor is decoded many lines at a time, with either line end") {
    const std::string armor = encrypted({recipient}, std::string(4800, 'x'), Encoding::armored);
    for (const std::string& saved : {armor, replace_all(armor, "\n", "\r\n")}) {
        const age::Reader read = reader_of(saved);
        age::Input text(read);
        Bytes buffer(4800);
        REQUIRE(age::ArmorReader(text).read(buffer.data(), buffer.size()) == buffer.size());
    }
}
