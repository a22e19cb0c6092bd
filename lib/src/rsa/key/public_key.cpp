#include <rsakit/error.hpp>
#include <rsakit/rsa.hpp>

#include "base/ct.hpp"
#include "ossl/hash.hpp"
#include "rsa/key/access.hpp"
#include "rsa/key/keys.hpp"
#include "rsa/padding/schemes.hpp"
#include "rsa/secret_scope.hpp"

namespace rsakit {
namespace {

using rsa::Access;

bool verify_with(const rsa::PublicState& key, const rsa::SignatureCoding& coding, ByteView digest,
                 ByteView signature) {
    if (!key.in_range(signature)) return coding.matches({}, digest);
    rsa::Block block(key.bytes());
    key.apply(block.data(), signature);
    return coding.matches(block, digest);
}

std::vector<bool> verify_all(const rsa::PublicState& key, const std::vector<ByteView>& items,
                             rsa::Given given, const std::vector<ByteView>& signatures,
                             const SignatureScheme& scheme) {
    if (items.size() != signatures.size()) {
        throw Error(ErrorCode::usage, "a batch needs one signature for each message");
    }
    const rsa::SignatureCoding coding(key, scheme);
    if (given == rsa::Given::digests) {
        for (const ByteView digest : items) coding.require_size(digest);
    }
    std::vector<bool> valid(items.size());
    key.apply(signatures, [&](std::size_t index, ByteView block) {
        valid[index] = given == rsa::Given::digests
                           ? coding.matches(block, items[index])
                           : coding.matches(block, ossl::hash(coding.hash(), items[index]));
    });
    return valid;
}

}  // namespace

PublicKey::PublicKey(std::shared_ptr<const rsa::PublicState> state) : state_(std::move(state)) {}

PublicKey PublicKey::from_numbers(const KeyNumbers& numbers, const Options& options) {
    return rsa::make_public_key(rsa::material_of(KeyNumbers{numbers.n, numbers.e}), options);
}

std::size_t PublicKey::bits() const noexcept {
    return state_ ? state_->bits() : 0;
}

KeyDescription PublicKey::describe() const {
    const rsa::PublicState& key = Access::state(*this);
    KeyDescription description{key.bits(), key.pss_only};
    if (const auto& limits = key.pss_limits)
        description.pss_limits = Pss{limits->hash, limits->mgf1_hash, limits->min_salt_length};
    return description;
}

KeyNumbers PublicKey::to_numbers() const {
    return rsa::material_of(*this);
}

std::size_t PublicKey::max_message_size(const EncryptionScheme& scheme) const {
    return rsa::message_room(Access::state(*this), scheme);
}

Bytes PublicKey::encrypt(ByteView message, const EncryptionScheme& scheme) const {
    const rsa::PublicState& key = Access::state(*this);
    if (!key.purposes.encryption)
        throw Error(ErrorCode::key,
                    "the key's \"use\", \"key_ops\" or \"alg\" rules out encrypting");
    const rsa::SecretScope scope;
    SecretBytes block(key.bytes());
    rsa::encode_message(block, key, scheme, message);
    Bytes ciphertext(block.size());
    key.apply(ciphertext.data(), block);
    ct::declassify(ciphertext.data(), ciphertext.size());  // It is made to be sent.
    return ciphertext;
}

bool PublicKey::verify(ByteView message, ByteView signature, const SignatureScheme& scheme) const {
    const rsa::PublicState& key = Access::state(*this);
    const rsa::SignatureCoding coding(key, scheme);
    return verify_with(key, coding, ossl::hash(coding.hash(), message), signature);
}

bool PublicKey::verify_digest(ByteView digest, ByteView signature,
                              const SignatureScheme& scheme) const {
    const rsa::PublicState& key = Access::state(*this);
    return verify_with(key, rsa::SignatureCoding(key, scheme), digest, signature);
}

std::vector<bool> PublicKey::verify_batch(const std::vector<ByteView>& messages,
                                          const std::vector<ByteView>& signatures,
                                          const SignatureScheme& scheme) const {
    return verify_all(Access::state(*this), messages, rsa::Given::messages, signatures, scheme);
}

std::vector<bool> PublicKey::verify_digest_batch(const std::vector<ByteView>& digests,
                                                 const std::vector<ByteView>& signatures,
                                                 const SignatureScheme& scheme) const {
    return verify_all(Access::state(*this), digests, rsa::Given::digests, signatures, scheme);
}

}  // namespace rsakit
