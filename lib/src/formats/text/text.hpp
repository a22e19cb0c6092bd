// Undoing what editors, shells and other formats do to text.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include <rsakit/bytes.hpp>
#include <rsakit/text.hpp>

namespace rsakit::formats {

/// iconv's name for an encoding, and the size of its code units.
struct Charset {
    const char* name;
    std::size_t unit_size;
};

inline constexpr Charset utf8_charset = {"UTF-8", 1}, latin1 = {"ISO-8859-1", 1};
inline constexpr Charset utf16le = {"UTF-16LE", 2}, utf16be = {"UTF-16BE", 2};
inline constexpr Charset utf32le = {"UTF-32LE", 4}, utf32be = {"UTF-32BE", 4};

/// Into an encoding of single bytes. A unit that cannot be converted becomes "?", and a last
/// character that is cut short is dropped. No copy of the text is left behind.
SecretBytes transcode(ByteView text, Charset from, Charset to = utf8_charset);

/// What a search gives when it finds nothing.
inline constexpr auto none = std::string_view::npos;

/// How text is stored, as told from its first few bytes.
struct TextEncoding {
    Charset charset = utf8_charset;
    std::size_t mark_size = 0;  ///< Bytes of byte-order mark.

    bool is_wide() const noexcept { return charset.unit_size > 1; }
};

/// Without a byte-order mark, wide text is recognised if it starts with two ASCII characters.
TextEncoding detect_encoding(ByteView start) noexcept;

/// Text without the escapes of JSON, shells, URLs and XML, however many layers deep, and with
/// ASCII for the spaces, dashes and quotes of a word processor. Only for finding encoded data:
/// it does not keep other text intact. An escaped line end becomes CR, so lines keep their numbers.
SecretBytes unescape(ByteView utf8);
/// Exactly what a string of JSON, Python or JavaScript stands for. Its quotes may be absent.
SecretBytes unquote(std::string_view text);

inline bool is_space(std::uint8_t c) noexcept {
    return c == ' ' || (c >= '\t' && c <= '\r');
}

inline char ascii_lower(char c) noexcept {
    return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
}

inline std::string lower_case(std::string_view text) {
    std::string lower(text);
    std::transform(lower.begin(), lower.end(), lower.begin(), ascii_lower);
    return lower;
}

inline bool starts_with(ByteView text, std::string_view prefix) noexcept {
    return text.subview(0, prefix.size()).text() == prefix;
}

inline bool contains(ByteView text, std::string_view part) noexcept {
    return text.text().find(part) != std::string_view::npos;
}

/// The text from one place in it to a later one.
inline std::string_view span(const char* from, const char* to) noexcept {
    return {from, static_cast<std::size_t>(to - from)};
}
inline const char* end_of(std::string_view text) noexcept {
    return text.data() + text.size();
}

inline std::string_view first_line(std::string_view text) noexcept {
    return text.substr(0, text.find_first_of("\r\n"));
}

/// Numbers the lines of a text from 1. Each question costs the distance from the last.
class LineCounter {
public:
    explicit LineCounter(std::string_view text) noexcept : at_(text.data()) {}
    std::size_t line_of(const char* at) noexcept {
        const auto ends = std::count(std::min(at, at_), std::max(at, at_), '\n');
        line_ += at < at_ ? -ends : ends;
        at_ = at;
        return static_cast<std::size_t>(line_);
    }

private:
    const char* at_;
    std::ptrdiff_t line_ = 1;
};

ByteView trim(ByteView text) noexcept;
/// Without one pair of single or double quotes around the whole of it.
std::string_view without_quotes(std::string_view text) noexcept;

inline void append(SecretBytes& to, ByteView more) {
    to.insert(to.end(), more.begin(), more.end());
}

}  // namespace rsakit::formats
