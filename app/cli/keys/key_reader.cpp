#include "keys/key_reader.hpp"

#include <algorithm>

#include <rsakit/error.hpp>

#include "frame/arithmetic.hpp"
#include "frame/long_job.hpp"
#include "io/file.hpp"
#include "io/messages.hpp"
#include "keys/key_warnings.hpp"
#include "keys/secret_source.hpp"

namespace rsakit::app {
namespace {

/// A private key written out is longer than this, and few paths are.
constexpr std::size_t max_harmless_path = 256;

/// Such an argument must not be repeated in "cannot read ...".
bool looks_like_key_text(const std::string& path) {
    const auto holds = [&](const char* part) { return path.find(part) != std::string::npos; };
    const bool base64_of_key = path.size() > max_harmless_path &&
                               (path.rfind("MII", 0) == 0 || path.rfind("LS0t", 0) == 0);
    return holds("-----BEGIN") || holds("\"kty\"") || holds("ssh-rsa AAAA") || base64_of_key;
}

std::string name_of_file(const std::string& path) {
    if (looks_like_key_text(path)) {
        throw Error(ErrorCode::usage,
                    "that is the key itself, not the name of its file; put it in a variable and "
                    "use --key-env");
    }
    return path == "-" ? "standard input" : io::quote_path(path);
}

/// For a file in which the library finds no entry, such as the empty list of a user with no keys.
KeySet unusable_file(const std::string& name, const std::string& reason) {
    KeySet set;
    set.files = {name};
    ExcludedKey& entry = set.excluded.emplace_back();
    entry.kind = EntryKind::unopened;
    entry.form = "the whole file";
    entry.reason = reason;
    return set;
}

/// Whether all the live entries, of any algorithm, are one key.
bool is_one_key(const KeySet& set) {
    if (set.keys.empty()) return true;
    const Bytes first = set.keys.front().public_key.to_der();
    const auto is_other_member = [&](const StoredKey& key) {
        return key.public_key.to_der() != first;
    };
    const auto is_other_entry = [&](const ExcludedKey& entry) {
        return entry.standing == Standing::live &&
               (!entry.public_key || entry.public_key->to_der() != first);
    };
    return std::none_of(set.keys.begin(), set.keys.end(), is_other_member) &&
           std::none_of(set.excluded.begin(), set.excluded.end(), is_other_entry);
}

}  // namespace

std::vector<Option> key_options(const std::string& help) {
    std::vector<Option> options = {
        {"key", 'k', "KEY", help, Hint::file, true},
        {"key-env", 0, "VAR", "Take the key from an environment variable", Hint::variable, true},
        {"kid", 0, "NAME", "Of several keys, use the one with this name or fingerprint"}};
    for (Option& option : passphrase_options()) options.push_back(std::move(option));
    return options;
}

std::vector<Option> trusted_key_options(const std::string& help) {
    std::vector<Option> options = key_options(help);
    options.push_back({"insecure", 0, "", "Use keys under 1024 bits too"});
    return options;
}

KeyReader::KeyReader(const Arguments& arguments, const std::vector<std::string>& paths)
    : arguments_(&arguments), arithmetic_(chosen_arithmetic(arguments)), passphrases_(arguments) {
    arithmetic_.insecure = arguments.has("insecure");
    for (const std::string& path : paths) sources_.push_back({name_of_file(path), path, false});
    for (const std::string& path : arguments.all("key"))
        sources_.push_back({name_of_file(path), path, false});
    for (const std::string& name : arguments.all("key-env"))
        sources_.push_back({"$" + name, name, true});

    if (sources_.empty())
        throw Error(ErrorCode::usage, "no key is named; use -k KEY or --key-env VAR");
}

KeySet KeyReader::read(Source& source, KeyPart part) {
    if (!source.is_variable && source.location.size() > max_harmless_path)
        require_file(source.location, "the key's file (if you gave the key itself, use --key-env)");
    // One byte over the limit is enough for the library to refuse an endless file.
    const SecretBytes file = source.is_variable
                                 ? SecretBytes()
                                 : read_secret_file(source.location, max_key_file_size + 1);
    const ByteView contents =
        source.is_variable ? secret_from_environment("key-env", source.location) : ByteView(file);
    const auto passphrase = [&] { return source.passphrase = passphrases_.to_unlock(source.name); };
    try {
        return KeySet::read(contents, part, source.name, passphrase, arithmetic_);
    } catch (const Error& error) {
        if (error.code() != ErrorCode::key) throw;
        if (arguments_->has("skip-unusable")) return unusable_file(source.name, error.what());
        throw Error(error.code(), source.name + ": " + error.what());
    }
}

KeySet KeyReader::read_all(KeyPart part) {
    std::vector<KeySet> sets;
    sets.reserve(sources_.size());
    for (Source& source : sources_) sets.push_back(read(source, part));
    // In pairs, since each addition goes over the whole of both sets.
    for (std::size_t step = 1; step < sets.size(); step *= 2) {
        for (std::size_t i = 0; i + step < sets.size(); i += 2 * step)
            sets[i].add(std::move(sets[i + step]));
    }
    return std::move(sets.front());
}

KeySet KeyReader::read_chosen(KeyPart part) {
    KeySet all = read_all(part);
    if (!arguments_->has("kid")) return all;
    const std::string kid = arguments_->text("kid");
    if (any_kid_ && is_one_key(all)) {
        // A name that picks an unusable entry must not pass to the other key.
        const KeySet found = all.find(kid);
        if (found.keys.empty() && found.excluded.empty()) return all;
    }
    return all.named(kid);
}

KeySet KeyReader::read_file(const std::string& path, KeyPart part) {
    Source source = {name_of_file(path), path, false};
    return read(source, part);
}

KeySet KeyReader::apply_rules(const KeySet& set, Operation operation) const {
    return set.members_for(
        operation, arguments_->has("skip-unusable") ? IfUnusable::skip : IfUnusable::refuse);
}

void KeyReader::announce(const KeySet& set, Operation operation, std::size_t operations) const {
    warn_of_members(set, operation);
    const bool may_be_slow = names_algorithm(*arguments_);
    double seconds = 0;
    for (const StoredKey& key : set.keys) {
        // Stopping early, since each estimate may take milliseconds.
        if (!may_be_slow || seconds > long_job_seconds) break;
        seconds +=
            key.private_key ? estimate_seconds(*key.private_key) : estimate_seconds(key.public_key);
    }
    refuse_long_job(*arguments_, seconds * static_cast<double>(operations));

    const StoredKey& first = set.keys.front();
    const std::optional<PrivateKey>& secret = first.private_key;
    if (secret) warn_if_variable_time(arithmetic_);
    if (io::verbose())
        report_arithmetic(secret ? arithmetic_of(*secret) : arithmetic_of(first.public_key));
    if (secret && !arithmetic_.crt) io::detail("modulo n, without CRT");
}

KeySet KeyReader::members(const KeySet& set, Operation operation, std::size_t operations) const {
    KeySet members = apply_rules(set, operation);
    warn_of_excluded(members, operation);
    announce(members, operation, operations);
    return members;
}

StoredKey KeyReader::only(const KeySet& set, Operation operation, std::size_t operations) const {
    KeySet members = apply_rules(set, operation);
    if (operation == Operation::encrypt || sources_.size() > 1)
        warn_of_excluded(members, operation);
    try {
        members.keys = {members.only()};
    } catch (const Error& error) {
        if (sources_.size() == 1) throw;
        throw Error(ErrorCode::usage,
                    std::string("more than one key is named, but only one can be used here; ") +
                        error.what());
    }
    announce(members, operation, operations);
    return std::move(members.keys.front());
}

KeySet KeyReader::verifying_keys(std::size_t operations) {
    return members(read_chosen(KeyPart::public_key), Operation::verify, operations);
}

StoredKey KeyReader::signing_key(std::size_t operations) {
    return only(read_chosen(KeyPart::private_key), Operation::sign, operations);
}

void report_arithmetic(const Arithmetic& used) {
    report_arithmetic(used.mul, used.reduce, used.exp);
}

}  // namespace rsakit::app
