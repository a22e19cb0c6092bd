#include <rsakit/rsa.hpp>
#include <rsakit/salted_signature.hpp>

#include "num/limbs.hpp"
#include "ossl/hash.hpp"
#include "rsa/key/access.hpp"
#include "rsa/key/keys.hpp"
#include "rsa/padding/oaep.hpp"
#include "rsa/padding/pkcs1_encryption.hpp"
#include "rsa/padding/schemes.hpp"
#include "rsa/random.hpp"
#include "rsa/secret_scope.hpp"

namespace rsakit {
namespace {

using rsa::Access;
using rsa::Given;

/// Draws the salts, unless they are given end to end.
std::vector<Bytes> sign_all(const rsa::PrivateState& key, Span<const ByteView> items, Given given,
                            const SignatureScheme& scheme, ByteView salts = {}) {
    const rsa::SignatureCoding coding(*key.public_half, scheme);
    coding.require_room();
    const std::size_t salt_length = coding.salt_length();
    SecretBytes drawn;
    if (salts.empty() && salt_length != 0) {
        drawn = rsa::random_secret_bytes(items.size() * salt_length);
        salts = drawn;
    }

    rsa::Block block(key.public_half->bytes());
    std::vector<SecretNat> inputs;
    inputs.reserve(items.size());
    for (const ByteView item : items) {
        const ByteView salt = salts.subview(inputs.size() * salt_length, salt_length);
        if (given == Given::digests) {
            coding.encode(block, item, salt);
        } else {
            coding.encode(block, ossl::hash(coding.hash(), item), salt);
        }
        inputs.push_back(SecretNat::from_bytes(block));
    }

    std::vector<Bytes> signatures;
    signatures.reserve(items.size());
    for (const SecretNat& result : key.apply(rsa::views_of(inputs))) {
        Bytes& signature = signatures.emplace_back(block.size());
        limbs::to_bytes(signature.data(), signature.size(), result);
        ct::declassify(signature.data(), signature.size());  // Checked, and made to be sent.
    }
    return signatures;
}

std::optional<SecretBytes> decode_message(const rsa::PrivateState& key, SecretBytes block,
                                          ByteView ciphertext, const EncryptionScheme& scheme) {
    if (const Oaep* oaep = std::get_if<Oaep>(&scheme)) return rsa::oaep::decode(block, *oaep);
    if (std::holds_alternative<Raw>(scheme)) return block;
    return rsa::pkcs1_encryption::decode(block, ciphertext, key.numbers.d.to_bytes(block.size()));
}

}  // namespace

PrivateKey::PrivateKey(std::shared_ptr<const rsa::PrivateState> state) : state_(std::move(state)) {}

PrivateKey PrivateKey::generate(std::size_t bits, const Options& options) {
    return from_spec({bits}, options);
}

PrivateKey PrivateKey::from_numbers(const KeyNumbers& numbers, const Options& options) {
    return rsa::make_private_key(rsa::material_of(numbers), options);
}

std::size_t PrivateKey::bits() const noexcept {
    return state_ ? state_->public_half->bits() : 0;
}

PublicKey PrivateKey::public_key() const {
    return Access::key(Access::state(*this).public_half);
}

KeyNumbers PrivateKey::to_numbers() const {
    const rsa::SecretScope scope;
    return rsa::material_of(*this);
}

Bytes PrivateKey::sign(ByteView message, const SignatureScheme& scheme) const {
    return std::move(sign_all(Access::state(*this), {&message, 1}, Given::messages, scheme)[0]);
}

Bytes PrivateKey::sign_digest(ByteView digest, const SignatureScheme& scheme) const {
    return std::move(sign_all(Access::state(*this), {&digest, 1}, Given::digests, scheme)[0]);
}

std::vector<Bytes> PrivateKey::sign_batch(const std::vector<ByteView>& messages,
                                          const SignatureScheme& scheme) const {
    return sign_all(Access::state(*this), messages, Given::messages, scheme);
}

std::vector<Bytes> PrivateKey::sign_digest_batch(const std::vector<ByteView>& digests,
                                                 const SignatureScheme& scheme) const {
    return sign_all(Access::state(*this), digests, Given::digests, scheme);
}

Bytes sign_digest_with_salt(const PrivateKey& key, ByteView digest, ByteView salt, Pss scheme) {
    scheme.salt_length = salt.size();
    return std::move(sign_all(Access::state(key), {&digest, 1}, Given::digests, scheme, salt)[0]);
}

std::optional<SecretBytes> PrivateKey::decrypt(ByteView ciphertext,
                                               const EncryptionScheme& scheme) const {
    return std::move(decrypt_batch({ciphertext}, scheme)[0]);
}

std::vector<std::optional<SecretBytes>> PrivateKey::decrypt_batch(
    const std::vector<ByteView>& ciphertexts, const EncryptionScheme& scheme) const {
    const rsa::PrivateState& state = Access::state(*this);
    const rsa::PublicState& key = *state.public_half;
    rsa::message_room(key, scheme);  // Throws if the key does not suit the scheme.

    std::vector<SecretNat> inputs;
    std::vector<std::size_t> indices;
    for (std::size_t i = 0; i < ciphertexts.size(); ++i) {
        if (!key.in_range(ciphertexts[i])) continue;
        inputs.push_back(SecretNat::from_bytes(ciphertexts[i]));
        indices.push_back(i);
    }
    const rsa::SecretScope scope;
    const std::vector<SecretNat> blocks = state.apply(rsa::views_of(inputs));
    std::vector<std::optional<SecretBytes>> messages(ciphertexts.size());
    for (std::size_t i = 0; i < blocks.size(); ++i) {
        messages[indices[i]] =
            decode_message(state, blocks[i].to_bytes(key.bytes()), ciphertexts[indices[i]], scheme);
    }
    return messages;
}

}  // namespace rsakit
