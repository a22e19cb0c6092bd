#pragma once

#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "rsa/material/key_material.hpp"

namespace rsakit::keyio {

/// What a JWK says that its key is for (RFC 7517, sections 4.2 to 4.4).
struct KeyUses {
    std::string alg = {}, use = {};
    std::optional<std::vector<std::string>> key_ops = {};

    using Fields = std::tuple<std::string, std::string, std::optional<std::vector<std::string>>>;
    Fields fields() const { return {alg, use, key_ops}; }
};

/// A key as a file holds it. Readers strip leading zeros, and writers accept them.
struct KeyMaterial : rsa::KeyMaterial {
    std::string form = {};   ///< Where it was found: "PKCS#8 PEM", "OpenSSH private key", "JWK".
    bool encrypted = false;  ///< Whether the file protects it with a passphrase.
    /// An SSH comment, a JWK's "kid" or a certificate's name. Untrusted.
    std::string comment = {};
    bool certificate = false;
    KeyUses uses = {};
};

}  // namespace rsakit::keyio
