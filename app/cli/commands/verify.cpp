#include <rsakit/text.hpp>
#include <rsakit/wording.hpp>

#include "batch/file_list.hpp"
#include "batch/file_run.hpp"
#include "commands/everyday.hpp"
#include "commands/records.hpp"
#include "frame/arithmetic.hpp"
#include "io/json.hpp"
#include "io/messages.hpp"
#include "io/output.hpp"
#include "io/text.hpp"
#include "keys/block_file.hpp"
#include "keys/diagnosis.hpp"
#include "keys/digest.hpp"
#include "keys/key_reader.hpp"
#include "keys/schemes.hpp"

namespace rsakit::app {
namespace {

/// Two passes through the widest lanes.
constexpr std::size_t batch_size = 16;

std::string signature_file(const Arguments& arguments, const std::string& file) {
    return arguments.text("signature", file + ".sig");
}

void add_scheme(io::JsonObject& record, const SignatureScheme& scheme) {
    const Pss* pss = std::get_if<Pss>(&scheme);
    if (pss == nullptr) {
        record.string("scheme", "pkcs1").string("hash", hash_name(std::get<Pkcs1v15>(scheme).hash));
        return;
    }
    record.string("scheme", "pss")
        .string("hash", hash_name(pss->hash))
        .string("mgf1_hash", hash_name(pss->mgf1_hash.value_or(pss->hash)))
        .number("salt_len", pss->salt_length.value_or(0));
}

/// If a signature is missing, a fault in the file itself is the likelier mistake.
void require_input(const std::string& file) {
    struct stat found = {};
    // Opening a pipe would wait for its writer.
    if (stat(file.c_str(), &found) != 0 || !S_ISFIFO(found.st_mode)) FileRun::open(file);
}

class Verifier {
public:
    Verifier(const Arguments& arguments, KeySet keys, SignaturePolicy policy)
        : arguments_(arguments), keys_(std::move(keys)), policy_(std::move(policy)) {}

    void verify_files(std::vector<FileReport>& reports, FileRun& run) const {
        std::vector<SecretBytes> saved(reports.size());
        std::vector<Bytes> signatures(reports.size());
        for (std::size_t i = 0; i < reports.size(); ++i) {
            reports[i].attempt([&] {
                saved[i] = read_signature(reports[i].path);
                signatures[i] = read_block(saved[i], keys_);
            });
        }
        const std::vector<InspectedSignature> inspected =
            inspect(keys_, {signatures.begin(), signatures.end()}, policy_);
        for (std::size_t i = 0; i < reports.size(); ++i) {
            std::optional<Verdict> verdict;
            reports[i].attempt([&] {
                io::Input input = FileRun::open(reports[i].path);
                const std::vector<Hash>& hashes = inspected[i].hashes();
                verdict = inspected[i].judge(hashes.empty() ? std::vector<Bytes>()
                                                            : run.digests(input, hashes));
                if (verdict->outcome == Outcome::valid) return;
                throw Error(ErrorCode::rejected,
                            input.name() + ": " + diagnose(*verdict, saved[i], keys_, "file"));
            });
            describe(verdict, reports[i]);
        }
    }

    void verify_digest(const GivenDigest& digest, FileReport& report) const {
        std::optional<Verdict> verdict;
        report.attempt([&] {
            const SecretBytes saved = read_signature(report.path);
            const InspectedSignature inspected =
                inspect(keys_, {read_block(saved, keys_)}, policy_).front();
            // The policy accepts one hash only, so the other digests can be anything.
            std::vector<Bytes> digests;
            for (const Hash hash : inspected.hashes())
                digests.push_back(digest_size(hash) == digest.value.size()
                                      ? digest.value
                                      : Bytes(digest_size(hash)));
            verdict = inspected.judge(digests);
            if (verdict->outcome == Outcome::valid) return;
            const Hash used = verdict->scheme ? hash_of(*verdict->scheme) : digest.hash;
            if (digest_size(used) == digest.value.size())
                throw Error(ErrorCode::rejected, diagnose(*verdict, saved, keys_, "digest"));
            verdict->outcome = Outcome::outside_policy;
            throw Error(ErrorCode::rejected, "the signature is over a " + hash_name(used) +
                                                 " digest, not a " + hash_name(digest.hash) +
                                                 " one; give that");
        });
        describe(verdict, report);
    }

private:
    SecretBytes read_signature(const std::string& file) const {
        try {
            const std::string path = signature_file(arguments_, file);
            io::Input input =
                arguments_.has("signature") ? io::Input(path) : io::Input::derived(path);
            return input.read_up_to(max_block_file_size);
        } catch (const Error& error) {
            if (arguments_.has("signature")) throw;
            require_input(file);
            throw Error(error.code(),
                        error.what() + std::string("; -s names another signature file"));
        }
    }

    void describe(const std::optional<Verdict>& verdict, FileReport& report) const {
        report.line = arguments_.has("json") ? record(report.path, verdict, report)
                                             : line(report.path, verdict);
    }

    std::string line(const std::string& file, const std::optional<Verdict>& verdict) const {
        if (!verdict || verdict->outcome != Outcome::valid) return io::harmless(file) + ": FAILED";
        if (io::quiet()) return {};
        std::string text = file + ": OK (" + describe_scheme(verdict->scheme.value()) + ")";
        if (keys_.keys.size() > 1) {
            const StoredKey& key = keys_.keys[verdict->key.value()];
            text += " by " + key.public_key.fingerprint() +
                    (key.name.empty() ? "" : " " + quote(key.name));
        }
        return io::harmless(text);
    }

    std::string record(const std::string& file, const std::optional<Verdict>& verdict,
                       const FileReport& report) const {
        io::JsonObject record;
        record.string("file", file)
            .string("signature", signature_file(arguments_, file))
            .boolean("ok", !report.failure)
            .string("status", verdict ? status_name(verdict->outcome) : "unreadable");
        if (verdict && verdict->scheme) add_scheme(record, *verdict->scheme);
        if (verdict && verdict->key) {
            const StoredKey& key = keys_.keys[*verdict->key];
            record.string("key", key.public_key.fingerprint());
            if (!key.name.empty()) record.string("kid", key.name);
        }
        if (report.failure) record.string("error", report.failure->what());
        return record.text();
    }

    const Arguments& arguments_;
    KeySet keys_;
    SignaturePolicy policy_;
};

void verify_digest(const Arguments& arguments) {
    const GivenDigest digest = given_digest(arguments);
    if (!arguments.has("signature"))
        throw Error(ErrorCode::usage, "name the digest's signature with -s SIG");
    SignaturePolicy policy = verifying_policy(arguments);
    policy.hashes = {digest.hash};
    FileReport report;
    report.path = encode(digest.value, TextCode::hex);
    Verifier(arguments, KeyReader(arguments).verifying_keys(), policy)
        .verify_digest(digest, report);
    if (!report.line.empty()) io::print(report.line + '\n');
    if (report.failure) throw Error(*report.failure);
}

void verify_input(const Arguments& arguments) {
    if (arguments.has("lines")) return verify_records(arguments);
    if (arguments.has("digest")) return verify_digest(arguments);
    KeyReader keys(arguments);
    FileRun run(arguments, "signature", "verifying");
    // Success would tell a script that its files are good.
    if (run.files().empty()) throw Error(ErrorCode::usage, "the list names no files to verify");
    if (run.files().front() == "-" && !arguments.has("signature")) {
        throw Error(ErrorCode::usage,
                    "name a FILE, or the signature of standard input with -s SIG");
    }
    const Verifier verifier(arguments, keys.verifying_keys(run.files_per_core()),
                            verifying_policy(arguments));
    run.run(batch_size, "verified",
            [&](std::vector<FileReport>& reports) { verifier.verify_files(reports, run); });
}

}  // namespace

Command verify_command() {
    Command command;
    command.name = "verify";
    command.summary = "Check signatures, and say why one fails";
    command.description =
        "Checks each FILE against FILE.sig, which may be raw, base64 or hex, and exits with 0 only "
        "if all are good.\n"
        "PKCS#1 v1.5 and PSS with any salt are accepted, with SHA-256, SHA-384 or SHA-512. Options "
        "pin the choice. Other hashes count only when named.";
    command.positionals = {{"FILE", "The files to check", Hint::file, Positional::any}};
    command.add_options(trusted_key_options(
        "The public keys that may have signed; private keys and certificates serve too"));
    command.add_options(
        {{"signature", 's', "SIG", "The signature of a single file", Hint::file},
         {"digest", 0, "HEX", "Check -s against this digest, in hex or base64, in place of a file"},
         {"lines", 0, "", "Check what 'sign --lines' wrote, and print the good records"}});
    command.add_options(signature_options());
    command.add_options(many_files_options());
    command.add_options(arithmetic_options());
    command.examples = {
        {"Check report.pdf against report.pdf.sig", "rsakit verify -k key.pem.pub report.pdf"},
        {"Accept only PSS with SHA-512",
         "rsakit verify -k key.pem.pub --scheme pss --hash sha512 report.pdf"},
        {"Check many files, for a script", "rsakit verify -k key.pem.pub --json dist/*.tar"},
    };
    command.run = verify_input;
    return command;
}

}  // namespace rsakit::app
