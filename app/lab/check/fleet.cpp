#include "check/fleet.hpp"

#include <iterator>
#include <mutex>

#include "batch/file_list.hpp"
#include "check/parallel.hpp"
#include "check/small_d.hpp"
#include "formats/write_key.hpp"
#include "io/input.hpp"
#include "io/progress.hpp"
#include "keys/passphrase.hpp"
#include "keys/reading/read.hpp"

namespace rsakit::check {
namespace {

namespace io = app::io;

void require_within_limit(std::size_t count, const char* things) {
    if (count <= max_keys) return;
    throw Error(ErrorCode::usage, "one run checks at most " + std::to_string(max_keys) + " " +
                                      things +
                                      "; split them, though a shared prime is found only between "
                                      "keys of the same run");
}

std::vector<std::string> list_files(const app::Arguments& arguments) {
    std::vector<std::string> files;
    app::FileList list(arguments);
    do {
        files.insert(files.end(), list.page().begin(), list.page().end());
        require_within_limit(files.size(), "files");
    } while (list.turn_page());
    if (files.empty()) throw Error(ErrorCode::usage, "the list names no file to check");
    return files;
}

constexpr std::size_t max_number_bytes = max_modulus_bits / 8;

Place place_of(const KeyInfo& entry) {
    return {entry.line, entry.hosts.empty() ? entry.name : entry.hosts};
}

Key judge_exponents(const formats::Entry& entry, std::size_t file) {
    const rsa::KeyMaterial& numbers = entry.key;
    Key key{file,
            place_of(entry),
            {},
            formats::spki_fingerprint(numbers),
            formats::ssh_fingerprint(numbers),
            entry.name == entry.hosts ? "" : entry.name,
            Nat::from_bytes(numbers.n),
            {}};
    for (const KeyInfo& repeat : entry.repeats) {
        if (repeat.line != entry.line) key.repeats.push_back(place_of(repeat));
    }
    const Nat e = Nat::from_bytes(numbers.e);
    key.verdict.findings[bad_exponent] = !e.is_odd() || e == 1 || e >= key.n;
    if (numbers.e.size() <= max_number_bytes) key.verdict.add(small_d, wiener_factor(key.n, e));
    if (e == 1 || d_is_below_fips_bound(numbers)) key.verdict.findings.set(small_d);
    return key;
}

/// Why an entry that may be an RSA key cannot be tested, if so.
std::optional<std::string> obstacle(const formats::Entry& entry) {
    if (entry.kind != EntryKind::rsa) return entry.problem;
    if (entry.key.n.empty()) return "its modulus is zero";
    if (std::max(entry.key.n.size(), entry.key.d.size()) <= max_number_bytes) return std::nullopt;
    return "one of its numbers is over the limit of " + std::to_string(max_modulus_bits) + " bits";
}

struct Contents {
    std::vector<Key> keys;
    std::size_t other_kinds = 0;
    std::vector<Error> untested;
};

class Reader {
public:
    explicit Reader(const app::Arguments& arguments)
        : passphrases_(arguments),
          // Nobody should be asked for a passphrase where the public key lies open.
          part_(arguments.has("pass-file") || arguments.has("pass-env") ? KeyPart::either
                                                                        : KeyPart::public_key) {}

    Contents read(const std::string& path, std::size_t file) {
        Contents contents;
        std::string prefix;  // An error of input names the file already.
        try {
            io::Input input(path);
            if (input.is_folder()) {
                throw Error(ErrorCode::io, input.name() +
                                               " is a directory; for the files in it, use: find "
                                               "DIR -type f | rsakit check --files-from -");
            }
            const SecretBytes bytes = input.read_up_to(max_key_file_size + 1);
            prefix = input.name() + ": ";
            const auto passphrase = [&] {
                const std::lock_guard one_prompt(mutex_);
                return passphrases_.to_unlock(input.name());
            };
            for (const formats::Entry& entry : keys::inventory(bytes, part_, passphrase))
                take(entry, file, input.name(), contents);
        } catch (const Error& error) {
            if (error.code() == ErrorCode::self_check) throw;
            const bool unread = error.code() == ErrorCode::io;
            contents.untested.emplace_back(unread ? ErrorCode::io : ErrorCode::key,
                                           prefix + error.what());
        } catch (const std::bad_alloc&) {  // What this file took is free again for the others.
            contents.untested.emplace_back(ErrorCode::key, prefix + "there is too little memory");
        }
        return contents;
    }

private:
    void take(const formats::Entry& entry, std::size_t file, const std::string& file_name,
              Contents& contents) const {
        const auto pass_over = [&](const std::string& reason) {
            contents.untested.emplace_back(ErrorCode::key,
                                           keys::locate(entry, file_name) + ": " + reason);
        };
        if (entry.kind == EntryKind::other) {
            ++contents.other_kinds;
            return;
        }
        if (const std::optional<std::string> reason = obstacle(entry)) return pass_over(*reason);
        contents.keys.push_back(judge_exponents(entry, file));
        const bool wants_d = !entry.audit_only && (part_ == KeyPart::either || !entry.encrypted);
        if (entry.is_private && wants_d && !entry.problem.empty())
            pass_over("its private part: " + entry.problem);
    }

    std::mutex mutex_;
    app::Passphrases passphrases_;
    KeyPart part_;
};

}  // namespace

Fleet read_fleet(const app::Arguments& arguments, std::size_t threads) {
    Fleet fleet;
    fleet.files = list_files(arguments);
    std::vector<Contents> all(fleet.files.size());
    Reader reader(arguments);
    std::atomic<std::size_t> keys{0};
    io::Progress progress("reading files", all.size());
    on_threads(threads)(all.size(), [&](std::size_t file) {
        all[file] = reader.read(fleet.files[file], file);
        require_within_limit(keys += all[file].keys.size(), "keys");
        progress.advance();
    });

    fleet.keys.reserve(keys);
    for (Contents& contents : all) {
        std::move(contents.keys.begin(), contents.keys.end(), std::back_inserter(fleet.keys));
        fleet.other_kinds += contents.other_kinds;
        fleet.untested.insert(fleet.untested.end(), contents.untested.begin(),
                              contents.untested.end());
    }
    return fleet;
}

}  // namespace rsakit::check
