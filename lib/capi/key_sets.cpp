#include "boundary.hpp"

using namespace rsakit;
using namespace rsakit::capi;

namespace {

const KeySet& set_at(const rsakit_key_set* set) {
    return required(set, "the set").set;
}

const StoredKey& member(const rsakit_key_set* set, size_t index) {
    const std::vector<StoredKey>& keys = set_at(set).keys;
    if (index < keys.size()) return keys[index];
    throw Error(ErrorCode::usage, "the set has no key " + std::to_string(index) + "; its size is " +
                                      std::to_string(keys.size()));
}

/// An RSA-PSS key that forbids the scheme did not sign, but another member may have.
bool signed_by(const PublicKey& key, ByteView digest, ByteView signature,
               const SignatureScheme& scheme) {
    try {
        return key.verify_digest(digest, signature, scheme);
    } catch (const Error& error) {
        if (error.code() != ErrorCode::key) throw;
        return false;
    }
}

}  // namespace

int rsakit_key_set_load(const uint8_t* contents, size_t size, const char* passphrase,
                        int private_keys, const rsakit_options* options, rsakit_key_set** set) {
    return create(set, [&] {
        return KeySet::load(input(contents, size, "the key file"),
                            private_keys != 0 ? KeyPart::private_key : KeyPart::public_key,
                            source_of(passphrase), options_of(options));
    });
}

int rsakit_key_set_add(rsakit_key_set* set, const rsakit_key_set* more) {
    return guarded([&] { required(set, "the set").set.add(set_at(more)); });
}

int rsakit_key_set_named(const rsakit_key_set* set, const char* kid, rsakit_key_set** members) {
    return create(members, [&] { return set_at(set).named(&required(kid, "the name")); });
}

void rsakit_key_set_free(rsakit_key_set* set) {
    delete set;
}

size_t rsakit_key_set_size(const rsakit_key_set* set) {
    return set != nullptr ? set->set.keys.size() : 0;
}

int rsakit_key_set_name(const rsakit_key_set* set, size_t index, char* text, size_t* size) {
    return guarded([&] { output_text(member(set, index).name, text, size); });
}

int rsakit_key_set_public_key(const rsakit_key_set* set, size_t index, rsakit_public_key** key) {
    return create(key, [&] {
        set_at(set).check_revocations();
        return with_restrictions(member(set, index)).public_key;
    });
}

int rsakit_key_set_private_key(const rsakit_key_set* set, size_t index, rsakit_private_key** key) {
    return create(key, [&] {
        if (const auto found = with_restrictions(member(set, index)).private_key) return *found;
        throw Error(ErrorCode::key, "this member is a public key; load the set with private_keys");
    });
}

int rsakit_key_set_export(const rsakit_key_set* set, uint8_t* contents, size_t* size) {
    return guarded([&] { output(set_at(set).to_jwks(), contents, size); });
}

int rsakit_key_set_verify(const rsakit_key_set* set, const rsakit_scheme* scheme,
                          const uint8_t* message, size_t size, const uint8_t* signature,
                          size_t signature_size, size_t* index) {
    return guarded([&]() -> int {
        const std::vector<StoredKey>& keys = set_at(set).keys;
        const SignatureScheme padding = signature_scheme(scheme);
        const ByteView block = input(signature, signature_size, "the signature");
        const Bytes digest = digest_of(input(message, size, "the message"), hash_of(padding));
        set_at(set).check_revocations();
        for (size_t i = 0; i < keys.size(); ++i) {
            if (exclusion_of(keys[i], Operation::verify) ||
                !signed_by(keys[i].public_key, digest, block, padding))
                continue;
            if (index != nullptr) *index = i;
            return RSAKIT_OK;
        }
        return verdict(false);
    });
}
