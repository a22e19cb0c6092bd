#include "formats/numbers/numbers.hpp"

#include <algorithm>

#include <rsakit/wording.hpp>

#include "formats/der/der.hpp"
#include "formats/text/base64.hpp"
#include "formats/text/big_endian.hpp"
#include "formats/text/text.hpp"

namespace rsakit::formats {
namespace {

/// Base64 of 32 digits is all hex by chance once in 10^14 times.
bool is_hex_or_decimal(std::string_view text, NumberRole role) {
    const bool is_modulus = role == NumberRole::modulus;
    if (starts_with(text, "0x") || starts_with(text, "0X")) text.remove_prefix(2);
    const char* digits = is_modulus ? "0123456789abcdefABCDEF:- \t\r\n" : "0123456789:-";
    return text.size() >= (is_modulus ? 32 : 1) &&
           text.find_first_not_of(digits) == std::string_view::npos;
}

/// Spaces may once have been line ends, which come at a fixed width, or a "+" in a URL. A modulus
/// of a usual length settles it.
std::optional<SecretBytes> decode_with_spaces(ByteView text, NumberRole role) {
    const std::vector<ByteView> words = base64_words(text);
    const bool in_lines =
        words.size() < 2 || contains(text, "+") ||
        (words.size() > 2 && std::all_of(words.begin(), words.end() - 1, [&](ByteView word) {
             return word.size() == words[0].size();
         }));
    const auto usual = [](const std::optional<SecretBytes>& number) {
        return number && without_leading_zeros(*number).size() % 16 == 0;
    };
    auto plain = decode_whole_base64(text);
    if (in_lines && (usual(plain) || !contains(text, " "))) return plain;
    auto restored = decode_whole_base64(spaces_as_plus(text));
    if (usual(restored) && !contains(text, "+")) return restored;
    if (in_lines || usual(plain)) return plain;
    if (role == NumberRole::modulus)
        refuse("the key's modulus has spaces in it; if they were once +, put those back");
    return restored;
}

}  // namespace

SecretBytes decode_base64_number(ByteView text, NumberRole role, std::string_view name,
                                 const char* code) {
    const auto refuse_as = [&](const char* what) {
        refuse("the key's " + quote(name) + " is " + what + ", not a number in " + code +
               "; to give numbers, write the lines 'n = 0x...' and 'e = 65537'");
    };
    const bool is_public = role != NumberRole::secret;
    if (is_public && is_hex_or_decimal(trim(text).text(), role)) refuse_as("hex or decimal");
    const auto decoded =
        contains(text, " ") ? decode_with_spaces(text, role) : decode_whole_base64(text);
    if (!decoded) refuse(std::string(key_is_damaged) + ": its " + quote(name) + " is not " + code);
    // One byte may well be the code of a digit.
    if (is_public && decoded->size() > 1 && is_hex_or_decimal(trim(*decoded).text(), role))
        refuse_as("the encoding of hex or decimal text");
    if (role == NumberRole::modulus) {
        const der::Element inner = der::first_element(*decoded);
        const bool is_der = inner.tag == der::sequence && inner.complete &&
                            inner.whole.size() == decoded->size() && (*decoded)[1] > 0x80;
        if (is_der || contains(*decoded, "-----BEGIN")) refuse_as("a whole key or certificate");
    }
    SecretBytes number;
    set_number(number, *decoded);
    return number;
}

}  // namespace rsakit::formats
