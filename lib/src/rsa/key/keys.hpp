// Between keys and their numbers.
#pragma once

#include <rsakit/rsa.hpp>

#include "rsa/material/key_material.hpp"

namespace rsakit::rsa {

/// These validate the numbers, and throw a key error that names what is wrong. A private key needs
/// only n, e and d; private material serves for a public key too.
PublicKey make_public_key(const KeyMaterial& material, const Options& options = {});
PrivateKey make_private_key(const KeyMaterial& material, const Options& options = {});

/// The numbers of a key, with its RSA-PSS restrictions. A private key gives them all.
KeyMaterial material_of(const PublicKey& key);
KeyMaterial material_of(const PrivateKey& key);
KeyMaterial material_of(const KeyNumbers& numbers);

}  // namespace rsakit::rsa
