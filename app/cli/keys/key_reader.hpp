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
/// Those of a command that verifies or encrypts.
std::vector<Option> trusted_key_options(const std::string& help);

/// The keys of one file or variable, under the name by which messages call it.
struct KeySource {
    std::string name;
    KeySet set;
};

/// The keys that the command line names. Errors say which file they are about.
class KeyReader {
public:
    /// `paths` are key files besides those of -k.
    explicit KeyReader(const Arguments& arguments, const std::vector<std::string>& paths = {});

    /// For `jwt sign`: with only one key, --kid need not be its name.
    void allow_any_kid_for_one_key() noexcept { any_kid_ = true; }

    /// These load the keys on the chosen arithmetic, narrow them by --kid, and print the warnings
    /// that are due. They refuse a long job, given how many operations each key will do in a row.
    std::vector<KeySource> read_each(KeyPart part, std::size_t operations = 1);
    KeySet read(KeyPart part, std::size_t operations = 1);
    /// For a command that can use only one.
    StoredKey read_one(KeyPart part, std::size_t operations = 1);
    KeySet verifying_keys(std::size_t operations = 1);
    StoredKey signing_key(std::size_t operations = 1);
    /// The same, and a private key is also tried out.
    StoredKey checked_key(KeyPart part);

    Passphrases& passphrases() noexcept { return passphrases_; }

private:
    struct Source {
        std::string name;
        std::string location;  ///< A path, or the name of a variable.
        bool is_variable;
    };

    KeySet load(const Source& source, KeyPart part);
    std::vector<KeySource> load_chosen(KeyPart part);
    void announce(const std::vector<KeySource>& sources, std::size_t operations) const;

    const Arguments* arguments_;
    Options arithmetic_;
    Passphrases passphrases_;
    std::vector<Source> sources_;
    bool any_kid_ = false;
};

void report_arithmetic(const Arithmetic& used);

}  // namespace rsakit::app
