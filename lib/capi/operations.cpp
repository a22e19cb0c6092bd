// Signatures, encryption and digests. The room is checked before the work wherever it is known.
#include <algorithm>

#include <rsakit/salted_signature.hpp>

#include "boundary.hpp"

using namespace rsakit;
using namespace rsakit::capi;

struct rsakit_hasher {
    Hash hash;
    Hasher hasher{hash};
};

namespace {

constexpr const char* does_not_decrypt = "the ciphertext does not decrypt with this key and scheme";

size_t block_size(const PrivateKey& key) noexcept {
    return (key.bits() + 7) / 8;
}

template <class Sign>
int sign_all(Sign sign, const rsakit_private_key* handle, const rsakit_scheme* scheme,
             const rsakit_bytes* items, size_t count, uint8_t* out, size_t* size) {
    return guarded([&] {
        const PrivateKey& key = required(handle, "the key").key;
        const std::vector<ByteView> views = inputs(items, count, "what is to be signed");
        claim_room(out, size, count * block_size(key));
        for (const Bytes& signature : (key.*sign)(views, signature_scheme(scheme)))
            out = std::copy(signature.begin(), signature.end(), out);
    });
}

template <class Verify>
int verify_one(Verify verify, const rsakit_public_key* key, const rsakit_scheme* scheme,
               rsakit_bytes item, rsakit_bytes signature) {
    return guarded([&] {
        return verdict((required(key, "the key").key.*verify)(
            input(item.data, item.size, "what was signed"),
            input(signature.data, signature.size, "the signature"), signature_scheme(scheme)));
    });
}

template <class Verify>
int verify_all(Verify verify, const rsakit_public_key* key, const rsakit_scheme* scheme,
               const rsakit_bytes* items, const rsakit_bytes* signatures, size_t count,
               uint8_t* good) {
    return guarded([&] {
        if (count != 0) std::fill_n(&required(good, "the list of verdicts"), count, uint8_t{0});
        const std::vector<bool> verdicts = (required(key, "the key").key.*verify)(
            inputs(items, count, "what was signed"), inputs(signatures, count, "a signature"),
            signature_scheme(scheme));
        std::copy(verdicts.begin(), verdicts.end(), good);
        return verdict(std::count(verdicts.begin(), verdicts.end(), false) == 0);
    });
}

}  // namespace

int rsakit_sign(const rsakit_private_key* key, const rsakit_scheme* scheme, const uint8_t* message,
                size_t size, uint8_t* signature, size_t* signature_size) {
    const rsakit_bytes item = {message, size};
    return rsakit_sign_batch(key, scheme, &item, 1, signature, signature_size);
}

int rsakit_sign_digest(const rsakit_private_key* key, const rsakit_scheme* scheme,
                       const uint8_t* digest, size_t size, uint8_t* signature,
                       size_t* signature_size) {
    const rsakit_bytes item = {digest, size};
    return rsakit_sign_digest_batch(key, scheme, &item, 1, signature, signature_size);
}

int rsakit_sign_digest_with_salt(const rsakit_private_key* key, const rsakit_scheme* scheme,
                                 const uint8_t* digest, size_t size, const uint8_t* salt,
                                 size_t salt_size, uint8_t* signature, size_t* signature_size) {
    return guarded([&] {
        const PrivateKey& signer = required(key, "the key").key;
        const SignatureScheme padding = signature_scheme(scheme);
        const Pss* const pss = std::get_if<Pss>(&padding);
        if (pss == nullptr) throw Error(ErrorCode::usage, "only rsakit_scheme_pss takes a salt");
        claim_room(signature, signature_size, block_size(signer));
        output(sign_digest_with_salt(signer, input(digest, size, "the digest"),
                                     input(salt, salt_size, "the salt"), *pss),
               signature, signature_size);
    });
}

int rsakit_sign_batch(const rsakit_private_key* key, const rsakit_scheme* scheme,
                      const rsakit_bytes* messages, size_t count, uint8_t* signatures,
                      size_t* signatures_size) {
    return sign_all(&PrivateKey::sign_batch, key, scheme, messages, count, signatures,
                    signatures_size);
}

int rsakit_sign_digest_batch(const rsakit_private_key* key, const rsakit_scheme* scheme,
                             const rsakit_bytes* digests, size_t count, uint8_t* signatures,
                             size_t* signatures_size) {
    return sign_all(&PrivateKey::sign_digest_batch, key, scheme, digests, count, signatures,
                    signatures_size);
}

int rsakit_verify(const rsakit_public_key* key, const rsakit_scheme* scheme, const uint8_t* message,
                  size_t size, const uint8_t* signature, size_t signature_size) {
    return verify_one(&PublicKey::verify, key, scheme, {message, size},
                      {signature, signature_size});
}

int rsakit_verify_digest(const rsakit_public_key* key, const rsakit_scheme* scheme,
                         const uint8_t* digest, size_t size, const uint8_t* signature,
                         size_t signature_size) {
    return verify_one(&PublicKey::verify_digest, key, scheme, {digest, size},
                      {signature, signature_size});
}

int rsakit_verify_batch(const rsakit_public_key* key, const rsakit_scheme* scheme,
                        const rsakit_bytes* messages, const rsakit_bytes* signatures, size_t count,
                        uint8_t* good) {
    return verify_all(&PublicKey::verify_batch, key, scheme, messages, signatures, count, good);
}

int rsakit_verify_digest_batch(const rsakit_public_key* key, const rsakit_scheme* scheme,
                               const rsakit_bytes* digests, const rsakit_bytes* signatures,
                               size_t count, uint8_t* good) {
    return verify_all(&PublicKey::verify_digest_batch, key, scheme, digests, signatures, count,
                      good);
}

int rsakit_encrypt(const rsakit_public_key* key, const rsakit_scheme* scheme,
                   const uint8_t* message, size_t size, uint8_t* ciphertext,
                   size_t* ciphertext_size) {
    return guarded([&] {
        const PublicKey& recipient = required(key, "the key").key;
        output(recipient.encrypt(input(message, size, "the message"), encryption_scheme(scheme)),
               ciphertext, ciphertext_size);
    });
}

int rsakit_decrypt(const rsakit_private_key* key, const rsakit_scheme* scheme,
                   const uint8_t* ciphertext, size_t size, uint8_t* message, size_t* message_size) {
    return guarded([&]() -> int {
        required(message_size, "the output's size");
        const std::optional<SecretBytes> opened =
            required(key, "the key")
                .key.decrypt(input(ciphertext, size, "the ciphertext"), encryption_scheme(scheme));
        if (!opened) return fail(RSAKIT_REJECTED, does_not_decrypt);
        output(*opened, message, message_size);
        return RSAKIT_OK;
    });
}

int rsakit_decrypt_batch(const rsakit_private_key* key, const rsakit_scheme* scheme,
                         const rsakit_bytes* ciphertexts, size_t count, uint8_t* buffer,
                         size_t* buffer_size, rsakit_bytes* messages) {
    return guarded([&] {
        const PrivateKey& owner = required(key, "the key").key;
        const std::vector<ByteView> views = inputs(ciphertexts, count, "a ciphertext");
        if (count != 0)
            std::fill_n(&required(messages, "the list of messages"), count, rsakit_bytes{});
        claim_room(buffer, buffer_size, count * block_size(owner));
        int code = RSAKIT_OK;
        for (const auto& opened : owner.decrypt_batch(views, encryption_scheme(scheme))) {
            if (opened) {
                std::copy(opened->begin(), opened->end(), buffer);
                *messages = {buffer, opened->size()};
            } else {
                code = fail(RSAKIT_REJECTED, does_not_decrypt);
            }
            buffer += block_size(owner);
            ++messages;
        }
        return code;
    });
}

int rsakit_hasher_new(const char* hash, rsakit_hasher** hasher) {
    return create(hasher, [&] { return hash_named(hash); });
}

int rsakit_hasher_update(rsakit_hasher* hasher, const uint8_t* data, size_t size) {
    return guarded(
        [&] { required(hasher, "the hasher").hasher.update(input(data, size, "the data")); });
}

int rsakit_hasher_finish(rsakit_hasher* hasher, uint8_t* digest, size_t* size) {
    return guarded([&] {
        claim_room(digest, size, digest_size(required(hasher, "the hasher").hash));
        output(hasher->hasher.finish(), digest, size);
    });
}

void rsakit_hasher_free(rsakit_hasher* hasher) {
    delete hasher;
}
