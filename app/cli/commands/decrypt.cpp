#include <algorithm>

#include <rsakit/age.hpp>
#include <rsakit/error.hpp>
#include <rsakit/inspect.hpp>

#include "commands/everyday.hpp"
#include "frame/arithmetic.hpp"
#include "io/input.hpp"
#include "io/progress.hpp"
#include "io/text.hpp"
#include "keys/block_file.hpp"
#include "keys/key_reader.hpp"
#include "keys/schemes.hpp"

namespace rsakit::app {
namespace {

/// The same whatever went wrong: a hint drawn from the padding would let an attacker decrypt.
constexpr const char* block_rejected =
    "the key, the format, a hash or the label is wrong, or the data is damaged "
    "(Java's OAEP \"SHA-256\" needs --mgf1-hash sha1; the default OAEP of openssl and Node "
    "needs --hash sha1)";

/// Passes plaintext on. For a terminal it holds it back, to show only what proves to be text.
class PlaintextOutput {
public:
    explicit PlaintextOutput(const Arguments& arguments)
        : output_(arguments.text("output", "-"), rules(arguments)) {}

    void write(ByteView data) {
        if (!output_.is_terminal()) return output_.write(data);
        held_.insert(held_.end(), data.begin(), data.end());
        if (held_.size() > max_shown) refuse("too long");
    }

    void commit() {
        if (!io::is_plain_text(ByteView(held_).text())) refuse("binary");
        output_.write(held_);
        output_.commit();
    }

private:
    static constexpr std::size_t max_shown = std::size_t{1} << 20;

    static io::OutputRules rules(const Arguments& arguments) {
        io::OutputRules rules;
        rules.replace = arguments.force();
        rules.owner_only = true;
        return rules;
    }

    [[noreturn]] static void refuse(const std::string& fault) {
        throw Error(ErrorCode::usage,
                    "the plaintext is " + fault +
                        ", so it is not shown on a terminal; use -o FILE, or redirect it");
    }

    io::Output output_;
    SecretBytes held_;
};

[[noreturn]] void fail(const std::string& reason) {
    throw Error(ErrorCode::rejected, "decryption failed: " + reason);
}

/// Says only what anybody with the public key could find out.
void refuse_signature(const PublicKey& key, const Bytes& block) {
    const InspectedSignature inspected = inspect(key, {block}).front();
    std::vector<Bytes> digests;
    for (const Hash hash : inspected.hashes()) digests.emplace_back(digest_size(hash));
    const Verdict verdict = inspected.judge(digests);
    if (verdict.outcome == Outcome::nonstandard)
        fail("the private key made this block, not the public one: " + verdict.detail);
    // PSS is passed over, since a ciphertext can read as that by chance.
    if (verdict.scheme && std::holds_alternative<Pkcs1v15>(*verdict.scheme))
        fail("this is a signature by the key, not a ciphertext; use 'rsakit verify'");
}

bool suits(const PublicKey& key, const EncryptionScheme& scheme) {
    const Oaep* oaep = std::get_if<Oaep>(&scheme);
    const std::size_t padding = oaep == nullptr ? 0 : 2 * digest_size(oaep->hash) + 2;
    return !key.describe().pss_only && (key.bits() + 7) / 8 >= padding;
}

/// What was encrypted before a key had its `alg` must open too, so the plain default is tried next.
SecretBytes decrypt_block(const Arguments& arguments, const KeySet& keys,
                          const EncryptionScheme& scheme, ByteView contents) {
    std::vector<std::pair<PrivateKey, EncryptionScheme>> attempts;
    for (const StoredKey& key : keys.keys) {
        const EncryptionScheme own = with_default_of(key, arguments, scheme);
        if (suits(key.public_key, own)) attempts.emplace_back(key.private_key.value(), own);
        if (suits(key.public_key, scheme) && !same_padding(own, scheme))
            attempts.emplace_back(key.private_key.value(), scheme);
    }
    if (attempts.empty()) keys.keys.front().public_key.max_message_size(scheme);  // It says why.

    const Bytes block = read_block(contents, keys);
    if (!fits_a_key(block.size(), keys)) fail(explain_misfit("ciphertext", contents, keys));
    for (const auto& [key, padding] : attempts) {
        if (!std::holds_alternative<Raw>(padding)) refuse_signature(key.public_key(), block);
        if (auto message = key.decrypt(block, padding)) return std::move(*message);
    }
    fail(block_rejected);
}

void refuse_public_keys(const KeySet& set) {
    const auto is_public = [](const ExcludedKey& key) { return key.why == Exclusion::public_only; };
    if (!set.keys.empty() || set.excluded.empty() ||
        !std::all_of(set.excluded.begin(), set.excluded.end(), is_public))
        return;
    throw Error(ErrorCode::key,
                set.explain(set.excluded.front()) +
                    "; data that was \"encrypted with the private key\" is a signature, which "
                    "'openssl pkeyutl -verifyrecover -pubin -inkey KEY -in FILE' recovers");
}

KeySet keys_to_try(const Arguments& arguments, KeyReader& reader) {
    const std::string format = arguments.text("format");
    KeySet set = reader.read_chosen(KeyPart::private_key);
    if (format != "age") refuse_public_keys(set);
    if (format != "pkcs1" && format != "raw") return reader.members(set, Operation::decrypt);
    // Without padding that can fail, nothing would tell which of several keys is the right one.
    set.keys = {reader.only(set, Operation::decrypt)};
    return set;
}

/// `start` has been read from the input already.
void decrypt_stream(const KeySet& set, ByteView start, io::Input& input, PlaintextOutput& output) {
    io::Progress progress("decrypting", input.size().value_or(0), io::Progress::bytes);
    const auto read = [&](std::uint8_t* buffer, std::size_t size) {
        const ByteView known = start.subview(0, size);
        start = start.subview(known.size());
        std::copy(known.begin(), known.end(), buffer);
        const std::size_t count = known.empty() ? input.read(buffer, size) : known.size();
        progress.advance(count);
        return count;
    };
    std::vector<PrivateKey> keys;
    keys.reserve(set.keys.size());
    for (const StoredKey& key : set.keys) keys.push_back(key.private_key.value());
    age::decrypt(keys, read, [&](ByteView data) { output.write(data); });
}

void run_decrypt(const Arguments& arguments) {
    KeyReader reader(arguments);
    std::optional<EncryptionScheme> scheme =
        block_scheme(arguments, arguments.text("format", "oaep"));
    const KeySet keys = keys_to_try(arguments, reader);

    io::Input input(arguments.positional(0, "-"));
    PlaintextOutput output(arguments);
    const SecretBytes start = input.read_up_to(max_block_file_size);
    if (!arguments.has("format") && age::recognize(start)) scheme = block_scheme(arguments, "age");
    if (scheme)
        output.write(decrypt_block(arguments, keys, *scheme, start));
    else
        decrypt_stream(keys, start, input, output);
    output.commit();
}

}  // namespace

Command decrypt_command() {
    Command command;
    command.name = "decrypt";
    command.summary = "Decrypt an age file, or one bare RSA block";
    command.description =
        "An age file is recognised, armored or not. Anything else is taken for one OAEP block, in "
        "raw bytes, base64 or hex. An output file gets mode 0600, and appears only if the whole "
        "input is good.\n"
        "pkcs1 never reports bad padding, since that would let an attacker decrypt: with the wrong "
        "key it succeeds, and gives meaningless bytes.";
    command.positionals = {{"FILE", "The file to decrypt", Hint::file, Positional::optional}};
    command.add_options(key_options("The private keys to try; repeat it for more files"));
    command.add_options(
        {{"output", 'o', "OUT", "Write to OUT, not to standard output", Hint::file}});
    command.add_options(encryption_options("What to read, by default age or else oaep"));
    command.add_options(arithmetic_options());
    command.examples = {
        {"Decrypt a backup", "rsakit decrypt -k key.pem backup.tar.age -o backup.tar"},
        {"Decrypt Java's OAEPWithSHA-256AndMGF1Padding",
         "rsakit decrypt -k key.pem --mgf1-hash sha1 token.b64"},
    };
    command.run = run_decrypt;
    return command;
}

}  // namespace rsakit::app
