// JSON Web Keys: RFC 7517, and RFC 7518 section 6.3.
#pragma once

#include "formats/entry/entry.hpp"
#include "formats/json/json.hpp"

namespace rsakit::formats {

inline constexpr const char* jwk_form = "JWK";

/// Adds the object if it is a JWK, sound or not, with its issuers, and says whether it is.
bool read_jwk(json::Value object, Entries& entries);

/// With "verify" for "sign", and so on.
KeyUses public_counterpart(KeyUses uses);

/// The text is ASCII. Each line after the first starts with `indent`, and the last has no end.
SecretBytes write_jwk(const KeyMaterial& key, bool with_private, const std::string& kid,
                      const KeyUses& uses, const std::string& indent = {});
/// RFC 7638, with SHA-256.
std::string jwk_thumbprint(const KeyMaterial& key);

}  // namespace rsakit::formats
