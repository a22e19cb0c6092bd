#pragma once

#include <string_view>

#include <rsakit/bytes.hpp>

namespace rsakit::formats {

enum class NumberRole { modulus, exponent, secret };

/// A number of a JWK or an XML key. Nothing in those formats shows that a public number was
/// misread, so what is plainly something else is refused: hex, decimal, or a whole key.
/// `name` and `code` are for the message. The result has no leading zeros.
SecretBytes decode_base64_number(ByteView text, NumberRole role, std::string_view name,
                                 const char* code);

}  // namespace rsakit::formats
