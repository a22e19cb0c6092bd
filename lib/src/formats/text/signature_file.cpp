// The key gives the length, so any text that holds exactly one value of that length is read.
#include <algorithm>
#include <charconv>
#include <set>

#include <rsakit/key_data.hpp>

#include "base/limb.hpp"
#include "formats/text/base64.hpp"
#include "formats/text/pieces.hpp"
#include "formats/text/text.hpp"

namespace rsakit::formats {
namespace {

constexpr std::size_t shortest_block = min_modulus_bits / 8;

Bytes bytes_of(ByteView view) {
    return {view.begin(), view.end()};
}

/// Drops the "NAME(file)= " of `openssl dgst -hex`, BEGIN and END lines, and quotes.
std::string_view without_frame(std::string_view text) {
    if (const auto label_end = text.find(")= "); label_end != none)
        text.remove_prefix(label_end + 3);
    if (const auto begin = text.find("-----BEGIN "); begin != none) {
        const auto body = text.find("-----", begin + 5);
        const auto end = text.rfind("-----END ");
        if (body != none && end != none && body + 5 <= end)
            text = text.substr(0, end).substr(body + 5);
    }
    return without_quotes(trim(text).text());
}

/// Hex may have .NET's dashes, or lack its first zero as a big integer does. Empty for neither.
Bytes decode_digits(ByteView text) {
    std::string hex(trim(text).text());
    hex.erase(std::remove(hex.begin(), hex.end(), '-'), hex.end());
    if (starts_with(hex, "0x") || starts_with(hex, "0X")) hex.erase(0, 2);
    auto decoded = decode_hex(hex);
    if (!decoded && hex.size() > shortest_block) decoded = decode_hex("0" + hex);
    if (!decoded) decoded = decode_whole_base64(text);
    return decoded ? bytes_of(*decoded) : Bytes();
}

Bytes decode_items(std::string_view items) {
    Bytes bytes;
    for (const ByteView word : base64_words(items)) {
        const bool is_hex = starts_with(word, "0x");
        const std::string_view digits = word.text().substr(is_hex ? 2 : 0);
        int value = 0;
        const auto [end, error] =
            std::from_chars(digits.data(), end_of(digits), value, is_hex ? 16 : 10);
        if (error != std::errc() || end != end_of(digits) || value < -128 || value > 255) return {};
        bytes.push_back(static_cast<std::uint8_t>(value));
    }
    return bytes;
}

/// The one array of this size, as C, Java, Go or Node prints it: "{0x1f, 0x8b}", "[31, -117]".
Bytes decode_array(std::string_view text, std::size_t size) {
    std::set<Bytes> fitting;
    for (std::size_t at = 0; at < text.size();) {
        const std::size_t end = std::min(text.find_first_of("[]{}", at), text.size());
        if (Bytes bytes = decode_items(text.substr(at, end - at)); bytes.size() == size)
            fitting.insert(std::move(bytes));
        at = end + 1;
    }
    return fitting.size() == 1 ? *fitting.begin() : Bytes();
}

/// Raw bytes as Python prints them: b'\x1f\n'.
Bytes decode_literal(std::string_view text) {
    text = trim(text).text();
    return contains(text, "\\x") ? bytes_of(unquote(text.substr(starts_with(text, "b") ? 1 : 0)))
                                 : Bytes();
}

/// The first reading of some text that has the size, or else the plain one.
Bytes decode_field(std::string_view field, std::size_t size) {
    const Bytes plain = decode_digits(field);
    const Bytes in_margins = decode_digits(without_margins(field));
    // A short word after the full lines may be no part of them.
    const Bytes full_lines = decode_digits(without_margins(field, shortest_block));
    for (const Bytes& reading :
         {plain, in_margins, full_lines, decode_digits(spaces_as_plus(field)),
          decode_digits(spaces_as_plus(trim(field))), decode_digits(plain)}) {
        if (reading.size() == size) return reading;
    }
    return plain.empty() ? Bytes() : base64_words(field).size() > 1 ? in_margins : plain;
}

/// The one value in a record such as JSON, a header or a URL. Of several, the one that is named as
/// a signature or a ciphertext. One of another size serves if it is alone, to be refused for that.
Bytes find_value(std::string_view text, std::size_t size) {
    std::set<Bytes> named, fitting, long_enough;
    const auto in_field = [](std::uint8_t c) { return is_base64_digit(c) || is_space(c); };
    std::string label;
    for (ByteView rest = text; !rest.empty();) {
        const auto* end = std::find_if_not(rest.begin(), rest.end(), in_field);
        const ByteView field = rest.subview(0, static_cast<std::size_t>(end - rest.begin()));
        rest = rest.subview(std::min(field.size() + 1, rest.size()));
        const Bytes value =
            field.size() < shortest_block ? Bytes() : decode_field(field.text(), size);
        if (value.size() >= shortest_block) long_enough.insert(value);
        if (value.size() == size) fitting.insert(value);
        if (value.size() == size && (contains(label, "sig") || contains(label, "cipher")))
            named.insert(value);
        if (trim(field).empty()) continue;
        label = lower_case(field.size() < shortest_block ? field.text() : "");
    }
    for (const std::set<Bytes>* values : {&named, &fitting, &long_enough}) {
        if (!values->empty()) return values->size() == 1 ? *values->begin() : Bytes();
    }
    return {};
}

/// CloudFront's URLs and cookies have - _ ~ for + = /. The first is base64url's too.
std::string from_cloudfront(std::string_view text) {
    std::string plain(text);
    std::replace(plain.begin(), plain.end(), '_', '=');
    std::replace(plain.begin(), plain.end(), '~', '/');
    return plain;
}

}  // namespace
}  // namespace rsakit::formats

rsakit::Bytes rsakit::decode_block(ByteView contents, std::size_t key_bits) {
    using namespace formats;
    const std::size_t modulus_bytes = divide_up(key_bits, 8);
    // Any text for this modulus is longer than the raw bytes.
    if (contents.size() == modulus_bytes) return bytes_of(contents);
    const SecretBytes saved = to_utf8(contents);
    const SecretBytes unescaped = unescape(saved);
    const std::string_view text = ByteView(unescaped).text();
    Bytes whole = decode_digits(without_frame(text));
    if (whole.size() == modulus_bytes) return whole;

    // A token, an XML signature and a key have a value of the right size too.
    const bool is_other = contains(text, "kty") && contains(text, "AQAB");
    if (!is_other && !contains(text, "Modulus") && describe_foreign(contents).empty()) {
        const Bytes value = find_value(text, modulus_bytes);
        Bytes cloudfront = find_value(from_cloudfront(text), modulus_bytes);
        // With each "~" dropped and its padding taken for digits, it can have the size too.
        if (cloudfront.size() == modulus_bytes && contains(text, "~")) return cloudfront;
        for (const Bytes& reading :
             {decode_array(text, modulus_bytes), decode_literal(ByteView(saved).text()), value,
              decode_field(without_frame(text), modulus_bytes), cloudfront}) {
            if (reading.size() == modulus_bytes) return reading;
        }
        if (whole.empty()) whole = value;
    }
    return whole.empty() ? bytes_of(contents) : whole;
}
