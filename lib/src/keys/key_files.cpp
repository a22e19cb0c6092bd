// The members of PublicKey and PrivateKey that know a file format. They stand apart from the core,
// so that a program which calls none of them links no reader or writer.
#include <algorithm>

#include <rsakit/error.hpp>
#include <rsakit/key_set.hpp>
#include <rsakit/rsa.hpp>

#include "formats/jwk/jwk.hpp"
#include "formats/write_key.hpp"
#include "rsa/key/keys.hpp"
#include "rsa/secret_scope.hpp"

namespace rsakit {
namespace {

/// A key that is loaded alone leaves its set behind, so it must carry the restrictions itself.
/// Empty if there are none.
template <class Key>
std::optional<rsa::KeyMaterial> restricted(const Key& key, const KeySet& set, Operation signing) {
    const auto allows = [&](Operation operation) {
        const auto allowed = [&](const StoredKey& member) {
            const KeyUses uses = operation == Operation::sign ? KeyUses(member)
                                                              : formats::public_counterpart(member);
            return restriction_against(uses, operation).empty();
        };
        const auto counts = [](const StoredKey& member) { return member.restricts(); };
        return std::none_of(set.keys.begin(), set.keys.end(), counts) ||
               std::any_of(set.keys.begin(), set.keys.end(), [&](const StoredKey& member) {
                   return counts(member) && allowed(member);
               });
    };
    if (allows(signing) && allows(Operation::encrypt)) return std::nullopt;
    rsa::KeyMaterial material = rsa::material_of(key);
    material.for_signatures = allows(signing);
    material.for_encryption = allows(Operation::encrypt);
    return material;
}

}  // namespace

PublicKey PublicKey::load(ByteView contents, const PassphraseSource& passphrase,
                          const Options& options) {
    const KeySet set = KeySet::load(contents, KeyPart::public_key, passphrase, options);
    const PublicKey& key = set.only().public_key;
    const auto material = restricted(key, set, Operation::verify);
    return material ? rsa::make_public_key(*material, options) : key;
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
    const PrivateKey& key = set.only().private_key.value();
    const auto material = restricted(key, set, Operation::sign);
    return material ? rsa::make_private_key(*material, options) : key;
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
