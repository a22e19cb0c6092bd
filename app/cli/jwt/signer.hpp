// Making tokens.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <rsakit/rsa.hpp>

#include "batch/line_run.hpp"
#include "jwt/algorithm.hpp"
#include "jwt/json_object.hpp"
#include "jwt/payload.hpp"

namespace rsakit::app::jwt {

/// The first part of a token, with its dot: `alg`, and then the members in their order. Throws a
/// usage error for a member that is repeated or not UTF-8, or that changes how a token is checked.
std::string encode_header(const Algorithm& algorithm, const Members& members);

/// `x5t` and `x5t#S256`, for a certificate in DER (RFC 7515, 4.1.7 and 4.1.8).
Members certificate_members(ByteView certificate);

struct Signer {
    /// Answers each line with a token, as one batch. It stops at the first that fails, since a
    /// later token would then stand in another's place.
    void sign(std::vector<Line>& lines, std::int64_t now) const;

    PrivateKey key;
    SignatureScheme scheme;
    std::string header;  ///< From encode_header().
    PayloadRules rules;
    bool by_lines;
};

}  // namespace rsakit::app::jwt
