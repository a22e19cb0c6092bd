#include "keys/key_reader.hpp"

#include <algorithm>

#include <rsakit/error.hpp>

#include "frame/arithmetic.hpp"
#include "frame/long_job.hpp"
#include "io/file.hpp"
#include "io/messages.hpp"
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

/// Runs `step`, and puts the key's name in front of a key error.
template <class Step>
auto about_key(const std::string& name, Step step) {
    try {
        return step();
    } catch (const Error& error) {
        if (error.code() != ErrorCode::key) throw;
        throw Error(error.code(), name + ": " + error.what());
    }
}

void warn_if_small(const KeySource& source) {
    std::size_t bits = secure_bits;
    for (const StoredKey& key : source.set.keys) bits = std::min(bits, key.public_key.bits());
    if (bits == secure_bits) return;
    io::warn((source.set.keys.size() > 1 ? "a key in " : "") + source.name + " has only " +
             std::to_string(bits) + " bits; keys under " + std::to_string(secure_bits) +
             " bits are not secure");
}

KeySource merged(std::vector<KeySource> sources) {
    if (sources.size() == 1) return std::move(sources.front());
    KeySource all = {"the keys given", {}};
    for (KeySource& source : sources) all.set.add(std::move(source.set));
    return all;
}

bool is_one_key(const KeySet& set) {
    return std::all_of(set.keys.begin(), set.keys.end(),
                       [first = set.keys.front().public_key.fingerprint()](const StoredKey& key) {
                           return key.public_key.fingerprint() == first;
                       });
}

/// The numbers of a key can agree although a factor is not prime. Then operations go wrong.
void try_out(const PrivateKey& key) {
    const KeyDescription description = key.public_key().describe();
    try {
        if (description.pss_only)
            key.sign("", description.pss_limits.value_or(Pss{Hash::sha256, {}, 0}));
        else
            key.sign("");
    } catch (const Error& error) {
        if (error.code() != ErrorCode::self_check) throw;
        throw Error(ErrorCode::key, "a trial operation fails, so a factor is probably not prime");
    }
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
    return key_options(help);
}

KeyReader::KeyReader(const Arguments& arguments, const std::vector<std::string>& paths)
    : arguments_(&arguments), arithmetic_(chosen_arithmetic(arguments)), passphrases_(arguments) {
    for (const std::string& path : paths) sources_.push_back({name_of_file(path), path, false});
    for (const std::string& path : arguments.all("key"))
        sources_.push_back({name_of_file(path), path, false});
    for (const std::string& name : arguments.all("key-env"))
        sources_.push_back({"$" + name, name, true});

    if (sources_.empty())
        throw Error(ErrorCode::usage, "no key is named; use -k KEY or --key-env VAR");
}

KeySet KeyReader::load(const Source& source, KeyPart part) {
    if (!source.is_variable && source.location.size() > max_harmless_path)
        require_file(source.location, "the key's file (if you gave the key itself, use --key-env)");
    // One byte over the limit is enough for the library to refuse an endless file.
    const SecretBytes file = source.is_variable
                                 ? SecretBytes()
                                 : read_secret_file(source.location, max_key_file_size + 1);
    const ByteView contents =
        source.is_variable ? secret_from_environment("key-env", source.location) : ByteView(file);
    return about_key(source.name, [&] {
        const auto passphrase = [&] { return passphrases_.to_unlock(source.name); };
        return KeySet::load(contents, part, passphrase, arithmetic_);
    });
}

std::vector<KeySource> KeyReader::load_chosen(KeyPart part) {
    std::vector<KeySource> sources;
    sources.reserve(sources_.size());
    for (const Source& source : sources_) sources.push_back({source.name, load(source, part)});
    if (!arguments_->has("kid")) return sources;
    KeySource all = merged(std::move(sources));
    try {
        all.set = about_key(all.name, [&] { return all.set.named(arguments_->text("kid")); });
    } catch (const Error&) {
        if (!any_kid_ || !is_one_key(all.set)) throw;
    }
    return {std::move(all)};
}

void KeyReader::announce(const std::vector<KeySource>& sources, std::size_t operations) const {
    const bool may_be_slow = names_algorithm(*arguments_);
    double seconds = 0;
    for (const KeySource& source : sources) {
        warn_if_small(source);
        for (const StoredKey& key : source.set.keys) {
            // Stopping early, since each estimate may take milliseconds.
            if (!may_be_slow || seconds > long_job_seconds) break;
            seconds += key.private_key ? estimate_seconds(*key.private_key)
                                       : estimate_seconds(key.public_key);
        }
    }
    refuse_long_job(*arguments_, seconds * static_cast<double>(operations));

    const StoredKey& first = sources.front().set.keys.front();
    const std::optional<PrivateKey>& secret = first.private_key;
    if (secret) warn_if_variable_time(arithmetic_);
    if (io::verbose())
        report_arithmetic(secret ? arithmetic_of(*secret) : arithmetic_of(first.public_key));
    if (secret && !arithmetic_.crt) io::detail("modulo n, without CRT");
}

std::vector<KeySource> KeyReader::read_each(KeyPart part, std::size_t operations) {
    std::vector<KeySource> sources = load_chosen(part);
    announce(sources, operations);
    return sources;
}

KeySet KeyReader::read(KeyPart part, std::size_t operations) {
    return merged(read_each(part, operations)).set;
}

StoredKey KeyReader::read_one(KeyPart part, std::size_t operations) {
    KeySource source = merged(load_chosen(part));
    try {
        source.set.keys = {about_key(source.name, [&] { return source.set.only(); })};
    } catch (const Error& error) {
        if (sources_.size() == 1) throw;
        throw Error(ErrorCode::usage,
                    std::string("more than one key is named, but only one can be used here; ") +
                        error.what());
    }
    announce({source}, operations);
    return source.set.keys.front();
}

KeySet KeyReader::verifying_keys(std::size_t operations) {
    return read(KeyPart::public_key, operations);
}

StoredKey KeyReader::signing_key(std::size_t operations) {
    return read_one(KeyPart::private_key, operations);
}

StoredKey KeyReader::checked_key(KeyPart part) {
    StoredKey key = read_one(part);
    if (key.private_key) about_key(sources_.front().name, [&] { try_out(*key.private_key); });
    return key;
}

void report_arithmetic(const Arithmetic& used) {
    report_arithmetic(used.mul, used.reduce, used.exp);
}

}  // namespace rsakit::app
