// What every reader reports: one entry for each thing in a file that is, or may be, a key.
#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include <rsakit/error.hpp>
#include <rsakit/key_set.hpp>

#include "rsa/material/key_material.hpp"

namespace rsakit::formats {

using rsa::KeyMaterial;

inline constexpr const char* key_is_damaged = "the key is damaged";
inline constexpr const char* key_is_cut_short = "the key is cut short; copy the whole of it again";

/// Bounds a name that has no length of its own.
inline constexpr std::size_t longest_name = 4096;

[[noreturn]] inline void refuse(const std::string& reason) {
    throw Error(ErrorCode::key, reason);
}

class Unlocker;
struct Entries;

/// Where a certificate stands in a chain. The names are only for comparing, and empty if unknown.
struct Lineage {
    std::string key;  ///< Its SubjectPublicKeyInfo.
    std::string subject, key_id;
    std::string issuer, issuer_key_id;
    bool self_signed = false;
    bool is_authority = false;
};

/// Where an entry came from, as far as any rule depends on it. Its `form` is only for people.
enum class Origin {
    other,
    numbers,
    bundle,       ///< PKCS#7, which may hold a signed document too.
    bare_digits,  ///< Binary data in base64 or hex, with no BEGIN line.
};

struct Entry : KeyInfo {
    KeyMaterial key;          ///< `n` is set only if the public key is known. It is not validated.
    bool is_private = false;  ///< Even if its numbers are locked or unreadable.
    bool audit_only = false;  ///< Another protocol's key: it can be tested, but is never used.
    std::string problem;      ///< For people: why it, or its private part, cannot be used.
    std::string fingerprint;  ///< Of an SSH key of another kind.
    Origin origin = Origin::other;
    std::shared_ptr<const Lineage> lineage;
    std::vector<KeyInfo> repeats;  ///< In an inventory: the later entries that have the same key.
    /// Set if the key is encrypted: adds what it holds, or throws.
    std::function<void(Unlocker&, Entries&)> unlock;

    bool is_sound() const noexcept { return kind == EntryKind::rsa || kind == EntryKind::other; }
    /// Says that it is no RSA key that can be read.
    void set_kind(EntryKind other, std::string why);
    void set_algorithm(const std::string& other);  ///< "an Ed25519".
};

/// Refuses far more primes than any key has, before they fill memory.
void add_other_prime(KeyMaterial& key, OtherPrime prime);

struct Entries {
    std::vector<Entry> all;
    std::string hint;  ///< What to say if there are none.

    /// Adds an entry that `fill` reads. A refusal makes it a damaged one, with that problem.
    Entry& add(const std::string& form, bool is_private, const std::function<void(Entry&)>& fill);
    Entry& add(const std::string& form, EntryKind kind, const std::string& problem);
    void keep(Entry entry);
    void take(Entries other);
    /// The same for entries that were found inside something on this line.
    void take_at(std::size_t line, Entries other, bool commented = false);

    template <class Predicate>
    bool any(Predicate predicate) const {
        return std::any_of(all.begin(), all.end(), predicate);
    }
    /// Whether there are some, and each was read.
    bool all_sound() const;
};

}  // namespace rsakit::formats
