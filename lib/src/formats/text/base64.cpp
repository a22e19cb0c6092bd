#include "formats/text/base64.hpp"

#include "base/ct.hpp"
#include "formats/text/text.hpp"

namespace rsakit::formats {
namespace {

/// All ones if low <= c <= high, for values below 256.
Limb within(Limb c, Limb low, Limb high) noexcept {
    return ct::barrier(0 - (((low - 1 - c) & (c - high - 1)) >> 63));
}

/// One more than the digit's value, or 0 if `c` is no digit.
Limb base64_rank(Limb c) noexcept {
    return (within(c, 'A', 'Z') & (c - 'A' + 1)) | (within(c, 'a', 'z') & (c - 'a' + 27)) |
           (within(c, '0', '9') & (c - '0' + 53)) |
           ((within(c, '+', '+') | within(c, '-', '-')) & 63) |
           ((within(c, '/', '/') | within(c, '_', '_')) & 64);
}

Limb hex_rank(Limb c) noexcept {
    return (within(c, '0', '9') & (c - '0' + 1)) | (within(c | 0x20, 'a', 'f') & ((c & 7) + 10));
}

/// Where the digits are is the layout of the text, not its secret.
bool is_digit(Limb rank) noexcept {
    return !ct::is_zero(rank).declassify();
}

std::uint8_t base64_digit(Limb value, Base64 style) noexcept {
    const bool url = style == Base64::url;
    return static_cast<std::uint8_t>(
        (within(value, 0, 25) & (value + 'A')) | (within(value, 26, 51) & (value - 26 + 'a')) |
        (within(value, 52, 61) & (value - 52 + '0')) | (within(value, 62, 62) & (url ? '-' : '+')) |
        (within(value, 63, 63) & (url ? '_' : '/')));
}

/// Packs digits of so many bits into bytes. White space and `separator` may stand between them.
/// With `whole`, a last digit that completes no byte is refused.
template <std::size_t Bits, Limb (*Rank)(Limb)>
std::optional<SecretBytes> pack_digits(ByteView text, bool whole, std::uint8_t separator = ' ') {
    SecretBytes bytes;
    bytes.reserve(text.size() * Bits / 8);
    Limb pending = 0;
    std::size_t spare_bits = 0;
    for (const std::uint8_t c : text) {
        const Limb rank = Rank(c);
        if (!is_digit(rank)) {
            if (c == separator || is_space(c)) continue;
            return std::nullopt;
        }
        pending = pending << Bits | (rank - 1);
        spare_bits += Bits;
        if (spare_bits < 8) continue;
        spare_bits -= 8;
        bytes.push_back(static_cast<std::uint8_t>(pending >> spare_bits));
    }
    if (whole && spare_bits == Bits) return std::nullopt;
    return bytes;
}

std::optional<SecretBytes> pack_base64(ByteView text, bool whole) {
    const std::uint8_t* end = text.end();
    while (end != text.begin() && !is_base64_digit(end[-1]) &&
           (end[-1] == '=' || is_space(end[-1])))
        --end;
    return pack_digits<6, base64_rank>({text.data(), static_cast<std::size_t>(end - text.begin())},
                                       whole);
}

}  // namespace

bool is_base64_digit(std::uint8_t c) noexcept {
    return is_digit(base64_rank(c));
}

std::size_t count_base64_digits(ByteView text) noexcept {
    std::size_t count = 0;
    while (count < text.size() && is_base64_digit(text[count])) ++count;
    return count;
}

ByteView first_base64_word(ByteView text) noexcept {
    std::size_t start = 0;
    while (start < text.size() && (text[start] <= ' ' || !is_base64_digit(text[start]))) ++start;
    return text.subview(start, count_base64_digits(text.subview(start)));
}

std::vector<ByteView> base64_words(ByteView text) {
    std::vector<ByteView> words;
    for (ByteView word; !(word = first_base64_word(text)).empty();) {
        words.push_back(word);
        text = text.subview(static_cast<std::size_t>(word.end() - text.begin()));
    }
    return words;
}

SecretBytes encode_base64(ByteView data, Base64 style, std::size_t columns) {
    const std::size_t digits = divide_up(data.size() * 8, 6);
    const std::size_t length = style == Base64::padded ? round_up(digits, 4) : digits;
    SecretBytes text;
    text.reserve(length + (columns == 0 ? 0 : length / columns + 1));
    const auto byte_at = [&](std::size_t i) -> Limb { return i < data.size() ? data[i] : 0; };
    for (std::size_t i = 0, column = 0; i < length; ++i) {
        const std::size_t bit = 6 * i;
        const Limb pair = byte_at(bit / 8) << 8 | byte_at(bit / 8 + 1);
        text.push_back(i < digits ? base64_digit(pair >> (10 - bit % 8) & 63, style) : '=');
        if (columns != 0 && (++column == columns || i + 1 == length)) {
            text.push_back('\n');
            column = 0;
        }
    }
    return text;
}

std::string to_base64(ByteView data, Base64 style) {
    const SecretBytes text = encode_base64(data, style);
    return {text.begin(), text.end()};
}

std::optional<SecretBytes> decode_base64(ByteView text) {
    return pack_base64(text, false);
}

SecretBytes only_digits(ByteView text) {
    SecretBytes digits;
    digits.reserve(text.size());
    for (ByteView word; !(word = first_base64_word(text)).empty();) {
        append(digits, word);
        text = span(end_of(word.text()), end_of(text.text()));
    }
    return digits;
}

SecretBytes decode_words(ByteView text) {
    return *decode_base64(only_digits(text));
}

std::optional<SecretBytes> decode_whole_base64(ByteView text) {
    return pack_base64(text, true);
}

SecretBytes spaces_as_plus(ByteView text) {
    SecretBytes restored;
    restored.reserve(text.size());
    for (const Limb c : text)
        restored.push_back(static_cast<std::uint8_t>(ct::equal(c, ' ').select('+', c)));
    return restored;
}

std::string to_hex(ByteView data) {
    std::string text;
    text.reserve(2 * data.size());
    for (const Limb byte : data) {
        for (const Limb value : {byte >> 4, byte & 15}) {
            text += static_cast<char>(value + '0' + (within(value, 10, 15) & ('a' - '0' - 10)));
        }
    }
    return text;
}

std::optional<SecretBytes> decode_hex(ByteView text) {
    text = trim(text);
    return pack_digits<4, hex_rank>(text.subview(starts_with(text, "0x") ? 2 : 0), true, ':');
}

}  // namespace rsakit::formats
