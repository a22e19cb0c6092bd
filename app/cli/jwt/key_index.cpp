#include "jwt/key_index.hpp"

#include <utility>

#include <rsakit/wording.hpp>

namespace rsakit::app::jwt {

KeyIndex::KeyIndex(KeySet keys) : keys_(std::move(keys)) {
    const auto group_of = [&](const KeyInfo& entry) -> Group& {
        return has_kid(entry) ? by_kid_[entry.name] : nameless_;
    };
    for (std::size_t i = 0; i < keys_.keys.size(); ++i) {
        all_.members.push_back(i);
        group_of(keys_.keys[i]).members.push_back(i);
    }
    for (std::size_t i = 0; i < keys_.excluded.size(); ++i) {
        all_.excluded.push_back(i);
        group_of(keys_.excluded[i]).excluded.push_back(i);
    }
}

const KeyIndex::Candidates& KeyIndex::find(const std::optional<std::string>& kid,
                                           const Algorithm& algorithm) {
    const std::lock_guard lock(mutex_);
    Group& group = kid ? group_for(*kid) : all_;
    const auto known = group.by_algorithm.find(&algorithm);
    if (known != group.by_algorithm.end()) return known->second;
    Candidates candidates = {select(group, algorithm), &group == &nameless_ && !by_kid_.empty()};
    return group.by_algorithm.emplace(&algorithm, std::move(candidates)).first->second;
}

std::string KeyIndex::explain_unknown(const std::string& kid) const {
    constexpr std::size_t most_listed = 16;
    std::string known;
    auto next = by_kid_.begin();
    for (std::size_t i = 0; i < most_listed && next != by_kid_.end(); ++i, ++next)
        known += (i == 0 ? "" : ", ") + quote(next->first);
    return "no key has the token's \"kid\", " + quote(kid) + "; the known ones are " + known +
           (next == by_kid_.end() ? "" : " and more");
}

KeyIndex::Group& KeyIndex::group_for(const std::string& kid) {
    if (const auto named = by_kid_.find(kid); named != by_kid_.end()) return named->second;
    if (!by_thumbprint_) by_thumbprint_ = index_thumbprints();
    const auto found = by_thumbprint_->find(kid);
    return found == by_thumbprint_->end() ? nameless_ : found->second;
}

KeyIndex::Groups KeyIndex::index_thumbprints() const {
    Groups groups;
    for (const std::size_t i : all_.members)
        groups[keys_.keys[i].public_key.fingerprint(Fingerprint::jwk)].members.push_back(i);
    for (const std::size_t i : all_.excluded) {
        if (const std::optional<PublicKey>& key = keys_.excluded[i].public_key)
            groups[key->fingerprint(Fingerprint::jwk)].excluded.push_back(i);
    }
    return groups;
}

KeySet KeyIndex::select(const Group& group, const Algorithm& algorithm) const {
    KeySet set;
    set.files = keys_.files;
    set.keys.reserve(group.members.size());
    for (const std::size_t i : group.members) {
        const StoredKey& key = keys_.keys[i];
        if (std::string reason = obstacle(key, algorithm); reason.empty())
            set.keys.push_back(key);
        else
            set.excluded.push_back({key, Exclusion::restricted, std::move(reason), key.public_key});
    }
    for (const std::size_t i : group.excluded) set.excluded.push_back(keys_.excluded[i]);
    for (const ExcludedKey& entry : set.excluded) {
        if (entry.is_missed()) set.left_out.push_back(set.explain(entry));
    }
    return set;
}

}  // namespace rsakit::app::jwt
