#include "formats/text/text.hpp"

#include <algorithm>
#include <charconv>
#include <optional>

#include "formats/text/base64.hpp"

namespace rsakit::formats {
namespace {

using namespace std::string_view_literals;

/// Each with its byte-order mark, and with where the zeros of two ASCII characters lie.
struct WideForm {
    Charset charset;
    std::string_view mark, ascii;
};
constexpr WideForm wide_forms[] = {{utf32le, "\xff\xfe\0\0"sv, "a000a000"},
                                   {utf32be, "\0\0\xfe\xff"sv, "000a000a"},
                                   {utf16le, "\xff\xfe", "a0a0"},
                                   {utf16be, "\xfe\xff", "0a0a"}};

/// The first `length` bytes of some text stand for `meaning`.
struct Escape {
    std::size_t length;
    std::string meaning;
};

constexpr std::pair<std::string_view, std::string_view> fixed_escapes[] = {
    {"\xc2\xa0", " "},      {"\xe2\x80\xaf", " "},  {"\xe3\x80\x80", " "},  // Other spaces.
    {"\xe2\x80\x8b", ""},   {"\xe2\x80\x8e", ""},   {"\xe2\x81\xa0", ""},   // Invisible ones.
    {"\xef\xbb\xbf", ""},   {"\xc2\xad", ""},       {"\0"sv, " "},
    {"\xe2\x80\xa8", "\r"}, {"\xe2\x80\xa9", "\r"}, {"\xc2\x85", "\r"},      // Other line ends.
    {"\xe2\x80\x90", "-"},  {"\xe2\x80\x91", "-"},  {"\xe2\x88\x92", "-"},   // Dashes.
    {"\xe2\x80\x93", "--"}, {"\xe2\x80\x94", "--"}, {"\xe2\x80\x9c", "\""},  // Quotes.
    {"\xe2\x80\x9d", "\""}, {"\xe2\x80\x98", "'"},  {"\xe2\x80\x99", "'"},
    {"&quot;", "\""},       {"&nbsp;", " "},        {"<br>", "\r"},  // HTML.
    {"&lt;", "<"},          {"&gt;", ">"},          {"&apos;", "'"},
    {"<br/>", "\r"},        {"<br />", "\r"},       {"`r`n", "\r"},  // PowerShell.
};

/// The character whose code is written after the first `skip` bytes, in `count` digits or else up
/// to a semicolon. One that is not ASCII is of no use in a key, and becomes a space.
std::optional<Escape> numeric_escape(ByteView text, std::size_t skip, int base, std::size_t count) {
    const std::string_view digits = text.subview(skip, count == 0 ? 8 : count).text();
    std::size_t code = 0;
    const auto used = static_cast<std::size_t>(
        std::from_chars(digits.data(), digits.data() + digits.size(), code, base).ptr -
        digits.data());
    if (count == 0 ? used == 0 || digits.substr(used, 1) != ";" : used != count) return {};
    const char meaning = code == 0 || code >= 0x80 ? ' '
                         : code == '\n'            ? '\r'
                                                   : static_cast<char>(code);
    return Escape{skip + used + (count == 0 ? 1 : 0), {meaning}};
}

/// Each layer of quoting doubles the backslashes, so any number of them counts as one.
Escape backslash_escape(ByteView text) {
    const std::size_t slashes = std::min(text.text().find_first_not_of('\\'), text.size());
    const std::uint8_t letter = slashes < text.size() ? text[slashes] : 0;
    if (letter == 'n' || letter == 'r') return {slashes + 1, "\r"};
    if (letter == 't') return {slashes + 1, " "};
    if (letter == 'u' || letter == 'x') {
        if (auto escape = numeric_escape(text, slashes + 1, 16, letter == 'u' ? 4 : 2)) {
            return *escape;
        }
    }
    return {slashes, ""};
}

std::optional<Escape> escape_at(ByteView text) {
    if (text[0] == '\\') return backslash_escape(text);
    if (text[0] == '%') return numeric_escape(text, 1, 16, 2);
    if (starts_with(text, "&#x")) return numeric_escape(text, 3, 16, 0);
    if (starts_with(text, "&#")) return numeric_escape(text, 2, 10, 0);
    for (const auto& [written, meaning] : fixed_escapes) {
        if (text.text()[0] == written[0] && starts_with(text, written)) {
            return Escape{written.size(), std::string(meaning)};
        }
    }
    return std::nullopt;
}

/// Takes a run of escapes off the text, each of which is `prefix` and `size` bytes in hex.
SecretBytes take_codes(std::string_view& text, std::string_view prefix, std::size_t size) {
    SecretBytes codes;
    for (; starts_with(text, prefix); text.remove_prefix(prefix.size() + 2 * size)) {
        const auto code = decode_hex(text.substr(prefix.size(), 2 * size));
        if (!code || code->size() != size) break;
        append(codes, *code);
    }
    return codes;
}

}  // namespace

TextEncoding detect_encoding(ByteView start) noexcept {
    const auto fits = [](char kind, std::uint8_t c) {
        return kind == '0' ? c == 0 : c >= '\t' && c < 0x7f;
    };
    if (starts_with(start, "\xef\xbb\xbf")) return {utf8_charset, 3};
    for (const auto& [charset, mark, ascii] : wide_forms) {
        if (starts_with(start, mark)) return {charset, mark.size()};
        if (start.size() >= ascii.size() &&
            std::equal(ascii.begin(), ascii.end(), start.begin(), fits))
            return {charset, 0};
    }
    return {};
}

SecretBytes unescape(ByteView utf8) {
    SecretBytes text;
    text.reserve(utf8.size());
    std::size_t copied = 0;
    for (std::size_t at = 0; at < utf8.size();) {
        // Blanks and quotes are the most common, and every digit is above them. Digits may be
        // secret, so they go by before any other comparison.
        const bool plain = (utf8[at] != 0 && utf8[at] < '%') || is_base64_digit(utf8[at]);
        const auto escape = plain ? std::nullopt : escape_at(utf8.subview(at));
        if (!escape) {
            ++at;
            continue;
        }
        append(text, utf8.subview(copied, at - copied));
        append(text, escape->meaning);
        copied = at += escape->length;
    }
    append(text, utf8.subview(copied));
    return text;
}

SecretBytes unquote(std::string_view text) {
    text = without_quotes(text);
    SecretBytes result;
    for (std::size_t at = 0; (at = text.find('\\')) != text.npos && at + 1 < text.size();) {
        append(result, text.substr(0, at));
        text.remove_prefix(at);
        if (const SecretBytes units = take_codes(text, "\\u", 2); !units.empty()) {
            const bool is_ascii = units.size() == 2 && units[0] == 0 && units[1] < 0x80;
            append(result, is_ascii ? SecretBytes{units[1]} : transcode(units, utf16be));
        } else if (const SecretBytes bytes = take_codes(text, "\\x", 1); !bytes.empty()) {
            append(result, bytes);
        } else {
            const std::size_t control = "bfnrt"sv.find(text[1]);
            append(result,
                   control == text.npos ? text.substr(1, 1) : "\b\f\n\r\t"sv.substr(control, 1));
            text.remove_prefix(2);
        }
    }
    append(result, text);
    return result;
}

ByteView trim(ByteView text) noexcept {
    while (!text.empty() && is_space(text[0])) text = text.subview(1);
    while (!text.empty() && is_space(text[text.size() - 1]))
        text = text.subview(0, text.size() - 1);
    return text;
}

std::string_view without_quotes(std::string_view text) noexcept {
    const bool quoted =
        text.size() >= 2 && text.front() == text.back() && (text[0] == '"' || text[0] == '\'');
    return quoted ? std::string_view(text.data() + 1, text.size() - 2) : text;
}

}  // namespace rsakit::formats

namespace rsakit {

SecretBytes to_utf8(ByteView contents) {
    using namespace formats;
    const TextEncoding encoding = detect_encoding(contents);
    contents = contents.subview(encoding.mark_size);
    return encoding.is_wide() ? transcode(contents, encoding.charset)
                              : SecretBytes(contents.begin(), contents.end());
}

}  // namespace rsakit
