// What one entry's own data says about using it.
#include <ctime>

#include <rsakit/key_set.hpp>
#include <rsakit/wording.hpp>

#include "formats/jwk/jwk.hpp"
#include "keys/members.hpp"
#include "rsa/key/keys.hpp"

namespace rsakit {
namespace {

/// The last digits of a JOSE algorithm (RFC 7518), after `family`.
std::optional<Hash> hash_after(std::string_view family, std::string_view alg) {
    if (alg.substr(0, family.size()) != family) return std::nullopt;
    alg.remove_prefix(family.size());
    if (alg == "1") return Hash::sha1;
    if (alg == "256") return Hash::sha256;
    if (alg == "384") return Hash::sha384;
    if (alg == "512") return Hash::sha512;
    return std::nullopt;
}

}  // namespace

std::optional<SignatureScheme> signature_scheme_of(const KeyUses& uses) {
    if (const auto hash = hash_after("RS", uses.alg)) return Pkcs1v15{*hash};
    if (const auto hash = hash_after("PS", uses.alg)) return Pss{*hash};
    return std::nullopt;
}

std::optional<EncryptionScheme> encryption_scheme_of(const KeyUses& uses) {
    if (uses.alg == "RSA1_5") return Pkcs1v15Encryption{};
    if (uses.alg == "RSA-OAEP") return Oaep{Hash::sha1};
    if (const auto hash = hash_after("RSA-OAEP-", uses.alg)) return Oaep{*hash};
    return std::nullopt;
}

std::string restriction_against(const KeyUses& uses, Operation operation) {
    if (operation == Operation::decrypt || operation == Operation::extract) return {};
    const bool encrypts = operation == Operation::encrypt;
    const std::string verb = encrypts                       ? "encrypt"
                             : operation == Operation::sign ? "sign"
                                                            : "verify";
    const auto forbids = [&](const std::string& what) {
        return "the key's " + what + ", so it may not " + verb;
    };
    if (!uses.use.empty() && uses.use != (encrypts ? "enc" : "sig"))
        return forbids("\"use\" is " + quote(uses.use));
    const auto lists = [&](const std::string& name) {
        return std::find(uses.key_ops->begin(), uses.key_ops->end(), name) != uses.key_ops->end();
    };
    if (uses.key_ops && !lists(verb) && !(encrypts && lists("wrapKey")))
        return forbids("\"key_ops\" lacks " + quote(verb));
    const bool fits =
        encrypts ? encryption_scheme_of(uses).has_value() : signature_scheme_of(uses).has_value();
    return uses.alg.empty() || fits ? "" : forbids("\"alg\" is " + quote(uses.alg));
}

bool keys::is_restricted(const StoredKey& key, Operation operation) {
    if (operation == Operation::decrypt || operation == Operation::extract) return false;
    if (operation == Operation::encrypt ? key.barred_from_encryption : key.barred_from_signatures)
        return true;
    if (!key.restricts()) return false;
    // A private key that may sign has a public half that may verify.
    const bool as_half = operation != Operation::sign && key.private_key;
    return !restriction_against(as_half ? formats::public_counterpart(key) : KeyUses(key),
                                operation)
                .empty();
}

StoredKey with_restrictions(StoredKey key) {
    const auto allowing = [&](Operation signing) {
        return rsa::Purposes{!keys::is_restricted(key, signing),
                             !keys::is_restricted(key, Operation::encrypt)};
    };
    key.public_key = rsa::limit_to(allowing(Operation::verify), key.public_key);
    if (key.private_key)
        key.private_key = rsa::limit_to(allowing(Operation::sign), *key.private_key);
    return key;
}

std::optional<Exclusion> exclusion_of(const StoredKey& key, Operation operation) {
    const bool is_public = operation == Operation::verify || operation == Operation::encrypt;
    const bool is_aside =
        key.standing == Standing::commented || key.standing == Standing::authority;
    if (key.standing != Standing::live && operation != Operation::decrypt &&
        (is_public || !is_aside))
        return Exclusion::standing;
    if (!is_public && operation != Operation::extract && !key.private_key)
        return Exclusion::public_only;
    if (keys::is_restricted(key, operation)) return Exclusion::restricted;
    if (is_public && key.too_small) return Exclusion::too_small;
    if (operation == Operation::encrypt && key.public_key.describe().pss_only)
        return Exclusion::unusable;
    return std::nullopt;
}

std::string format_time(std::int64_t seconds) {
    const std::time_t time = seconds;
    std::tm parts{};
    char text[48] = "";
    if (gmtime_r(&time, &parts)) std::strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%SZ", &parts);
    return text;
}

std::string date_warning(const KeyInfo& entry, std::int64_t now) {
    if (entry.not_after && now > *entry.not_after)
        return "the certificate expired on " + format_time(*entry.not_after).substr(0, 10);
    if (entry.not_before && now < *entry.not_before)
        return "the certificate is not valid until " + format_time(*entry.not_before);
    return {};
}

}  // namespace rsakit
