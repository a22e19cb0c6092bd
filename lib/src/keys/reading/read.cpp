#include "keys/reading/read.hpp"

#include <map>
#include <set>
#include <tuple>

#include <rsakit/wording.hpp>

#include "formats/entry/unlocker.hpp"
#include "keys/reading/detect.hpp"

namespace rsakit::keys {
namespace {

std::string describe_keyless(ByteView contents, const std::string& hint) {
    if (std::string foreign = describe_foreign(contents); !foreign.empty()) return foreign;
    if (!hint.empty()) return hint;
    const SecretBytes utf8 = to_utf8(contents);
    const std::string_view text = formats::trim(utf8).text();
    if (text.empty()) return "the key is empty";
    if (formats::contains(text, "--END ")) return "the key is cut short: its start is missing";
    if (formats::starts_with(text, "ssh-rsa") || formats::starts_with(contents, "\x30\x82"))
        return "the key is damaged or cut short";
    return "no key found; expected PEM, DER, PKCS#12, OpenSSH, JWK, XML, or the lines 'n = ...' "
           "and 'e = ...'";
}

/// Puts what a locked entry holds in its place. It keeps the line, standing and name that it had.
void unlock(const Entry& locked, formats::Unlocker& unlocker, Entries& opened) {
    Entries inside;
    locked.unlock(unlocker, inside);
    if (inside.any([](const Entry& entry) { return entry.unlock != nullptr; }))
        formats::refuse("the key is encrypted twice over");
    for (Entry& entry : inside.all) {
        entry.standing = locked.standing;
        entry.name_is_kid = locked.name_is_kid;
        if (locked.name_is_kid) entry.name = locked.name;
    }
    opened.take_at(locked.line, std::move(inside));
}

/// An audit also opens what is commented out, and goes on when it cannot ask for a passphrase.
std::vector<Entry> open(ByteView contents, KeyPart want, bool audit, formats::Unlocker unlocker) {
    if (contents.size() > max_key_file_size) {
        formats::refuse("this is too large for a key: the limit is " +
                        std::to_string(max_key_file_size >> 20) + " MiB");
    }
    Entries found = read_any(contents, "DER", {});
    const auto is_locked = [&](const Entry& entry) {
        return entry.unlock && (want != KeyPart::public_key || entry.key.n.empty());
    };
    const auto is_live = [](const Entry& entry) { return entry.standing == Standing::live; };
    const bool commented_too = audit || !found.any(is_live);
    std::string failure;
    bool opened_some = false;
    if (found.any(is_locked)) {
        for (Entry& entry : std::exchange(found.all, {})) {
            if (is_locked(entry)) {
                entry.problem = "the key is encrypted";
                try {
                    if (commented_too || is_live(entry)) {
                        unlock(entry, unlocker, found);
                        opened_some = true;
                        continue;
                    }
                } catch (const Error& error) {
                    if (error.code() != ErrorCode::key &&
                        !(audit && error.code() == ErrorCode::usage))
                        throw;
                    entry.problem = error.what();
                    if (failure.empty()) failure = entry.problem;
                }
                entry.encrypted = true;
                if (entry.key.n.empty()) entry.kind = EntryKind::unopened;
            }
            found.keep(std::move(entry));
        }
    }
    if (found.all.empty()) formats::refuse(describe_keyless(contents, found.hint));
    // Among public keys, one that stays locked is an unusable entry like any other.
    if (!failure.empty() && !opened_some && !audit && want != KeyPart::public_key)
        formats::refuse(failure);
    return std::move(found.all);
}

using Group = std::vector<Entry*>;

/// A private form if there is one, a usable one if there is, and a certificate last.
Entry best_form(const Group& group) {
    const auto merit = [](const Entry* entry) {
        return std::tuple(entry->is_private, entry->problem.empty(), !entry->certificate);
    };
    Entry best = **std::max_element(group.begin(), group.end(),
                                    [&](auto a, auto b) { return merit(a) < merit(b); });
    // Of several certificates, the one that lasts longest speaks for the key.
    for (const Entry* entry : group) {
        if (entry->not_after <= best.not_after) continue;
        best.not_before = entry->not_before;
        best.not_after = entry->not_after;
        best.certificate_der = entry->certificate_der;
    }
    return best;
}

/// Calls `merge` for each key that stands several times, with one standing unless this is an audit.
/// It is given their entries and their best form, and returns those that go.
template <class Merge>
void merge_repeats(std::vector<Entry>& all, bool audit, Merge merge) {
    std::map<std::tuple<std::string_view, std::string_view, Standing, bool>, Group> groups;
    for (Entry& entry : all) {
        if (entry.key.n.empty()) continue;
        groups[{ByteView(entry.key.n).text(), ByteView(entry.key.e).text(),
                audit ? Standing::live : entry.standing, !audit && entry.audit_only}]
            .push_back(&entry);
    }
    std::set<const Entry*> gone;
    for (const auto& [key, group] : groups) {
        if (group.size() == 1) continue;
        for (const Entry* entry : merge(group, best_form(group))) gone.insert(entry);
    }
    const auto goes = [&](const Entry& entry) { return gone.count(&entry) != 0; };
    all.erase(std::remove_if(all.begin(), all.end(), goes), all.end());
}

/// Leaves one entry for each name and set of restrictions that a key has, in the best of its forms.
/// A form with neither adds none, which would lift the restrictions of the others.
Group keep_each_label(const Group& group, const Entry& best, KeyPart want) {
    std::set<std::tuple<std::string, std::string, std::string, std::string, decltype(best.key_ops)>>
        labels;
    Group gone;
    for (Entry* entry : group) {
        // A certificate's name is its holder's, so it does not make the key another member.
        const bool labelled = entry->name_is_kid || entry->restricts() ||
                              (!entry->certificate && !entry->name.empty());
        if (!labelled ||
            !labels.emplace(entry->name, entry->hosts, entry->alg, entry->use, entry->key_ops)
                 .second) {
            gone.push_back(entry);
            continue;
        }
        const KeyInfo label = std::exchange(*entry, best);
        static_cast<KeyUses&>(*entry) = label;
        std::tie(entry->line, entry->name, entry->hosts, entry->name_is_kid, entry->jwk) =
            std::tie(label.line, label.name, label.hosts, label.name_is_kid, label.jwk);
        if (want == KeyPart::public_key || !best.is_private) entry->form = label.form;
    }
    if (!labels.empty()) return gone;
    *group[0] = best;
    return {group.begin() + 1, group.end()};
}

}  // namespace

std::vector<Entry> read_entries(ByteView contents, KeyPart want, const PassphraseSource& passphrase,
                                double cost_share) {
    std::vector<Entry> all = open(contents, want, false, formats::Unlocker(passphrase, cost_share));
    if (all.size() == 1) return all;
    mark_issuers(all);
    merge_repeats(all, false, [&](const Group& group, const Entry& best) {
        return keep_each_label(group, best, want);
    });
    return all;
}

std::vector<Entry> inventory(ByteView contents, KeyPart want, const PassphraseSource& passphrase) {
    std::vector<Entry> all = open(contents, want, true, formats::Unlocker(passphrase));
    // What is damaged in a comment is most likely prose, or a key that was shortened to name it.
    const auto is_remark = [](const Entry& entry) {
        return entry.kind == EntryKind::damaged && entry.standing == Standing::commented;
    };
    all.erase(std::remove_if(all.begin(), all.end(), is_remark), all.end());
    if (all.empty()) formats::refuse(describe_keyless(contents, {}));
    merge_repeats(all, true, [](const Group& group, const Entry& best) {
        Group later(group.begin() + 1, group.end());
        group[0]->key = best.key;
        for (const Entry* entry : later) group[0]->repeats.push_back(*entry);
        return later;
    });
    return all;
}

std::string locate(const KeyInfo& entry, const std::string& file_name) {
    std::string place = file_name;
    if (entry.line != 0)
        place += (place.empty() ? "line " : ", line ") + std::to_string(entry.line);
    if (!entry.name.empty()) place += (place.empty() ? "" : ": ") + quote(entry.name);
    return (place.empty() ? "a key with no name" : place) + " (" + entry.form + ")";
}

}  // namespace rsakit::keys
