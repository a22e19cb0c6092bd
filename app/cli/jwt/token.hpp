// The compact form of a JWS (RFC 7515, 7.1): HEADER.PAYLOAD.SIGNATURE, each in base64url.
#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include <rsakit/bytes.hpp>

#include "jwt/algorithm.hpp"
#include "jwt/find_token.hpp"
#include "jwt/json_object.hpp"

namespace rsakit::app::jwt {

inline constexpr std::size_t max_token_size = std::size_t{1} << 20;

/// A token of good form. Nothing in it can be trusted yet.
struct Token {
    /// Throws a rejection that names the fault.
    explicit Token(const FoundToken& found);

    Object header;
    const Algorithm* algorithm;
    std::optional<std::string> kid;
    std::string signed_part;
    SecretBytes payload;
    SecretBytes signature;
};

/// {"header":...,"claims":...}, for a token of any algorithm. The signature is not looked at.
std::string decode_token(const FoundToken& found);

}  // namespace rsakit::app::jwt
