// Between keys and their numbers.
#pragma once

#include <rsakit/rsa.hpp>

#include "rsa/material/key_material.hpp"

namespace rsakit::rsa {

/// These validate the numbers, and throw a key error that names what is wrong. A private key needs
/// only n, e and d; private material serves for a public key too.
PublicKey make_public_key(const KeyMaterial& material, const Options& options = {});
PrivateKey make_private_key(const KeyMaterial& material, const Options& options = {});

/// What a key may be used for. Decrypting is always allowed.
struct Purposes {
    bool signatures = true, encryption = true;
};
/// The same key, on the same arithmetic, for these purposes only.
PublicKey limit_to(Purposes purposes, const PublicKey& key);
PrivateKey limit_to(Purposes purposes, const PrivateKey& key);

/// The numbers of a key, with its RSA-PSS restrictions. A private key gives them all.
KeyMaterial material_of(const PublicKey& key);
KeyMaterial material_of(const PrivateKey& key);
KeyMaterial material_of(const KeyNumbers& numbers);

}  // namespace rsakit::rsa
