// The payload of a new token.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "jwt/excerpt.hpp"

namespace rsakit::app::jwt {

struct PayloadRules {
    std::optional<std::int64_t> lifetime = {};  ///< Adds `exp`, and `iat` unless it is there.
    std::optional<std::int64_t> backdate = {};  ///< So much before now is that `iat`.
};

struct Payload {
    std::string json;
    /// One for each of `iss`, `sub`, `aud` and `jti` whose type is wrong. They quote no input.
    std::vector<std::string> warnings;
};

/// Throws a usage error, with a line and a column, for claims that no verifier should accept.
Payload make_payload(const Excerpt& claims, const PayloadRules& rules, std::int64_t now);

}  // namespace rsakit::app::jwt
