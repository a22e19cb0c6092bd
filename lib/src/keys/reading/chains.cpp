#include "keys/reading/detect.hpp"

#include <map>
#include <set>

namespace rsakit::keys {
namespace {

using Chain = std::vector<Entry*>;

/// Makes issuers of those that are not first, provided that one is.
template <class IsFirst>
bool keep_first(Chain& chain, IsFirst is_first) {
    const auto rest = std::partition(chain.begin(), chain.end(), is_first);
    if (rest == chain.begin()) return false;
    std::for_each(rest, chain.end(), [](Entry* entry) { entry->standing = Standing::issuer; });
    chain.erase(rest, chain.end());
    return true;
}

}  // namespace

void mark_issuers(std::vector<Entry>& entries) {
    Chain chain;
    std::set<Bytes> private_moduli;
    for (Entry& entry : entries) {
        if (entry.standing != Standing::live) continue;
        if (entry.certificate && !entry.lineage)
            entry.lineage = std::make_shared<formats::Lineage>();
        if (entry.certificate) chain.push_back(&entry);
        if (entry.is_private && !entry.key.n.empty()) private_moduli.insert(entry.key.n);
    }
    if (keep_first(chain,
                   [&](const Entry* entry) { return private_moduli.count(entry->key.n) != 0; }))
        return;

    // The keys that were certified under each name or key identifier.
    std::map<std::string, std::set<std::string>> issued;
    std::set<std::string> present;
    for (const Entry* entry : chain) {
        const formats::Lineage& lineage = *entry->lineage;
        present.insert({lineage.subject, lineage.key_id});
        if (lineage.self_signed) continue;
        issued[lineage.issuer].insert(lineage.key);
        issued[lineage.issuer_key_id].insert(lineage.key);
    }
    issued.erase("");
    present.erase("");
    // A chain with a gap in it ends in a certificate whose issuer is absent.
    const bool has_gap = std::any_of(chain.begin(), chain.end(), [&](const Entry* entry) {
        const formats::Lineage& lineage = *entry->lineage;
        return !lineage.self_signed &&
               present.count(lineage.issuer) + present.count(lineage.issuer_key_id) == 0;
    });
    keep_first(chain, [&](const Entry* entry) {
        const formats::Lineage& lineage = *entry->lineage;
        const auto issued_another = [&](const std::string& name) {
            const auto keys = issued.find(name);
            return keys != issued.end() && keys->second.size() > keys->second.count(lineage.key);
        };
        return !issued_another(lineage.subject) && !issued_another(lineage.key_id);
    });

    const bool lost_leaf = std::any_of(chain.begin(), chain.end(), [&](const Entry* entry) {
        return entry->key.n.empty() && !entry->lineage->self_signed;
    });
    if (!has_gap || !lost_leaf) return;
    keep_first(chain, [&](const Entry* entry) {
        return entry->key.n.empty() || !entry->lineage->is_authority;
    });
}

}  // namespace rsakit::keys
