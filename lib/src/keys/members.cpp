// Which keys count.
#include "keys/members.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include <rsakit/error.hpp>

#include "formats/jwk/jwk.hpp"

namespace rsakit {
namespace keys {
namespace {

using Judge = std::function<std::optional<Exclusion>(const StoredKey&)>;

std::string word_standing(Standing standing) {
    if (standing == Standing::revoked) return "the key is marked @revoked";
    if (standing == Standing::commented)
        return "the key is commented out; remove the comment's mark to use it";
    if (standing == Standing::authority)
        return "this is an SSH cert-authority, which only vouches for other keys";
    return "this is an authority's certificate, which cannot stand in for the other in the file";
}

std::string word_exclusion(const StoredKey& key, Exclusion why, Operation operation) {
    switch (why) {
        case Exclusion::standing:
            return word_standing(key.standing);
        case Exclusion::too_small:
            return "the key has only " + std::to_string(key.public_key.bits()) +
                   " bits, and one under " + std::to_string(min_trusted_bits) +
                   " can be factored; to use it anyway, give --insecure";
        case Exclusion::public_only:
            return std::string(key.certificate
                                   ? "this is a certificate, which holds only a public key"
                                   : "this is a public key") +
                   "; decrypting or signing needs the private one";
        case Exclusion::restricted:
            return key.restricts() ? restriction_against(key, operation)
                                   : "the same key is also given as a JWK that rules this out";
        case Exclusion::unusable:
            break;
    }
    return "this is an RSA-PSS key, which is only for PSS signatures";
}

Bytes modulus_of(const PublicKey& key) {
    return key.to_numbers().n;
}

template <class Key>
void sort_by_place(std::vector<Key>& all) {
    const auto earlier = [](const KeyInfo& a, const KeyInfo& b) {
        return std::pair(a.file, a.line) < std::pair(b.file, b.line);
    };
    if (!std::is_sorted(all.begin(), all.end(), earlier))
        std::stable_sort(all.begin(), all.end(), earlier);
}

/// Calls `use` with each entry, member or not, and with its key if that is sound.
template <class Set, class Use>
void for_each_entry(Set& set, Use use) {
    for (auto& key : set.keys) use(key, &key.public_key);
    for (auto& entry : set.excluded) use(entry, entry.public_key ? &*entry.public_key : nullptr);
}

/// A key that is set aside gives way to any live entry of its file.
Judge yielding_to_live(const KeySet& set, Judge judge) {
    std::set<std::size_t> files;
    for_each_entry(set, [&](const KeyInfo& entry, const PublicKey* /*key*/) {
        if (entry.standing == Standing::live) files.insert(entry.file);
    });
    return [files = std::move(files), judge = std::move(judge)](const StoredKey& key) {
        return key.standing != Standing::live && files.count(key.file) != 0 ? Exclusion::standing
                                                                            : judge(key);
    };
}

/// A chain has one live certificate, its leaf. More than that are likely a bundle of CAs.
void refuse_bundles(const KeySet& set) {
    std::map<std::size_t, std::set<std::string>> certified;
    for_each_entry(set, [&](const KeyInfo& entry, const PublicKey* key) {
        if (!entry.certificate || entry.standing != Standing::live) return;
        std::set<std::string>& keys = certified[entry.file];
        keys.insert(key ? key->fingerprint() : std::to_string(keys.size()));
    });
    for (const StoredKey& key : set.keys) {
        const std::size_t count = key.certificate ? certified[key.file].size() : 0;
        if (count < 2) continue;
        const bool named = key.file < set.files.size() && !set.files[key.file].empty();
        throw Error(
            ErrorCode::key,
            (named ? set.files[key.file] : "the file") + " holds " + std::to_string(count) +
                " certificates that are not one chain, as a bundle of CAs does; pick one with "
                "--kid, or give each recipient's with a -k of its own");
    }
}

void refuse_missed(const KeySet& set) {
    std::string all;
    for (const ExcludedKey& entry : set.excluded) {
        if (entry.is_missed()) all += (all.empty() ? "" : "; ") + set.explain(entry);
    }
    if (all.empty()) return;
    if (set.keys.empty()) throw Error(ErrorCode::key, "nobody who is listed could decrypt: " + all);
    throw Error(ErrorCode::key, "not everybody who is listed could decrypt: " + all +
                                    "; to encrypt to the rest, give --skip-unusable");
}

/// Takes out the members that the judge has a reason against. `operation` is for the wording.
void exclude(KeySet& set, Operation operation, const Judge& judge) {
    const auto gone = std::remove_if(set.keys.begin(), set.keys.end(), [&](const StoredKey& key) {
        const std::optional<Exclusion> why = judge(key);
        if (why)
            set.excluded.push_back(
                {key, *why, word_exclusion(key, *why, operation), key.public_key, key.private_key});
        return why.has_value();
    });
    set.keys.erase(gone, set.keys.end());
    sort_by_place(set.excluded);
    word_left_out(set);
}

/// Makes a member of every sound key, to be judged anew.
void readmit(KeySet& set) {
    for (ExcludedKey& entry : std::exchange(set.excluded, {})) {
        if (entry.public_key && entry.why != Exclusion::unusable)
            set.keys.emplace_back(*entry.public_key, entry.private_key,
                                  std::move(static_cast<KeyInfo&>(entry)));
        else
            set.excluded.push_back(std::move(entry));
    }
    sort_by_place(set.keys);
}

}  // namespace

void sort_out_as_loaded(KeySet& set, KeyPart part) {
    exclude(set, Operation::extract,
            yielding_to_live(set, [part](const StoredKey& key) -> std::optional<Exclusion> {
                if (key.private_key) return exclusion_of(key, Operation::extract);
                if (key.standing != Standing::live) return Exclusion::standing;
                if (part == KeyPart::private_key) return Exclusion::public_only;
                return key.too_small ? std::optional(Exclusion::too_small) : std::nullopt;
            }));
    revoke(set);
    share_restrictions(set);
}

void share_restrictions(KeySet& set) {
    const auto is_plain = [](const KeyInfo& entry) { return !entry.jwk && !entry.restricts(); };
    if (std::none_of(set.keys.begin(), set.keys.end(), is_plain) &&
        std::none_of(set.excluded.begin(), set.excluded.end(), is_plain))
        return;
    struct Allowed {
        bool signatures = false, encryption = false;
    };
    std::map<Bytes, Allowed> by_modulus;
    for_each_entry(set, [&](const KeyInfo& entry, const PublicKey* key) {
        if (!key || !entry.restricts() || entry.standing != Standing::live) return;
        // Either half's operation shows what the key is for.
        const KeyUses uses = formats::public_counterpart(entry);
        Allowed& allowed = by_modulus[modulus_of(*key)];
        allowed.signatures |= restriction_against(uses, Operation::verify).empty();
        allowed.encryption |= restriction_against(uses, Operation::encrypt).empty();
    });
    if (by_modulus.empty()) return;
    for_each_entry(set, [&](KeyInfo& entry, const PublicKey* key) {
        if (!key || !is_plain(entry)) return;
        const auto twins = by_modulus.find(modulus_of(*key));
        if (twins == by_modulus.end()) return;
        entry.barred_from_signatures = !twins->second.signatures;
        entry.barred_from_encryption = !twins->second.encryption;
    });
}

bool is_unread_revocation(const ExcludedKey& entry) noexcept {
    return entry.standing == Standing::revoked && entry.kind == EntryKind::damaged &&
           entry.fingerprint.empty();
}

void revoke(KeySet& set) {
    std::set<Bytes> moduli;
    std::set<std::string> others;
    for (const ExcludedKey& entry : set.excluded) {
        if (entry.standing != Standing::revoked) continue;
        if (entry.public_key) moduli.insert(modulus_of(*entry.public_key));
        if (!entry.fingerprint.empty()) others.insert(entry.fingerprint);
    }
    if (moduli.empty() && others.empty()) return;
    const auto is_revoked = [&](const PublicKey& key) {
        return moduli.count(modulus_of(key)) != 0;
    };
    exclude(set, Operation::extract, [&](const StoredKey& key) {
        return is_revoked(key.public_key) ? std::optional(Exclusion::standing) : std::nullopt;
    });
    for (ExcludedKey& entry : set.excluded) {
        if (entry.public_key ? !is_revoked(*entry.public_key)
                             : others.count(entry.fingerprint) == 0)
            continue;
        entry.standing = Standing::revoked;
        entry.why = Exclusion::standing;
        entry.reason = word_standing(entry.standing);
    }
    word_left_out(set);
}

void word_left_out(KeySet& set) {
    set.left_out.clear();
    for (const ExcludedKey& entry : set.excluded) {
        if (entry.is_missed() || entry.standing == Standing::revoked)
            set.left_out.push_back(set.explain(entry));
    }
}

void require_member(const KeySet& set) {
    if (!set.keys.empty()) return;
    if (set.excluded.empty()) refuse_set(set, "the set holds no key");
    // The entry that came nearest to serving is the one that was meant.
    const auto distance = [](const ExcludedKey& entry) {
        const bool set_aside =
            entry.why == Exclusion::standing && entry.standing != Standing::revoked;
        return std::tuple(set_aside, entry.why == Exclusion::public_only,
                          entry.kind == EntryKind::other, entry.why);
    };
    const ExcludedKey& nearest = *std::min_element(
        set.excluded.begin(), set.excluded.end(),
        [&](const ExcludedKey& a, const ExcludedKey& b) { return distance(a) < distance(b); });
    if (set.excluded.size() == 1 && set.files.size() == 1) refuse_set(set, nearest.reason);
    throw Error(ErrorCode::key, set.explain(nearest));
}

void refuse_set(const KeySet& set, const std::string& reason) {
    const bool named = set.files.size() == 1 && !set.files[0].empty();
    throw Error(ErrorCode::key, named ? set.files[0] + ": " + reason : reason);
}

}  // namespace keys

void KeySet::check_revocations() const {
    const auto unread = std::find_if(excluded.begin(), excluded.end(), keys::is_unread_revocation);
    if (unread != excluded.end())
        throw Error(ErrorCode::key, explain(*unread) + "; mend or remove this @revoked line");
}

KeySet KeySet::members_for(Operation operation, IfUnusable unusable) const {
    KeySet set = *this;
    const bool trusts = operation == Operation::verify || operation == Operation::encrypt;
    const bool yields = operation == Operation::sign || operation == Operation::extract;
    const keys::Judge judge = [&](const StoredKey& key) { return exclusion_of(key, operation); };
    keys::readmit(set);
    keys::exclude(set, operation, yields ? keys::yielding_to_live(set, judge) : judge);
    if (operation == Operation::encrypt && set.keys.empty() && set.left_out.size() > 1)
        keys::refuse_missed(set);
    keys::require_member(set);
    if (trusts) check_revocations();
    if (operation != Operation::encrypt) return set;
    keys::refuse_bundles(set);
    if (unusable == IfUnusable::refuse) keys::refuse_missed(set);
    return set;
}

}  // namespace rsakit
