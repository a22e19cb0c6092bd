#include <algorithm>

#include <rsakit/error.hpp>
#include <rsakit/wording.hpp>

#include "commands/everyday.hpp"
#include "frame/arithmetic.hpp"
#include "io/messages.hpp"
#include "io/output.hpp"
#include "io/text.hpp"
#include "keys/key_description.hpp"
#include "keys/key_reader.hpp"
#include "keys/modulus.hpp"

namespace rsakit::app {
namespace {

/// The numbers of a key can agree although a factor is not prime. Then operations go wrong.
StoredKey checked_key(KeyReader& reader, KeyPart part) {
    const KeySet set = reader.read_chosen(part);
    StoredKey key = reader.only(set, Operation::extract);
    if (!key.private_key) return key;
    const KeyDescription description = key.public_key.describe();
    try {
        if (description.pss_only)
            key.private_key->sign("", description.pss_limits.value_or(Pss{Hash::sha256, {}, 0}));
        else
            key.private_key->sign("");
    } catch (const Error& error) {
        if (error.code() != ErrorCode::self_check) throw;
        throw Error(
            ErrorCode::key,
            set.files[key.file] + ": a trial operation fails, so a factor is probably not prime");
    }
    return key;
}

void describe(const Arguments& arguments, KeyReader& reader) {
    const StoredKey key = checked_key(reader, KeyPart::either);
    if (const std::string fault = modulus_fault(key.public_key.to_numbers().n); !fault.empty())
        throw Error(ErrorCode::key, "this is no sound RSA key: its modulus " + fault);
    io::OutputRules rules;
    rules.replace = arguments.force();
    io::Output output(arguments.text("output", "-"), rules);
    output.write(arguments.has("json") ? describe_in_json(key) : describe_in_text(key));
    output.commit();
}

bool wants_public(const Arguments& arguments) {
    return arguments.has("public") || arguments.text("to") == "spki" ||
           arguments.text("to") == "jwks";
}

bool can_be_protected(const ExportOptions& form) noexcept {
    return form.format == KeyFormat::pkcs8 || form.format == KeyFormat::ssh;
}

ExportOptions chosen_form(const Arguments& arguments) {
    const std::string to = arguments.text("to");
    ExportOptions form;
    if (to == "pkcs1") form.format = KeyFormat::pkcs1;
    if (to == "spki") form.format = KeyFormat::spki;
    if (to == "ssh") form.format = KeyFormat::ssh;
    if (to == "jwk") form.format = KeyFormat::jwk;
    if (arguments.has("numbers")) form.format = KeyFormat::numbers;
    form.der = arguments.has("der");

    // Said here, before anybody is asked for a passphrase.
    if (arguments.has("numbers"))
        arguments.refuse({"to", "der", "encrypt"}, "does not apply with --numbers");
    if (to == "ssh" || to == "jwk" || to == "jwks")
        arguments.refuse({"der"}, "does not apply with --to " + to);
    if (wants_public(arguments)) arguments.refuse({"encrypt"}, "does not apply to a public key");
    if (!can_be_protected(form)) arguments.refuse({"encrypt"}, "needs --to pkcs8 or --to ssh");
    if (arguments.has("encrypt")) arguments.refuse({"decrypt"}, "and --encrypt exclude each other");
    if (to != "jwk" && to != "jwks") {
        arguments.refuse({"use", "alg"}, "needs --to jwk or --to jwks");
        if (to != "ssh") arguments.refuse({"name"}, "needs --to ssh, --to jwk or --to jwks");
    }
    const KeyUses given = {arguments.text("alg")};
    if (arguments.has("alg") && !signature_scheme_of(given) && !encryption_scheme_of(given)) {
        throw Error(ErrorCode::usage,
                    "--alg takes an RSA algorithm of JOSE, such as RS256, PS256 "
                    "or RSA-OAEP-256, not " +
                        quote(given.alg));
    }
    return form;
}

/// Applies --name, --use and --alg.
void relabel(const Arguments& arguments, StoredKey& key) {
    if (arguments.has("name")) {
        key.name = arguments.text("name");
        key.name_is_kid = !key.name.empty();
    }
    if (!arguments.has("use") && !arguments.has("alg")) return;
    key.use = arguments.text("use", key.use);
    key.alg = arguments.text("alg", key.alg);
    const std::string against_verifying = restriction_against(key, Operation::verify);
    const std::string against_encrypting = restriction_against(key, Operation::encrypt);
    if (against_verifying.empty() || against_encrypting.empty()) return;
    throw Error(ErrorCode::usage, "that JWK would be good for nothing: " + against_verifying +
                                      ", and " + against_encrypting +
                                      "; give a --use and an --alg that agree");
}

/// A JWK set makes all its keys live, so one that is not goes in only where there is no other.
void prefer_live_keys(KeySet& set) {
    const auto others =
        std::stable_partition(set.keys.begin(), set.keys.end(),
                              [](const auto& key) { return key.standing == Standing::live; });
    if (others == set.keys.begin()) return;
    for (auto key = others; key != set.keys.end(); ++key)
        io::warn("left out: " + set.locate(*key) + ": it is no live key");
    set.keys.erase(others, set.keys.end());
}

void write_set(const Arguments& arguments, KeyReader& reader) {
    KeySet set = reader.members(reader.read_chosen(KeyPart::public_key), Operation::extract);
    prefer_live_keys(set);
    for (StoredKey& key : set.keys) relabel(arguments, key);
    const Bytes text = set.to_jwks();
    io::OutputRules rules;
    rules.replace = arguments.force();
    rules.durable = true;
    io::Output output(arguments.text("output", "-"), rules);
    output.write(text);
    output.commit();
}

/// Unless the options say otherwise, a copy is protected as its original is.
SecretBytes passphrase_for_copy(const Arguments& arguments, KeyReader& reader, const StoredKey& key,
                                const ExportOptions& form, const io::Output& output) {
    if (arguments.has("encrypt")) return reader.passphrases().to_protect(output.name());
    if (!key.private_key || !key.encrypted || arguments.has("decrypt")) return {};
    const ByteView kept = reader.passphrase_of(key);
    if (kept.empty() || can_be_protected(form)) return {kept.begin(), kept.end()};
    throw Error(ErrorCode::usage,
                "the key has a passphrase, and this form cannot; add --decrypt to write it in the "
                "clear, or use --to pkcs8 or --to ssh");
}

void convert(const Arguments& arguments, KeyReader& reader) {
    arguments.refuse({"json"}, "describes a key, and does not go with converting it; see --to jwk");
    ExportOptions form = chosen_form(arguments);
    if (arguments.text("to") == "jwks") return write_set(arguments, reader);
    const KeyPart unless_public = arguments.has("encrypt") ? KeyPart::private_key : KeyPart::either;
    StoredKey key =
        checked_key(reader, wants_public(arguments) ? KeyPart::public_key : unless_public);
    relabel(arguments, key);

    io::OutputRules rules;
    rules.replace = arguments.force();
    rules.binary = form.der;
    rules.owner_only = key.private_key.has_value();
    rules.durable = true;
    io::Output output(arguments.text("output", "-"), rules);
    const SecretBytes passphrase = passphrase_for_copy(arguments, reader, key, form, output);
    form.passphrase = passphrase;
    // An SSH line shows its comment as it is, where a JWK has escapes.
    const bool shown = output.is_terminal() && form.format == KeyFormat::ssh && !key.private_key;
    form.name = shown ? io::harmless(key.name) : key.name;
    form.uses = static_cast<const KeyUses&>(key);
    if (key.private_key)
        output.write(key.private_key->export_as(form));
    else
        output.write(key.public_key.export_as(form));
    output.commit();

    if (key.private_key && !output.is_file())
        io::note("that is the private key; add --public for the part that may be shared");
    if (form.format != KeyFormat::jwk && (!key.use.empty() || !key.alg.empty() || key.key_ops))
        io::note("this form has no place for the JWK's use, alg and key_ops");
}

bool converts(const Arguments& arguments) {
    const auto options = {"public",  "to",   "numbers", "der", "encrypt",
                          "decrypt", "name", "use",     "alg"};
    return std::any_of(options.begin(), options.end(),
                       [&](const char* option) { return arguments.has(option); }) ||
           (arguments.has("output") && !arguments.has("json"));
}

void run_key(const Arguments& arguments) {
    if (!arguments.has("encrypt"))
        arguments.refuse({"new-pass-file", "new-pass-env"}, "applies only with --encrypt");
    std::vector<std::string> paths = arguments.positionals;
    if (paths.empty() && !arguments.has("key") && !arguments.has("key-env"))
        paths.emplace_back("-");
    KeyReader reader(arguments, paths);
    (converts(arguments) ? convert : describe)(arguments, reader);
}

}  // namespace

Command key_command() {
    Command command;
    command.name = "key";
    command.summary = "Describe, check or convert a key";
    command.description =
        "Reads a key however it was saved or pasted: PEM, DER, a certificate, PKCS#12, OpenSSH or "
        "JWK, alone or inside other text. By itself it checks the key and describes it. -o, --to "
        "and the other options that say what to write convert it, and a protected key keeps its "
        "passphrase. Only "
        "--to jwks takes several keys.";
    command.positionals = {{"KEY", "The key's file", Hint::file, Positional::any}};
    command.options = {
        {"public", 0, "", "Write only the public key"},
        {"to", 0, "FORM", "Form to write, by default pkcs8 or spki",
         Hint::one_of({"pkcs8", "pkcs1", "spki", "ssh", "jwk", "jwks"})},
        {"numbers", 0, "", "Write the key's numbers, in decimal"},
        {"der", 0, "", "Write binary DER, not PEM"},
        {"encrypt", 0, "", "Protect the key written with a new passphrase"},
        {"decrypt", 0, "", "Write a protected key in the clear"},
        {"name", 0, "NAME", "The JWK's kid, or the SSH comment"},
        {"use", 0, "USE", "The JWK's use", Hint::one_of({"sig", "enc"})},
        {"alg", 0, "ALG", "The JWK's alg, such as RS256 or RSA-OAEP-256"},
        {"output", 'o', "OUT", "Write the key to OUT", Hint::file},
        {"json", 0, "", "Describe the key in JSON"},
    };
    command.add_options(key_options("The same as KEY"));
    command.add_options(new_passphrase_options());
    command.add_options(arithmetic_options());
    command.examples = {
        {"Check a key, and show its fingerprints", "rsakit key key.pem"},
        {"Print its line for authorized_keys", "rsakit key key.pem --public --to ssh"},
        {"Publish two keys as a JWK set", "rsakit key old.pem new.pem --public --to jwks"},
        {"Write a copy with a new passphrase", "rsakit key key.pem --encrypt -o locked.pem"},
    };
    command.run = run_key;
    return command;
}

}  // namespace rsakit::app
