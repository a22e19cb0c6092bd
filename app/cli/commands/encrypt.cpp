#include <rsakit/age.hpp>
#include <rsakit/error.hpp>

#include "commands/everyday.hpp"
#include "frame/arithmetic.hpp"
#include "io/input.hpp"
#include "io/progress.hpp"
#include "keys/block_file.hpp"
#include "keys/key_reader.hpp"
#include "keys/recipients.hpp"
#include "keys/schemes.hpp"

namespace rsakit::app {
namespace {

Bytes encrypt_block(const PublicKey& key, const EncryptionScheme& scheme, io::Input& input) {
    const std::size_t room = key.max_message_size(scheme);
    const SecretBytes message = input.read_up_to(room + 1);
    if (message.size() <= room) return key.encrypt(message, scheme);
    throw Error(ErrorCode::usage, input.name() + " is too long: one block of this " +
                                      std::to_string(key.bits()) + "-bit key holds " +
                                      std::to_string(room) +
                                      " bytes; leave out --format to encrypt any size");
}

void encrypt_stream(const std::vector<PublicKey>& keys, io::Input& input, io::Output& output,
                    bool armored) {
    io::Progress progress("encrypting", input.size().value_or(0), io::Progress::bytes);
    const auto read = [&](std::uint8_t* buffer, std::size_t size) {
        const std::size_t count = input.read(buffer, size);
        if (!output.is_terminal()) progress.advance(count);
        return count;
    };
    age::encrypt(
        keys, read, [&](ByteView data) { output.write(data); },
        armored ? age::Encoding::armored : age::Encoding::binary);
}

void run_encrypt(const Arguments& arguments) {
    std::optional<EncryptionScheme> scheme =
        block_scheme(arguments, arguments.text("format", "age"));
    KeyReader reader(arguments);
    const KeySet set = reader.read_chosen(KeyPart::public_key);
    std::vector<PublicKey> keys;
    if (scheme) {
        const StoredKey key = reader.only(set, Operation::encrypt);
        scheme = encrypting_scheme(key, arguments, *scheme);
        keys = {key.public_key};
    } else {
        keys = age_recipients(arguments, reader.members(set, Operation::encrypt));
    }

    const bool armored = arguments.has("armor");
    io::Input input(arguments.positional(0, "-"));
    refuse_recipient_as_file(arguments, input);
    io::OutputRules rules;
    rules.replace = arguments.force();
    rules.binary = !armored;
    io::Output output(arguments.text("output", "-"), rules);
    if (scheme)
        write_block(output, encrypt_block(keys.front(), *scheme, input), armored);
    else
        encrypt_stream(keys, input, output, armored);
    output.commit();
}

}  // namespace

Command encrypt_command() {
    Command command;
    command.name = "encrypt";
    command.summary = "Encrypt a file of any size, or one bare RSA block";
    command.description =
        "The default format is age v1. It takes any size and several recipients, and the age "
        "program reads it too. It stops if a listed key is damaged, too small or not RSA, since "
        "its owner could not open the file.\n"
        "oaep, pkcs1 and raw are one bare RSA block, as 'openssl pkeyutl' reads it, so the message "
        "must be shorter than the key. raw is textbook RSA: it takes exactly as many bytes as the "
        "key has, and is not secure.";
    command.positionals = {{"FILE", "The file to encrypt", Hint::file, Positional::optional}};
    command.add_options(
        trusted_key_options("The recipients' public keys; repeat it for more files"));
    command.add_options(
        {{"output", 'o', "OUT", "Write to OUT, not to standard output", Hint::file},
         {"armor", 'a', "", "Write text, not raw bytes"},
         {"skip-unusable", 0, "", "Go on without listed keys that cannot be used"}});
    command.add_options(encryption_options("What to write, by default age"));
    command.add_options(arithmetic_options());
    command.examples = {
        {"Encrypt a backup for two people",
         "rsakit encrypt -k key.pem.pub -k bob.pub backup.tar -o backup.tar.age"},
        {"Print one OAEP block in base64",
         "printf secret | rsakit encrypt -k key.pem.pub --format oaep -a"},
    };
    command.run = run_encrypt;
    return command;
}

}  // namespace rsakit::app
