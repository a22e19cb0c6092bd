// The members of PublicKey and PrivateKey that know a file format. They stand apart from the core,
// so that a program which calls none of them links no reader or writer.
#include <algorithm>

#include <rsakit/error.hpp>
#include <rsakit/key_set.hpp>
#include <rsakit/rsa.hpp>

#include "formats/jwk/jwk.hpp"
#include "formats/write_key.hpp"
#include "keys/members.hpp"
#include "rsa/key/keys.hpp"
#include "rsa/secret_scope.hpp"

namespace rsakit {
namespace {

/// A key that is loaded alone leaves its set behind, so it refuses what no member may do.
StoredKey only_key(const KeySet& set, Operation signing) {
    const auto all_restricted = [&](Operation operation) {
        return std::all_of(set.keys.begin(), set.keys.end(), [&](const StoredKey& member) {
            return keys::is_restricted(member, operation);
        });
    };
    const StoredKey& only = set.only();
    StoredKey key(only.public_key, only.private_key);
    key.barred_from_signatures = all_restricted(signing);
    key.barred_from_encryption = all_restricted(Operation::encrypt);
    return with_restrictions(std::move(key));
}

}  // namespace

PublicKey PublicKey::load(ByteView contents, const PassphraseSource& passphrase,
                          const Options& options) {
    const KeySet set = KeySet::load(contents, KeyPart::public_key, passphrase, options);
    set.check_revocations();
    return only_key(set, Operation::verify).public_key;
}

std::string PublicKey::fingerprint(Fingerprint kind) const {
    const rsa::KeyMaterial material = rsa::material_of(*this);
    if (kind == Fingerprint::jwk) return formats::jwk_thumbprint(material);
    return kind == Fingerprint::ssh ? formats::ssh_fingerprint(material)
                                    : formats::spki_fingerprint(material);
}

std::string PublicKey::to_pem() const {
    return std::string(ByteView(export_as({KeyFormat::spki})).text());
}

Bytes PublicKey::to_der() const {
    return export_as({KeyFormat::spki, /*der=*/true});
}

Bytes PublicKey::export_as(const ExportOptions& options) const {
    const SecretBytes file = formats::write_key(rsa::material_of(*this), options);
    return {file.begin(), file.end()};
}

PrivateKey PrivateKey::load(ByteView contents, const PassphraseSource& passphrase,
                            const Options& options) {
    const rsa::SecretScope scope;
    const KeySet set = KeySet::load(contents, KeyPart::private_key, passphrase, options);
    return only_key(set, Operation::sign).private_key.value();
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
    const rsa::SecretScope scope;
    return formats::write_key(rsa::material_of(*this), options);
}

}  // namespace rsakit
