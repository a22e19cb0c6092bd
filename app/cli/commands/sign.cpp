#include "batch/file_list.hpp"
#include "batch/file_run.hpp"
#include "commands/everyday.hpp"
#include "commands/records.hpp"
#include "frame/arithmetic.hpp"
#include "io/json.hpp"
#include "io/output.hpp"
#include "keys/block_file.hpp"
#include "keys/digest.hpp"
#include "keys/key_reader.hpp"
#include "keys/schemes.hpp"

namespace rsakit::app {
namespace {

std::string signature_path(const Arguments& arguments, const std::string& file) {
    return arguments.text("output", file == "-" ? file : file + ".sig");
}

io::OutputRules signature_rules(const Arguments& arguments) {
    io::OutputRules rules;
    rules.replace = arguments.force();
    rules.derived = !arguments.has("output");
    rules.binary = !arguments.has("armor");
    return rules;
}

class Signer {
public:
    Signer(const Arguments& arguments, FileRun& run, const StoredKey& key)
        : arguments_(arguments),
          run_(run),
          key_(key.private_key.value()),
          scheme_(signing_scheme(arguments, key)),
          rules_(signature_rules(arguments)) {}

    void sign(std::vector<FileReport>& reports) const {
        const Hash hash = hash_of(scheme_);
        std::vector<std::optional<io::Output>> outputs(reports.size());
        std::vector<Bytes> digests;
        for (std::size_t i = 0; i < reports.size(); ++i) {
            reports[i].attempt([&] {
                io::Input input = FileRun::open(reports[i].path);
                outputs[i].emplace(signature_path(arguments_, reports[i].path), rules_);
                digests.push_back(std::move(run_.digests(input, {hash}).front()));
            });
        }
        const std::vector<Bytes> signatures =
            key_.sign_digest_batch({digests.begin(), digests.end()}, scheme_);
        auto signature = signatures.begin();
        for (std::size_t i = 0; i < reports.size(); ++i) {
            reports[i].attempt([&] { store(*signature++, *outputs[i]); });
            describe(reports[i]);
        }
    }

private:
    void store(const Bytes& signature, io::Output& output) const {
        write_block(output, signature, !rules_.binary);
        output.commit();
    }

    void describe(FileReport& report) const {
        const std::string& file = report.path;
        if (!arguments_.has("json")) {
            if (!report.failure) report.note = file + ": signed";
            return;
        }
        io::JsonObject record;
        record.string("file", file)
            .string("signature", signature_path(arguments_, file))
            .boolean("ok", !report.failure);
        if (report.failure) record.string("error", report.failure->what());
        report.line = record.text();
    }

    const Arguments& arguments_;
    FileRun& run_;
    PrivateKey key_;
    SignatureScheme scheme_;
    io::OutputRules rules_;
};

void sign_digest(const Arguments& arguments) {
    const GivenDigest digest = given_digest(arguments);
    arguments.refuse({"json"}, "does not apply with --digest");
    const StoredKey key = KeyReader(arguments).signing_key();
    const SignatureScheme scheme = signing_scheme(arguments, key, digest.hash);
    io::Output output(arguments.text("output", "-"), signature_rules(arguments));
    write_block(output, key.private_key.value().sign_digest(digest.value, scheme),
                arguments.has("armor"));
    output.commit();
}

void sign_input(const Arguments& arguments) {
    if (arguments.has("lines")) return sign_records(arguments);
    if (arguments.has("digest")) return sign_digest(arguments);
    KeyReader keys(arguments);
    FileRun run(arguments, "output", "signing");
    for (const std::string& file : run.files()) {
        if (signature_path(arguments, file) == "-") {
            arguments.refuse({"json"}, "needs standard output for itself; add -o SIG");
        }
    }
    const StoredKey key = keys.signing_key(run.files_per_core());
    const Signer signer(arguments, run, key);
    run.run(run.files().size() > 1 ? arithmetic_of(key.private_key.value()).batch_size : 1,
            "signed", [&](std::vector<FileReport>& reports) { signer.sign(reports); });
}

}  // namespace

Command sign_command() {
    Command command;
    command.name = "sign";
    command.summary = "Sign files, a digest, or each line of a stream";
    command.description =
        "Writes FILE.sig for each FILE. The signature of standard input goes to standard output. "
        "One bad file does not stop the rest.\n"
        "The default is PKCS#1 v1.5 with SHA-256, which plain 'openssl dgst -verify' accepts. PSS "
        "takes a salt as long as the hash, unless told otherwise.";
    command.positionals = {{"FILE", "The files to sign", Hint::file, Positional::any}};
    command.add_options(key_options("The private key"));
    command.add_options(
        {{"output", 'o', "SIG", "Where the signature of a single file goes", Hint::file},
         {"armor", 'a', "", "Write base64, not raw bytes"},
         {"digest", 0, "HEX", "Sign this digest, in hex or base64, in place of a file"},
         {"lines", 0, "", "Sign each line of FILE, and print BASE64, a tab and the line"}});
    command.add_options(signature_options());
    command.add_options(many_files_options());
    command.add_options(arithmetic_options());
    command.examples = {
        {"Write report.pdf.sig", "rsakit sign -k key.pem report.pdf"},
        {"Sign the packages in a tree, with PSS",
         "find dist -name '*.deb' | rsakit sign -k key.pem --scheme pss --files-from -"},
        {"Print a base64 signature, with the key in a variable",
         "printf hello | rsakit sign --key-env SIGNING_KEY -a"},
        {"Sign a thousand records", "seq 1000 | rsakit sign -k key.pem --lines > signed.txt"},
    };
    command.run = sign_input;
    return command;
}

}  // namespace rsakit::app
