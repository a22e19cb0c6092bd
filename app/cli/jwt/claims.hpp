// What a verifier demands of a token, besides its signature.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "jwt/json_object.hpp"

namespace rsakit::app::jwt {

struct Expectations {
    /// Any one will do. With none, a token must have no `aud` (RFC 7519, 4.1.3).
    std::vector<std::string> audiences = {};
    bool any_audience = false;
    std::vector<std::string> issuers = {};  ///< Any one will do. With none, `iss` is not checked.
    Members claims = {};                    ///< Each must hold, as the string or in a list.
    std::optional<std::string> type = {};   ///< The header's `typ`.
    std::int64_t leeway = 0;
};

/// Throws a rejection that names the member which does not hold.
void check_claims(const Object& header, const Object& claims, const Expectations& expected,
                  std::int64_t now);

}  // namespace rsakit::app::jwt
