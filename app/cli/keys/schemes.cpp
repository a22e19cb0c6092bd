#include "keys/schemes.hpp"

#include <rsakit/error.hpp>
#include <rsakit/text.hpp>
#include <rsakit/wording.hpp>

#include "io/messages.hpp"

namespace rsakit::app {
namespace {

/// Not Hint::one_of, since parse_hash takes other spellings too.
Hint hash_hint() {
    Hint hint(Hint::suggested);
    hint.words = hash_names();
    return hint;
}

std::optional<Hash> hash_option(const Arguments& arguments, const char* option) {
    if (!arguments.has(option)) return std::nullopt;
    return parse_hash(arguments.text(option));
}

std::optional<std::size_t> salt_length(const Arguments& arguments) {
    return arguments.number("salt-len", 0, max_modulus_bits / 8);
}

Bytes oaep_label(const Arguments& arguments) {
    if (!arguments.has("label-hex")) {
        const std::string label = arguments.text("label");
        return {label.begin(), label.end()};
    }
    arguments.refuse({"label"}, "and --label-hex exclude each other");
    const std::optional<SecretBytes> label = decode(arguments.text("label-hex"), TextCode::hex);
    if (!label) throw Error(ErrorCode::usage, "--label-hex takes pairs of hex digits");
    return {label->begin(), label->end()};
}

void warn_of_other_alg(const StoredKey& key) {
    io::warn("the key's JWK has the alg " + quote(key.alg) +
             ", and this is another scheme; the other side may refuse it");
}

SignatureScheme scheme_for(const Arguments& arguments, const StoredKey& key,
                           std::optional<Hash> hash) {
    const KeyDescription description = key.public_key.describe();
    const std::optional<SignatureScheme> named = signature_scheme_of(key);
    if (named && !hash) hash = hash_of(*named);
    const bool wants_pss = description.pss_only || (named && std::holds_alternative<Pss>(*named));
    if (arguments.text("scheme", wants_pss ? "pss" : "pkcs1") == "pkcs1") {
        arguments.refuse({"mgf1-hash", "salt-len"}, "applies only with --scheme pss");
        return Pkcs1v15{hash.value_or(Hash::sha256)};
    }
    Pss pss = description.pss_limits.value_or(Pss{});
    if (hash) pss.hash = *hash;
    if (arguments.has("mgf1-hash")) pss.mgf1_hash = hash_option(arguments, "mgf1-hash");
    if (arguments.has("salt-len")) pss.salt_length = salt_length(arguments);
    return pss;
}

}  // namespace

std::vector<Option> signature_options() {
    return {{"scheme", 0, "SCHEME", "Padding", Hint::one_of({"pkcs1", "pss"})},
            {"hash", 0, "H", "Hash of the file", hash_hint()},
            {"mgf1-hash", 0, "H", "Hash of PSS's mask, by default the same", hash_hint()},
            {"salt-len", 0, "N", "Bytes of PSS salt"}};
}

SignatureScheme signing_scheme(const Arguments& arguments, const StoredKey& key,
                               std::optional<Hash> hash) {
    const SignatureScheme scheme =
        scheme_for(arguments, key, hash ? hash : hash_option(arguments, "hash"));
    key.private_key.value().sign_batch({}, scheme);
    const std::optional<SignatureScheme> named = signature_scheme_of(key);
    if (named && describe_scheme(*named) != describe_scheme(scheme)) warn_of_other_alg(key);
    return scheme;
}

SignaturePolicy verifying_policy(const Arguments& arguments) {
    SignaturePolicy policy;
    policy.mgf1_hash = hash_option(arguments, "mgf1-hash");
    policy.salt_length = salt_length(arguments);
    policy.pss = arguments.text("scheme") != "pkcs1";
    if (!policy.pss)
        arguments.refuse({"mgf1-hash", "salt-len"}, "does not apply with --scheme pkcs1");
    // Whoever pins a part of PSS does not mean to accept a signature that has no such part.
    policy.pkcs1 = arguments.text("scheme") != "pss" && !policy.mgf1_hash && !policy.salt_length;
    if (const std::optional<Hash> hash = hash_option(arguments, "hash")) policy.hashes = {*hash};
    return policy;
}

std::string describe_scheme(const SignatureScheme& scheme) {
    const Pss* pss = std::get_if<Pss>(&scheme);
    if (pss == nullptr) return "pkcs1, " + hash_name(std::get<Pkcs1v15>(scheme).hash);
    std::string text = "pss, " + hash_name(pss->hash);
    if (pss->mgf1_hash && pss->mgf1_hash != pss->hash)
        text += ", mgf1 " + hash_name(*pss->mgf1_hash);
    return text + ", salt " + std::to_string(pss->salt_length.value_or(digest_size(pss->hash)));
}

std::string options_for(const SignatureScheme& scheme) {
    const Pss* pss = std::get_if<Pss>(&scheme);
    if (pss == nullptr)
        return "--scheme pkcs1 --hash " + hash_name(std::get<Pkcs1v15>(scheme).hash);
    std::string text = "--scheme pss --hash " + hash_name(pss->hash);
    if (pss->mgf1_hash && pss->mgf1_hash != pss->hash)
        text += " --mgf1-hash " + hash_name(*pss->mgf1_hash);
    return pss->salt_length ? text + " --salt-len " + std::to_string(*pss->salt_length) : text;
}

std::vector<Option> encryption_options(const std::string& format_help) {
    return {{"format", 0, "FORMAT", format_help, Hint::one_of({"age", "oaep", "pkcs1", "raw"})},
            {"hash", 0, "H", "OAEP's hash, by default sha256", hash_hint()},
            {"mgf1-hash", 0, "H", "Hash of OAEP's mask, by default the same", hash_hint()},
            {"label", 0, "TEXT", "OAEP's label"},
            {"label-hex", 0, "HEX", "OAEP's label, in hex"}};
}

std::optional<EncryptionScheme> block_scheme(const Arguments& arguments,
                                             const std::string& format) {
    if (format == "oaep") {
        return Oaep{hash_option(arguments, "hash").value_or(Hash::sha256),
                    hash_option(arguments, "mgf1-hash"), oaep_label(arguments)};
    }
    arguments.refuse({"hash", "mgf1-hash", "label", "label-hex"},
                     "applies only with --format oaep, not to " + format);
    if (format == "age") return std::nullopt;
    if (format == "pkcs1") return Pkcs1v15Encryption{};
    io::warn("raw is textbook RSA, without padding; it is not secure for real data");
    return Raw{};
}

EncryptionScheme with_default_of(const KeyUses& key, const Arguments& arguments,
                                 EncryptionScheme scheme) {
    const std::optional<EncryptionScheme> named = encryption_scheme_of(key);
    const Oaep* wanted = named ? std::get_if<Oaep>(&*named) : nullptr;
    Oaep* oaep = std::get_if<Oaep>(&scheme);
    if (oaep != nullptr && wanted != nullptr && !arguments.has("hash")) oaep->hash = wanted->hash;
    return scheme;
}

EncryptionScheme encrypting_scheme(const StoredKey& key, const Arguments& arguments,
                                   const EncryptionScheme& given) {
    EncryptionScheme scheme = with_default_of(key, arguments, given);
    const std::optional<EncryptionScheme> named = encryption_scheme_of(key);
    if (named && !same_padding(*named, scheme)) warn_of_other_alg(key);
    return scheme;
}

bool same_padding(const EncryptionScheme& a, const EncryptionScheme& b) {
    const auto hashes = [](const Oaep& oaep) {
        return std::pair(oaep.hash, oaep.mgf1_hash.value_or(oaep.hash));
    };
    return a.index() == b.index() && (!std::holds_alternative<Oaep>(a) ||
                                      hashes(std::get<Oaep>(a)) == hashes(std::get<Oaep>(b)));
}

}  // namespace rsakit::app
