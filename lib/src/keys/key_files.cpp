// The members of PublicKey and PrivateKey that know a file format. They stand apart from the core,
// so that a program which calls none of them links no reader or writer.
#include <rsakit/error.hpp>
#include <rsakit/key_set.hpp>
#include <rsakit/rsa.hpp>

#include "keyio/jwk/jwk.hpp"
#include "keyio/write_key.hpp"
#include "rsa/key/keys.hpp"
#include "rsa/stack_wiper.hpp"

namespace rsakit {
namespace {

SecretBytes write_key(rsa::KeyMaterial numbers, const ExportOptions& options) {
    keyio::KeyMaterial material{std::move(numbers)};
    material.comment = options.name;
    return keyio::write_key(material, {options.format, options.der, false, options.passphrase});
}

}  // namespace

PublicKey PublicKey::load(ByteView contents, const PassphraseSource& passphrase,
                          const Options& options) {
    return KeySet::load(contents, KeyPart::public_key, passphrase, options).only().public_key;
}

std::string PublicKey::fingerprint(Fingerprint kind) const {
    const keyio::KeyMaterial material{rsa::material_of(*this)};
    if (kind == Fingerprint::jwk) return keyio::jwk_thumbprint(material);
    return kind == Fingerprint::ssh ? keyio::ssh_fingerprint(material)
                                    : keyio::spki_fingerprint(material);
}

std::string PublicKey::to_pem() const {
    return std::string(ByteView(export_as({KeyFormat::spki})).text());
}

Bytes PublicKey::to_der() const {
    return export_as({KeyFormat::spki, /*der=*/true});
}

Bytes PublicKey::export_as(const ExportOptions& options) const {
    const SecretBytes file = write_key(rsa::material_of(*this), options);
    return {file.begin(), file.end()};
}

PrivateKey PrivateKey::load(ByteView contents, const PassphraseSource& passphrase,
                            const Options& options) {
    return *KeySet::load(contents, KeyPart::private_key, passphrase, options).only().private_key;
}

SecretBytes PrivateKey::to_pem(ByteView passphrase) const {
    return export_as({KeyFormat::pkcs8, /*der=*/false, passphrase});
}

SecretBytes PrivateKey::to_der(ByteView passphrase) const {
    return export_as({KeyFormat::pkcs8, /*der=*/true, passphrase});
}

SecretBytes PrivateKey::export_as(const ExportOptions& options) const {
    if (options.format == KeyFormat::spki)
        throw Error(ErrorCode::usage, "spki holds only a public key; export public_key()");
    const rsa::StackWiper wiper;
    return write_key(rsa::material_of(*this), options);
}

}  // namespace rsakit
