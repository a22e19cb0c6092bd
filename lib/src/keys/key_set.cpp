#include <algorithm>
#include <map>
#include <set>

#include <rsakit/error.hpp>
#include <rsakit/key_set.hpp>
#include <rsakit/wording.hpp>

#include "formats/jwk/jwk.hpp"
#include "formats/text/text.hpp"
#include "formats/write_key.hpp"
#include "keys/members.hpp"
#include "keys/reading/read.hpp"
#include "num/limbs.hpp"
#include "rsa/key/factor.hpp"
#include "rsa/key/keys.hpp"
#include "rsa/key/private_exponent.hpp"
#include "rsa/secret_scope.hpp"

namespace rsakit {
namespace {

/// For a key that has its primes but not d.
formats::KeyMaterial with_exponent(formats::KeyMaterial material) {
    rsa::make_public_key(material);  // Bounds the sizes of n and e.
    const Nat e = Nat::from_bytes(material.e);
    std::vector<ByteView> given = {material.p, material.q};
    for (const OtherPrime& other : material.other_primes) given.emplace_back(other.prime);
    rsa::require_supported_prime_count(given.size());
    std::vector<SecretNat> primes;
    SecretNat product(Nat(1));
    for (const ByteView prime : given) {
        primes.push_back(SecretNat::from_bytes(prime.subview(0, material.n.size() + 1)));
        product = secret::multiply(product, primes.back());
    }
    // Every key that loads passes.
    const bool factors = limbs::equal(product, Nat::from_bytes(material.n)).declassify();
    const auto d = factors ? rsa::private_exponent(primes, e) : std::nullopt;
    if (!d) throw Error(ErrorCode::key, "the key is damaged: its primes do not fit n and e");
    material.d = d->to_bytes(material.n.size());
    return material;
}

/// Throws a key error if the numbers are no key.
StoredKey validate(const formats::Entry& entry, KeyPart part, const Options& options) {
    const rsa::KeyMaterial& material = entry.key;
    std::optional<PrivateKey> secret;
    if (part != KeyPart::public_key && entry.is_private && entry.problem.empty())
        secret = material.is_private() ? rsa::make_private_key(material, options)
                                       : rsa::make_private_key(with_exponent(material), options);
    StoredKey key(secret ? secret->public_key() : rsa::make_public_key(material, options), secret,
                  entry);
    key.too_small = key.public_key.bits() < min_trusted_bits && !options.insecure;
    if (entry.is_private && !secret) static_cast<KeyUses&>(key) = formats::public_counterpart(key);
    return key;
}

/// Adds an entry as a member, if it is a key that has what is wanted of it.
void admit(KeySet& set, formats::Entry entry, KeyPart part, const Options& options) {
    std::optional<PublicKey> half;
    if (entry.kind == EntryKind::rsa && !entry.audit_only) {
        try {
            StoredKey key = validate(entry, part, options);
            if (entry.problem.empty() || part == KeyPart::public_key)
                return set.keys.push_back(std::move(key));
            half = key.public_key;
        } catch (const Error& error) {
            if (error.code() != ErrorCode::key) throw;
            entry.fingerprint = formats::ssh_fingerprint(entry.key);
            entry.set_kind(EntryKind::damaged, error.what());
        }
    }
    const bool unwanted = part == KeyPart::private_key && !entry.is_private;
    const Exclusion why = entry.standing != Standing::live ? Exclusion::standing
                          : unwanted                       ? Exclusion::public_only
                                                           : Exclusion::unusable;
    set.excluded.push_back({entry, why, entry.problem, half, {}, entry.fingerprint});
}

/// "1) a; 2) b; and 7 more".
std::string listing(const KeySet& set, const std::vector<const ExcludedKey*>& others) {
    constexpr std::size_t most_listed = 8;
    const std::size_t count = set.keys.size() + others.size();
    std::string text;
    for (std::size_t i = 0; i < std::min(count, most_listed); ++i) {
        text += (i == 0 ? "" : "; ") + std::to_string(i + 1) + ") ";
        if (i >= set.keys.size()) {
            text += set.explain(*others[i - set.keys.size()]);
            continue;
        }
        const StoredKey& key = set.keys[i];
        text += (key.name.empty() ? "" : quote(key.name) + ", ") +
                std::to_string(key.public_key.bits()) + "-bit " +
                (key.private_key ? "private" : "public") + " key " +
                key.public_key.fingerprint(Fingerprint::ssh) + " (" + key.form + ")";
    }
    return count > most_listed ? text + "; and " + std::to_string(count - most_listed) + " more"
                               : text;
}

/// A fingerprint outranks a name, which anybody who adds a key to a file may choose.
int rank_as(const KeyInfo& entry, const PublicKey* key, std::string_view kid) {
    constexpr std::size_t thumbprint_size = 43;
    const auto is = [&](Fingerprint kind) { return key && key->fingerprint(kind) == kid; };
    const bool fingerprint = kid.substr(0, 7) == "SHA256:"
                                 ? is(Fingerprint::ssh) || is(Fingerprint::spki)
                                 : kid.size() == thumbprint_size && is(Fingerprint::jwk);
    const bool host = !entry.hosts.empty() &&
                      formats::contains("," + entry.hosts + ",", "," + std::string(kid) + ",");
    return (fingerprint ? 2 : 0) + (!kid.empty() && (entry.name == kid || host) ? 1 : 0);
}

/// RFC 7517, section 4.5, lets keys share a `kid` only if an application can choose between them.
bool clash(const StoredKey& a, const StoredKey& b) {
    const auto differ = [](const std::string& x, const std::string& y) {
        return !x.empty() && !y.empty() && x != y;
    };
    return !differ(a.use, b.use) && !differ(a.alg, b.alg) &&
           a.public_key.to_numbers().n != b.public_key.to_numbers().n;
}

}  // namespace

KeySet KeySet::read(ByteView contents, KeyPart part, std::string file_name,
                    const PassphraseSource& passphrase, const Options& options) {
    const rsa::SecretScope scope;
    std::vector<formats::Entry> entries = keys::read_entries(contents, part, passphrase);
    KeySet set;
    set.files = {std::move(file_name)};
    set.keys.reserve(entries.size());
    for (formats::Entry& entry : entries) admit(set, std::move(entry), part, options);
    keys::sort_out_as_loaded(set, part);
    return set;
}

KeySet KeySet::load(ByteView contents, KeyPart part, const PassphraseSource& passphrase,
                    const Options& options) {
    KeySet set = read(contents, part, {}, passphrase, options);
    keys::require_member(set);
    return set;
}

void KeySet::add(KeySet other) {
    const auto append = [&](auto& to, auto& from) {
        for (KeyInfo& entry : from) entry.file += files.size();
        if (to.empty()) return to.swap(from);
        std::move(from.begin(), from.end(), std::back_inserter(to));
    };
    append(keys, other.keys);
    append(excluded, other.excluded);
    files.insert(files.end(), other.files.begin(), other.files.end());
    left_out.insert(left_out.end(), other.left_out.begin(), other.left_out.end());
    keys::revoke(*this);
    keys::share_restrictions(*this);
}

KeySet KeySet::find(std::string_view kid) const {
    KeySet chosen;
    int best = 1;
    const auto is_best = [&](int rank) {
        if (rank > best) chosen = {};
        best = std::max(best, rank);
        return rank == best;
    };
    for (const StoredKey& key : keys) {
        if (is_best(rank_as(key, &key.public_key, kid))) chosen.keys.push_back(key);
    }
    for (const ExcludedKey& entry : excluded) {
        const int rank = rank_as(entry, entry.public_key ? &*entry.public_key : nullptr, kid);
        if (is_best(!kid.empty() && entry.fingerprint == kid ? 2 : rank))
            chosen.excluded.push_back(entry);
    }
    const auto is_sound = [](const ExcludedKey& entry) { return entry.public_key.has_value(); };
    if (!chosen.keys.empty() ||
        std::any_of(chosen.excluded.begin(), chosen.excluded.end(), is_sound)) {
        std::copy_if(excluded.begin(), excluded.end(), std::back_inserter(chosen.excluded),
                     keys::is_unread_revocation);
    }
    chosen.files = files;
    keys::word_left_out(chosen);
    return chosen;
}

KeySet KeySet::named(std::string_view kid) const {
    KeySet chosen = find(kid);
    if (chosen.keys.empty() && chosen.excluded.empty()) {
        std::vector<const ExcludedKey*> others;
        others.reserve(excluded.size());
        for (const ExcludedKey& entry : excluded) others.push_back(&entry);
        keys::refuse_set(*this, "no key has the name or fingerprint " + quote(kid) +
                                    "; the keys are: " + listing(*this, others));
    }
    const auto may_serve = [](const ExcludedKey& entry) {
        return entry.public_key && entry.why != Exclusion::unusable;
    };
    if (std::none_of(chosen.excluded.begin(), chosen.excluded.end(), may_serve))
        keys::require_member(chosen);
    return chosen;
}

const StoredKey& KeySet::only() const {
    keys::require_member(*this);
    std::vector<const ExcludedKey*> doubts;
    for (const ExcludedKey& entry : excluded) {
        const bool unread = entry.kind == EntryKind::damaged || entry.kind == EntryKind::unopened;
        if (entry.is_missed() && (unread || entry.public_key)) doubts.push_back(&entry);
    }
    if (keys.size() == 1 && doubts.empty()) return keys.front();
    std::set<std::pair<Bytes, Bytes>> different;
    for (const StoredKey& key : keys) {
        KeyNumbers numbers = key.public_key.to_numbers();
        different.emplace(std::move(numbers.n), std::move(numbers.e));
    }
    if (const std::size_t count = different.size() + doubts.size(); count > 1) {
        const auto is_unopened = [](const KeyInfo* entry) {
            return entry->kind == EntryKind::unopened;
        };
        const bool unsure = std::any_of(doubts.begin(), doubts.end(), is_unopened);
        keys::refuse_set(*this,
                         (unsure ? "there may be " : "there are ") + std::to_string(count) +
                             " different keys; pick one by its name or fingerprint (--kid): " +
                             listing(*this, doubts));
    }
    const auto secret = std::find_if(keys.begin(), keys.end(),
                                     [](const StoredKey& key) { return key.private_key; });
    return secret == keys.end() ? keys.front() : *secret;
}

Bytes KeySet::to_jwks() const {
    constexpr std::size_t most_under_one_kid = 64;
    std::string text = "{\n  \"keys\": [";
    std::set<std::string> written;
    std::map<std::string, std::vector<const StoredKey*>> named;
    for (const StoredKey& key : keys) {
        const rsa::KeyMaterial material = rsa::material_of(key.public_key);
        formats::check_export(material, {KeyFormat::jwk});
        const std::string kid =
            key.name_is_kid && !key.name.empty() ? key.name : formats::jwk_thumbprint(material);
        const auto [member, is_new] =
            written.emplace(ByteView(formats::write_jwk(material, false, kid, key, "    ")).text());
        if (!is_new) continue;
        text += (written.size() == 1 ? "\n    " : ",\n    ") + *member;
        for (const StoredKey* other : named[kid]) {
            if (!clash(key, *other) && named[kid].size() < most_under_one_kid) continue;
            throw Error(ErrorCode::key, "two keys have the kid " + quote(kid) +
                                            ", and neither \"use\" nor \"alg\" tells them apart: " +
                                            locate(*other) + " and " + locate(key) +
                                            "; rename one");
        }
        named[kid].push_back(&key);
    }
    text += "\n  ]\n}\n";
    return {text.begin(), text.end()};
}

std::string KeySet::locate(const KeyInfo& entry) const {
    return keys::locate(entry, entry.file < files.size() ? files[entry.file] : "");
}

std::string KeySet::explain(const ExcludedKey& entry) const {
    return locate(entry) + ": " + entry.reason;
}

}  // namespace rsakit
