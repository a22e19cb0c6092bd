// Numbers, signatures and passphrases as people write them down.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include <rsakit/bytes.hpp>

namespace rsakit {

/// Reads a public number in decimal, 0x or 0b, or an expression of them with + - * / % ^ and
/// parentheses. The result is big-endian. Throws a usage error that names `what` if the text is
/// malformed, or if its value is negative or longer than `max_bits`.
Bytes parse_number(std::string_view text, std::size_t max_bits,
                   std::string_view what = "the number");
/// For a public big-endian number.
std::string to_decimal(ByteView number);

enum class TextCode {
    hex,        ///< Lower case.
    base64,     ///< RFC 4648, section 4.
    base64url,  ///< Section 5, without "=".
};

/// The result is not wiped, so this is for data that is not secret.
std::string encode(ByteView data, TextCode code);
/// Skips white space. Hex may have either case, colons and a leading "0x"; base64 may be in either
/// alphabet, with or without padding. Empty for anything else.
std::optional<SecretBytes> decode(ByteView text, TextCode code);

/// The signature or bare ciphertext in a file that holds it raw, in base64 or in hex, however that
/// text was saved. Contents that are none of these come back unchanged, so check the length.
Bytes decode_block(ByteView contents, std::size_t key_bits);

/// A sentence on contents that rsakit recognises but does not read, such as an OpenPGP signature or
/// a Java keystore, with the command that converts or opens them. Empty for anything else. The
/// first few kilobytes of a long file are enough.
std::string describe_foreign(ByteView contents);

/// The text of a file in UTF-8, without a byte-order mark. Anything that is not UTF-16 or UTF-32
/// passes unchanged.
SecretBytes to_utf8(ByteView contents);

}  // namespace rsakit
