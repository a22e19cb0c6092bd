#include <rsakit/wording.hpp>

#include "base/random.hpp"
#include "formats/entry/unlocker.hpp"
#include "formats/ssh/bcrypt_pbkdf.hpp"
#include "formats/ssh/ssh.hpp"
#include "formats/text/big_endian.hpp"
#include "formats/text/text.hpp"
#include "ossl/cipher.hpp"
#include "ossl/hash.hpp"

namespace rsakit::formats {
namespace {

using ossl::Direction;

constexpr const char* form = "OpenSSH private key";
/// Twice the default of OpenSSH 9.2's ssh-keygen.
constexpr std::uint32_t written_rounds = 32;

struct Cipher {
    std::string_view name;
    const char* libcrypto_name;
    std::size_t key_size, iv_size, tag_size;
};

constexpr Cipher written_cipher = {"aes256-ctr", "AES-256-CTR", 32, 16, 0};
constexpr Cipher chacha_poly = {"chacha20-poly1305@openssh.com", "ChaCha20", 64, 0, 16};
constexpr Cipher ciphers[] = {written_cipher,
                              chacha_poly,
                              {"aes192-ctr", "AES-192-CTR", 24, 16, 0},
                              {"aes128-ctr", "AES-128-CTR", 16, 16, 0},
                              {"aes256-cbc", "AES-256-CBC", 32, 16, 0},
                              {"aes192-cbc", "AES-192-CBC", 24, 16, 0},
                              {"aes128-cbc", "AES-128-CBC", 16, 16, 0},
                              {"3des-cbc", "DES-EDE3-CBC", 24, 8, 0},
                              {"aes256-gcm@openssh.com", "AES-256-GCM", 32, 12, 16},
                              {"aes128-gcm@openssh.com", "AES-128-GCM", 16, 12, 16}};

const Cipher& find_cipher(std::string_view name) {
    for (const Cipher& cipher : ciphers) {
        if (cipher.name == name) return cipher;
    }
    refuse("the key is encrypted with " + quote(name) +
           ", which is not supported; `ssh-keygen -p` saves it with another cipher");
}

std::optional<SecretBytes> run(Direction direction, const Cipher& cipher, ByteView key_and_iv,
                               ByteView data, ByteView tag = {}) {
    return ossl::run_cipher(direction, cipher.libcrypto_name,
                            key_and_iv.subview(0, cipher.key_size),
                            key_and_iv.subview(cipher.key_size), data, tag);
}

/// The plaintext comes out even if its tag is wrong, since it shows whether the passphrase is.
struct Opened {
    std::optional<SecretBytes> plain;
    bool authentic;
};

/// As a packet numbered 0: block 0 of the stream keys Poly1305, and the data starts at block 1.
Opened open_chacha_poly(ByteView keys, ByteView data, ByteView tag) {
    const auto stream = [&](std::uint8_t block, ByteView input) {
        Bytes counter_and_nonce(16);
        counter_and_nonce[0] = block;
        return ossl::run_cipher(Direction::decrypt, chacha_poly.libcrypto_name, keys.subview(0, 32),
                                counter_and_nonce, input);
    };
    const auto mac_key = stream(0, Bytes(32));
    return {stream(1, data), mac_key && ossl::same_secret(ossl::poly1305(*mac_key, data), tag)};
}

Opened open(const Cipher& cipher, ByteView key_and_iv, ByteView data, ByteView tag) {
    if (cipher.name == chacha_poly.name) return open_chacha_poly(key_and_iv, data, tag);
    auto plain = run(Direction::decrypt, cipher, key_and_iv, data, tag);
    if (plain || tag.empty()) return {std::move(plain), true};
    // GCM is a stream cipher, so encrypting undoes it too, and checks nothing.
    return {run(Direction::encrypt, cipher, key_and_iv, data), false};
}

/// Views of the fields of a file.
struct Envelope {
    explicit Envelope(ByteView file) {
        WireReader fields(file.subview(openssh_magic.size()));
        const std::string_view cipher_name = fields.read_string().text();
        const std::string_view kdf_name = fields.read_string().text();
        WireReader kdf_options(fields.read_string());
        // The format has room for more, but OpenSSH itself neither writes nor reads them.
        if (fields.read_count() != 1) refuse("the OpenSSH key file does not hold exactly one key");
        public_key = fields.read_string();
        private_part = fields.read_string();
        if (cipher_name == "none") return;

        cipher = &find_cipher(cipher_name);
        tag = fields.read_bytes(cipher->tag_size);
        if (kdf_name != "bcrypt") refuse("the key uses the unknown KDF " + quote(kdf_name));
        salt = kdf_options.read_string();
        rounds = kdf_options.read_count();
        if (salt.empty() || rounds == 0) refuse(key_is_damaged);
    }

    const Cipher* cipher = nullptr;
    ByteView salt;
    std::uint32_t rounds = 0;
    ByteView public_key, private_part, tag;
};

bool check_words_match(ByteView private_part) {
    return private_part.size() >= 8 &&
           ossl::same_secret(private_part.subview(0, 4), private_part.subview(4, 4));
}

/// `found` has the public key from the envelope, which the private part must repeat.
void read_private_part(ByteView part, Entry& found) {
    if (!check_words_match(part)) refuse(key_is_damaged);
    WireReader fields(part.subview(8));
    KeyMaterial& key = found.key;
    if (fields.read_string().text() != "ssh-rsa") refuse(key_is_damaged);
    for (const Bytes* number : {&key.n, &key.e}) {
        if (without_leading_zeros(fields.read_string()).text() != ByteView(*number).text()) {
            refuse(std::string(key_is_damaged) + ": its public and private parts disagree");
        }
    }
    for (SecretBytes* number : {&key.d, &key.qinv, &key.p, &key.q})
        set_number(*number, fields.read_string());
    found.name = fields.read_string().text();
    std::uint8_t expected = 0;
    for (const std::uint8_t padding : fields.rest()) {
        if (padding != ++expected) refuse(key_is_damaged);
    }
}

void unlock(ByteView file, Unlocker& unlocker, Entries& entries) {
    const Envelope envelope(file);
    unlocker.charge(bcrypt_rounds, envelope.rounds);
    const Cipher& cipher = *envelope.cipher;
    Opened part;
    const bool right = unlocker.try_passphrase([&](ByteView passphrase) {
        const SecretBytes secret = bcrypt_pbkdf(passphrase, envelope.salt, envelope.rounds,
                                                cipher.key_size + cipher.iv_size);
        part = open(cipher, secret, envelope.private_part, envelope.tag);
        if (!part.plain) refuse(key_is_damaged);
        // The check words, or else the type that follows them, may have escaped any damage.
        return check_words_match(*part.plain) || contains(*part.plain, "ssh-rsa");
    });
    if (!right) refuse(unlocker.wrong());
    entries.add(form, true, [&](Entry& found) {
        found.encrypted = true;
        read_ssh_public(envelope.public_key, found);
        if (!part.authentic) refuse(key_is_damaged);
        read_private_part(*part.plain, found);
    });
}

SecretBytes write_private_part(const KeyMaterial& key, const std::string& comment,
                               std::size_t block_size) {
    const SecretBytes check_word = random_bytes(4);
    SecretBytes part = check_word;
    append(part, check_word);
    write_wire_string(part, "ssh-rsa");
    for (const ByteView number :
         std::initializer_list<ByteView>{key.n, key.e, key.d, key.qinv, key.p, key.q}) {
        write_wire_number(part, number);
    }
    write_wire_string(part, comment);
    for (std::uint8_t padding = 1; part.size() % block_size != 0; ++padding)
        part.push_back(padding);
    return part;
}

}  // namespace

void read_openssh(ByteView file, Entries& entries) {
    entries.add(form, true, [&](Entry& found) {
        const Envelope envelope(file);
        read_ssh_public(envelope.public_key, found);
        if (found.kind != EntryKind::rsa) return;
        if (!envelope.cipher) return read_private_part(envelope.private_part, found);
        found.encrypted = true;
        found.unlock = [copy = Bytes(file.begin(), file.end())](Unlocker& unlocker, Entries& into) {
            unlock(copy, unlocker, into);
        };
    });
}

SecretBytes write_openssh(const KeyMaterial& key, const std::string& comment, ByteView passphrase) {
    const bool encrypted = !passphrase.empty();
    std::optional<SecretBytes> part = write_private_part(key, comment, encrypted ? 16 : 8);
    SecretBytes kdf_options;
    if (encrypted) {
        const SecretBytes salt = random_bytes(16);
        write_wire_string(kdf_options, salt);
        append(kdf_options, big_endian(written_rounds, 4));
        const SecretBytes secret = bcrypt_pbkdf(passphrase, salt, written_rounds,
                                                written_cipher.key_size + written_cipher.iv_size);
        part = run(Direction::encrypt, written_cipher, secret, *part);
        if (!part) throw Error(ErrorCode::self_check, "libcrypto failed to encrypt the key");
    }
    SecretBytes file(openssh_magic.begin(), openssh_magic.end());
    write_wire_string(file, encrypted ? written_cipher.name : "none");
    write_wire_string(file, encrypted ? "bcrypt" : "none");
    write_wire_string(file, kdf_options);
    append(file, big_endian(1, 4));
    write_wire_string(file, write_ssh_public(key));
    write_wire_string(file, *part);
    return file;
}

}  // namespace rsakit::formats
