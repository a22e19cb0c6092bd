// Base64 and hex. Digits are converted by arithmetic, so no branch or address depends on their
// values: only on where the digits are, among padding and white space. libcrypto's decoder
// looks each digit up in a table, so the cache lines that it touches depend on the private key.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <rsakit/bytes.hpp>

namespace rsakit::formats {

enum class Base64 {
    padded,    ///< RFC 4648, section 4.
    unpadded,  ///< The same without "=".
    url,       ///< Section 5, without "=".
};

/// Whether `c` is a digit of either alphabet.
bool is_base64_digit(std::uint8_t c) noexcept;

/// How many such digits the text starts with.
std::size_t count_base64_digits(ByteView text) noexcept;
/// The first run of such digits. If there is none, it is empty and at the end of the text.
ByteView first_base64_word(ByteView text) noexcept;
/// All the runs.
std::vector<ByteView> base64_words(ByteView text);
/// All the digits, whatever stands between them.
SecretBytes only_digits(ByteView text);
SecretBytes decode_words(ByteView text);  ///< The same, decoded.

/// With `columns`, every line ends in a newline, the last one too.
SecretBytes encode_base64(ByteView data, Base64 style = Base64::padded, std::size_t columns = 0);
/// One line, for data that is not secret.
std::string to_base64(ByteView data, Base64 style = Base64::padded);
/// Takes either alphabet, with or without padding, and skips white space.
std::optional<SecretBytes> decode_base64(ByteView text);
/// The same, but refuses a count of digits that no encoder writes. For a value with no length of
/// its own, where nothing else would show that a digit was lost.
std::optional<SecretBytes> decode_whole_base64(ByteView text);

/// What a URL or a form has made of base64, undone.
SecretBytes spaces_as_plus(ByteView text);

std::string to_hex(ByteView data);  ///< Lower case.
/// Takes either case and a leading "0x", and skips white space and colons.
std::optional<SecretBytes> decode_hex(ByteView text);

}  // namespace rsakit::formats
