#include "age/ssh_rsa.hpp"

#include <set>

#include <rsakit/age.hpp>
#include <rsakit/wording.hpp>

#include "formats/ssh/ssh.hpp"
#include "formats/text/base64.hpp"
#include "ossl/hash.hpp"
#include "rsa/key/keys.hpp"

namespace rsakit::age {
namespace {

constexpr const char* stanza_type = "ssh-rsa";
constexpr std::size_t tag_size = 4;
/// OAEP adds two hashes and two bytes.
static_assert(min_recipient_bits == 8 * (file_key_size + 2 * 32 + 1) + 1);
/// Two keys may share a tag by chance. A header that repeats one must not keep us busy.
constexpr std::size_t most_tries = 4;

Oaep wrapping_scheme() {
    const ByteView label = "age-encryption.org/v1/ssh-rsa";
    return {Hash::sha256, Hash::sha256, {label.begin(), label.end()}};
}

std::string tag_of(const PublicKey& key) {
    const ossl::Digest hash =
        ossl::hash(Hash::sha256, formats::write_ssh_public(rsa::material_of(key)));
    return formats::to_base64({hash.data(), tag_size}, formats::Base64::unpadded);
}

/// A tag's first five digits are those of the key's SSH fingerprint.
std::string describe(const Stanza& stanza) {
    if (stanza.type == "scrypt") return "a passphrase (use `age -d`)";
    if (stanza.type != stanza_type)
        return "a key of type " + quote(stanza.type) + " (use `age -d`)";
    return "the RSA key tagged " + stanza.arguments +
           " (SSH fingerprint SHA256:" + stanza.arguments.substr(0, 5) + "...)";
}

std::string first_few(std::vector<std::string> items) {
    constexpr std::size_t most_listed = 5;
    if (items.size() > most_listed + 1) {
        items[most_listed] = std::to_string(items.size() - most_listed) + " others";
        items.resize(most_listed + 1);
    }
    return list_alternatives(items);
}

[[noreturn]] void reject_keys(const std::vector<Stanza>& stanzas,
                              const std::vector<PrivateKey>& keys) {
    std::vector<std::string> wanted;
    for (const Stanza& stanza : stanzas) {
        // rage adds made-up stanzas, to keep parsers tolerant.
        const bool grease = stanza.type.find("-grease") != std::string::npos;
        if (!grease || stanzas.size() == 1) wanted.push_back(describe(stanza));
    }
    std::vector<std::string> given;
    given.reserve(keys.size());
    for (const PrivateKey& key : keys)
        given.push_back(key.public_key().fingerprint(Fingerprint::ssh));
    reject("wrong key: the file wants " + first_few(wanted) + ", not " + first_few(given));
}

}  // namespace

std::vector<Stanza> wrap_file_key(ByteView file_key, const std::vector<PublicKey>& recipients) {
    std::set<Bytes> seen;
    std::vector<Stanza> stanzas;
    for (const PublicKey& key : recipients) {
        if (!seen.insert(key.to_der()).second) continue;
        if (key.bits() < min_recipient_bits) {
            throw Error(ErrorCode::key,
                        "a " + std::to_string(key.bits()) +
                            "-bit key is too small for an age file; use 2048 bits or more");
        }
        stanzas.push_back({stanza_type, tag_of(key), key.encrypt(file_key, wrapping_scheme())});
    }
    return stanzas;
}

SecretBytes unwrap_file_key(const std::vector<Stanza>& stanzas,
                            const std::vector<PrivateKey>& keys) {
    for (const Stanza& stanza : stanzas) {
        if (stanza.type != stanza_type) continue;
        const auto tag = decode_canonical(stanza.arguments);
        if (!tag || tag->size() != tag_size) reject_header("an ssh-rsa line is malformed");
    }
    bool tried = false;
    for (const PrivateKey& key : keys) {
        const std::string tag = tag_of(key.public_key());
        std::size_t tries = 0;
        for (const Stanza& stanza : stanzas) {
            if (stanza.type != stanza_type || stanza.arguments != tag || ++tries > most_tries)
                continue;
            auto file_key = key.decrypt(stanza.body, wrapping_scheme());
            if (file_key && file_key->size() == file_key_size) return std::move(*file_key);
            tried = true;
        }
    }
    if (tried) reject_header(not_authentic);
    reject_keys(stanzas, keys);
}

}  // namespace rsakit::age
