// The keys of many files, and what is found in them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <rsakit/error.hpp>

#include "check/findings.hpp"
#include "frame/arguments.hpp"
#include "num/nat.hpp"

namespace rsakit::check {

/// For one run, of keys and of files.
inline constexpr std::size_t max_keys = std::size_t{1} << 20;

struct Verdict {
    Findings findings;
    std::optional<Nat> factor;  ///< A proper factor of the modulus. It is a secret.

    /// Adds the finding if a test gave a factor.
    void add(Finding finding, std::optional<Nat> found) {
        if (!found) return;
        findings.set(finding);
        if (!factor) factor = std::move(found);
    }
};

/// Where a key stands in its file.
struct Place {
    std::size_t line;  ///< From 1; 0 in a binary file.
    std::string name;  ///< What a person would look for: its hosts, or else `kid`. Untrusted.
};

/// The public half: a private one is judged as it is read, and not kept.
struct Key {
    std::size_t file;
    Place place;
    std::vector<Place> repeats;  ///< On other lines of the same file.
    std::string spki_fingerprint, ssh_fingerprint;
    std::string kid;  ///< Or its comment. Untrusted.
    Nat n;
    Verdict verdict;
    std::optional<std::size_t> shares_with = {};  ///< Another key.
};

struct Fleet {
    std::vector<std::string> files;
    std::vector<Key> keys;  ///< In the order of the files.
    std::size_t other_kinds = 0;
    /// An I/O error for each file that could not be read, and a key error for anything else that
    /// may be an RSA key and was not tested.
    std::vector<Error> untested;
};

/// Reads the files that the command line names, and tests each key's exponents. Throws a usage
/// error as soon as there are more than max_keys.
Fleet read_fleet(const app::Arguments& arguments, std::size_t threads);

}  // namespace rsakit::check
