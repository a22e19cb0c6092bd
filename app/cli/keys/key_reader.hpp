#pragma once

#include <string>
#include <vector>

#include <rsakit/arithmetic.hpp>
#include <rsakit/key_set.hpp>

#include "frame/command.hpp"
#include "keys/passphrase.hpp"

namespace rsakit::app {

/// Keys below this size are made only under --insecure, and used with a warning.
inline constexpr std::size_t secure_bits = 2048;

/// -k, --key-env, --kid and the passphrase options.
std::vector<Option> key_options(const std::string& help);
/// The same and --insecure, for a command that verifies or encrypts.
std::vector<Option> trusted_key_options(const std::string& help);

/// The keys that the command line names, as one set. Which of them count is the library's decision;
/// this adds the options, and the warnings. Errors say which file they are about.
class KeyReader {
public:
    /// `paths` are key files besides those of -k.
    explicit KeyReader(const Arguments& arguments, const std::vector<std::string>& paths = {});

    /// For `jwt sign`: with only one key, --kid need not be its name.
    void allow_any_kid_for_one_key() noexcept { any_kid_ = true; }

    /// Every entry of every file, on the chosen arithmetic.
    KeySet read_all(KeyPart part);
    /// Those that --kid picks.
    KeySet read_chosen(KeyPart part);
    /// A file that is no part of the set.
    KeySet read_file(const std::string& path, KeyPart part);

    /// Those of a set that count for the operation. Prints the warnings that are due, and refuses a
    /// long job, given how many operations each key will do in a row.
    KeySet members(const KeySet& set, Operation operation, std::size_t operations = 1) const;
    /// The same, for a command that can use only one key.
    StoredKey only(const KeySet& set, Operation operation, std::size_t operations = 1) const;

    KeySet verifying_keys(std::size_t operations = 1);
    StoredKey signing_key(std::size_t operations = 1);

    /// The one that opened a key of read_all(). Empty if none was asked for.
    ByteView passphrase_of(const StoredKey& key) const { return sources_.at(key.file).passphrase; }
    Passphrases& passphrases() noexcept { return passphrases_; }

private:
    struct Source {
        std::string name;
        std::string location;  ///< A path, or the name of a variable.
        bool is_variable;
        SecretBytes passphrase = {};
    };

    KeySet read(Source& source, KeyPart part);
    KeySet apply_rules(const KeySet& set, Operation operation) const;
    void announce(const KeySet& set, Operation operation, std::size_t operations) const;

    const Arguments* arguments_;
    Options arithmetic_;
    Passphrases passphrases_;
    std::vector<Source> sources_;
    bool any_kid_ = false;
};

void report_arithmetic(const Arithmetic& used);

}  // namespace rsakit::app
