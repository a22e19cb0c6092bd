#include "formats/write_key.hpp"

#include "formats/der/asn1.hpp"
#include "formats/jwk/jwk.hpp"
#include "formats/numbers/numbers.hpp"
#include "formats/pem/pem.hpp"
#include "formats/ssh/ssh.hpp"
#include "formats/text/base64.hpp"
#include "formats/text/text.hpp"
#include "ossl/hash.hpp"

namespace rsakit::formats {
namespace {

bool writes_private(const KeyMaterial& key, const ExportOptions& options) {
    return key.is_private() && options.format != KeyFormat::spki;
}

/// A line break in the comment would add a line of its choosing to an authorized_keys file, and
/// other control characters would reach the terminal.
SecretBytes write_ssh_line(const KeyMaterial& key, const std::string& comment) {
    std::string line = "ssh-rsa " + to_base64(write_ssh_public(key));
    if (!comment.empty()) line += " " + comment;
    for (std::size_t i = 0; i < line.size(); ++i) {
        const auto c = static_cast<unsigned char>(line[i]);
        const bool c1_control =
            c == 0xc2 && (static_cast<unsigned char>(line[i + 1]) & 0xe0) == 0x80;
        if (c1_control) line[i + 1] = ' ';
        if (c < ' ' || c == 0x7f || c1_control) line[i] = ' ';
    }
    line += '\n';
    return {line.begin(), line.end()};
}

}  // namespace

void check_export(const KeyMaterial& key, const ExportOptions& options) {
    const bool with_private = writes_private(key, options);
    const auto forbid = [](bool condition, const char* message) {
        if (condition) throw Error(ErrorCode::usage, message);
    };
    const KeyFormat format = options.format;
    const bool encrypted = !options.passphrase.empty();
    forbid(options.der && (format == KeyFormat::ssh || format == KeyFormat::jwk ||
                           format == KeyFormat::numbers),
           "ssh, jwk and numbers have no DER form");
    forbid(encrypted && !with_private, "a public key cannot be encrypted");
    forbid(encrypted && format != KeyFormat::pkcs8 && format != KeyFormat::ssh,
           "only pkcs8 and ssh keys can be encrypted safely; choose one of those");
    forbid(with_private && format == KeyFormat::ssh && !key.other_primes.empty(),
           "OpenSSH's format holds only two primes, and this key has more; choose pkcs8");
    forbid(key.pss_only && format != KeyFormat::pkcs8 && format != KeyFormat::spki &&
               format != KeyFormat::numbers,
           "this RSA-PSS key would lose its restrictions in that format; choose pkcs8 or spki");
}

SecretBytes write_key(const KeyMaterial& key, const ExportOptions& options) {
    check_export(key, options);
    const bool with_private = writes_private(key, options);
    const auto finish = [&](const char* label, const SecretBytes& der) {
        return options.der ? der : write_pem(label, der);
    };
    switch (options.format) {
        case KeyFormat::numbers:
            return write_number_text(key, with_private);
        case KeyFormat::jwk: {
            SecretBytes text = write_jwk(key, with_private, options.name, options.uses);
            text.push_back('\n');
            return text;
        }
        case KeyFormat::ssh:
            if (!with_private) return write_ssh_line(key, options.name);
            return write_pem("OPENSSH PRIVATE KEY",
                             write_openssh(key, options.name, options.passphrase), 70);
        case KeyFormat::pkcs1:
            if (!with_private) return finish("RSA PUBLIC KEY", write_pkcs1_public(key));
            return finish("RSA PRIVATE KEY", write_pkcs1_private(key));
        case KeyFormat::pkcs8:
        case KeyFormat::spki:
            break;
    }
    if (!with_private) return finish("PUBLIC KEY", write_spki(key));
    return finish(options.passphrase.empty() ? "PRIVATE KEY" : "ENCRYPTED PRIVATE KEY",
                  write_pkcs8(key, options.passphrase));
}

std::string spki_fingerprint(const KeyMaterial& key) {
    return "SHA256:" + to_hex(ossl::hash(Hash::sha256, write_spki(key)));
}

std::string ssh_fingerprint(const KeyMaterial& key) {
    return fingerprint_of_blob(write_ssh_public(key));
}

}  // namespace rsakit::formats
