#include "keys/key_warnings.hpp"

#include <algorithm>
#include <ctime>

#include "io/messages.hpp"
#include "keys/key_reader.hpp"

namespace rsakit::app {
namespace {

/// Every recipient is named, since each is a person. A verifier's set may hold thousands of keys.
void warn_of_each(const std::vector<std::string>& warnings, Operation operation) {
    constexpr std::size_t most_shown = 8;
    const bool all = operation != Operation::verify || io::verbose();
    const std::size_t shown = all ? warnings.size() : std::min(warnings.size(), most_shown);
    for (std::size_t i = 0; i < shown; ++i) io::warn(warnings[i]);
    if (shown < warnings.size())
        io::warn("and " + std::to_string(warnings.size() - shown) + " more, which -v shows");
}

struct FileMembers {
    std::size_t count = 0;
    std::size_t least_bits = max_modulus_bits;
};

std::vector<FileMembers> members_by_file(const KeySet& set) {
    std::vector<FileMembers> files(set.files.size());
    for (const StoredKey& key : set.keys) {
        FileMembers& file = files[key.file];
        ++file.count;
        file.least_bits = std::min(file.least_bits, key.public_key.bits());
    }
    return files;
}

bool deserves_warning(const ExcludedKey& entry, Operation operation, bool file_has_member) {
    const bool revoked = entry.standing == Standing::revoked;
    // A verifier's files hold revoked keys, and keys of other kinds, on purpose.
    if (operation == Operation::verify && revoked) return false;
    if (!file_has_member) return true;
    if (operation == Operation::verify) return entry.is_missed() && entry.kind != EntryKind::other;
    return operation != Operation::decrypt && (entry.is_missed() || revoked);
}

}  // namespace

void warn_of_members(const KeySet& set, Operation operation) {
    std::vector<std::string> warnings;
    const std::vector<FileMembers> files = members_by_file(set);
    for (std::size_t i = 0; i < files.size(); ++i) {
        if (files[i].least_bits >= secure_bits) continue;
        warnings.push_back((files[i].count > 1 ? "a key in " : "") + set.files[i] + " has only " +
                           std::to_string(files[i].least_bits) + " bits; keys under " +
                           std::to_string(secure_bits) + " bits are not secure");
    }
    const std::int64_t now = std::time(nullptr);
    for (const StoredKey& key : set.keys) {
        if (operation == Operation::decrypt) break;
        if (const std::string dates = date_warning(key, now); !dates.empty())
            warnings.push_back(set.locate(key) + ": " + dates);
        if (key.standing == Standing::commented)
            io::note(set.locate(key) + " is commented out, so verify and encrypt do not use it");
        if (key.standing == Standing::authority)
            io::note(set.locate(key) + " is a cert-authority, so verify and encrypt do not use it");
    }
    warn_of_each(warnings, operation);
}

void warn_of_excluded(const KeySet& set, Operation operation) {
    const std::vector<FileMembers> files = members_by_file(set);
    const std::string start = operation == Operation::encrypt ? "not a recipient: " : "left out: ";
    std::vector<std::string> warnings;
    for (const ExcludedKey& entry : set.excluded) {
        if (deserves_warning(entry, operation, files[entry.file].count != 0))
            warnings.push_back(start + set.explain(entry));
        else if (io::verbose())
            io::detail(start + set.explain(entry));
    }
    warn_of_each(warnings, operation);
}

}  // namespace rsakit::app
