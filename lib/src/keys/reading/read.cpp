#include "keys/reading/read.hpp"

#include <exception>
#include <map>
#include <set>
#include <tuple>

#include <rsakit/wording.hpp>

#include "formats/entry/unlocker.hpp"
#include "keys/reading/chains.hpp"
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

struct Opened {
    std::vector<Entry> all;
    std::exception_ptr failure;  ///< Set if something is locked, and nothing opened.
};

Opened open(ByteView contents, KeyPart want, bool commented_too, formats::Unlocker unlocker) {
    if (contents.size() > max_key_file_size) {
        formats::refuse("this is too large for a key: the limit is " +
                        std::to_string(max_key_file_size >> 20) + " MiB");
    }
    Entries found = read_any(contents, "DER", {});
    const auto is_locked = [&](const Entry& entry) {
        return entry.unlock && (want != KeyPart::public_key || entry.key.n.empty());
    };
    const auto is_live = [](const Entry& entry) { return entry.standing == Standing::live; };
    commented_too = commented_too || !found.any(is_live);
    std::exception_ptr failure;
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
                    if (error.code() != ErrorCode::key) throw;
                    if (!failure) failure = std::current_exception();
                    entry.problem = error.what();
                }
                entry.encrypted = true;
                if (entry.key.n.empty()) entry.kind = EntryKind::unopened;
            }
            found.keep(std::move(entry));
        }
    }
    if (found.all.empty()) formats::refuse(describe_keyless(contents, found.hint));
    return {std::move(found.all), opened_some ? nullptr : failure};
}

/// The places of the entries that are one key with one standing, for each key that has several.
std::vector<std::vector<std::size_t>> repeats(const std::vector<Entry>& all, bool any_standing) {
    const auto identity = [&](std::size_t i) {
        const Entry& entry = all[i];
        return std::tuple(ByteView(entry.key.n).text(), ByteView(entry.key.e).text(),
                          any_standing ? Standing::live : entry.standing,
                          !any_standing && entry.audit_only);
    };
    std::map<decltype(identity(0)), std::vector<std::size_t>> places;
    for (std::size_t i = 0; i < all.size(); ++i) {
        if (!all[i].key.n.empty()) places[identity(i)].push_back(i);
    }
    std::vector<std::vector<std::size_t>> groups;
    for (auto& [key, group] : places) {
        if (group.size() > 1) groups.push_back(std::move(group));
    }
    return groups;
}

/// A private form if there is one, a usable one if there is, and a certificate last.
Entry best_form(const std::vector<Entry>& all, const std::vector<std::size_t>& group) {
    const auto merit = [&](std::size_t i) {
        return std::tuple(all[i].is_private, all[i].problem.empty(), !all[i].certificate);
    };
    Entry best = all[*std::max_element(group.begin(), group.end(),
                                       [&](auto a, auto b) { return merit(a) < merit(b); })];
    // Of several certificates, the one that lasts longest speaks for the key.
    for (const std::size_t i : group) {
        if (all[i].not_after <= best.not_after) continue;
        best.not_before = all[i].not_before;
        best.not_after = all[i].not_after;
        best.certificate_der = all[i].certificate_der;
    }
    return best;
}

/// A certificate's name is its holder's, so it does not make the key another member.
bool is_labelled(const Entry& entry) {
    return entry.name_is_kid || entry.restricts() || (!entry.certificate && !entry.name.empty());
}

void erase_marked(std::vector<Entry>& all, const std::vector<bool>& marked) {
    all.erase(std::remove_if(all.begin(), all.end(),
                             [&](const Entry& entry) {
                                 return marked[static_cast<std::size_t>(&entry - all.data())];
                             }),
              all.end());
}

/// Leaves one entry for each name and set of restrictions that a key has, in the best of its forms.
/// A form with neither adds none, which would lift the restrictions of the others.
void merge_repeats(std::vector<Entry>& all, KeyPart want) {
    std::vector<bool> merged(all.size());
    for (const std::vector<std::size_t>& group : repeats(all, false)) {
        const Entry best = best_form(all, group);
        std::set<
            std::tuple<std::string, std::string, std::string, std::string, decltype(best.key_ops)>>
            labels;
        for (const std::size_t i : group) {
            Entry& entry = all[i];
            merged[i] =
                !is_labelled(entry) ||
                !labels.emplace(entry.name, entry.hosts, entry.alg, entry.use, entry.key_ops)
                     .second;
            if (merged[i]) continue;
            const KeyInfo label = std::exchange(entry, best);
            static_cast<KeyUses&>(entry) = label;
            std::tie(entry.line, entry.name, entry.hosts, entry.name_is_kid) =
                std::tie(label.line, label.name, label.hosts, label.name_is_kid);
            if (want == KeyPart::public_key || !best.is_private) entry.form = label.form;
        }
        if (!labels.empty()) continue;
        all[group[0]] = best;
        merged[group[0]] = false;
    }
    erase_marked(all, merged);
}

}  // namespace

std::vector<Entry> read_entries(ByteView contents, KeyPart want, const PassphraseSource& passphrase,
                                double cost_share) {
    Opened opened = open(contents, want, false, formats::Unlocker(passphrase, cost_share));
    // Among public keys, one that stays locked is an unusable entry like any other.
    if (opened.failure && want != KeyPart::public_key) std::rethrow_exception(opened.failure);
    if (opened.all.size() > 1) {
        mark_issuers(opened.all);
        merge_repeats(opened.all, want);
    }
    return std::move(opened.all);
}

std::vector<Entry> inventory(ByteView contents, KeyPart want, const PassphraseSource& passphrase) {
    const PassphraseSource source = [&] {
        if (!passphrase) formats::refuse("the key is encrypted, and no passphrase was given");
        try {
            return passphrase();
        } catch (const Error& error) {
            if (error.code() != ErrorCode::usage) throw;
            formats::refuse(error.what());
        }
    };
    std::vector<Entry> all = open(contents, want, true, formats::Unlocker(source)).all;
    std::vector<bool> merged(all.size());
    // What is damaged in a comment is most likely prose, or a key that was shortened to name it.
    for (std::size_t i = 0; i < all.size(); ++i)
        merged[i] = all[i].kind == EntryKind::damaged && all[i].standing == Standing::commented;
    for (const std::vector<std::size_t>& group : repeats(all, true)) {
        all[group[0]].key = best_form(all, group).key;
        for (const std::size_t i : group) {
            merged[i] = i != group[0];
            if (merged[i]) all[group[0]].repeats.push_back(all[i]);
        }
    }
    erase_marked(all, merged);
    if (all.empty()) formats::refuse(describe_keyless(contents, {}));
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
