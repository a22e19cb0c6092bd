#pragma once

#include <cstddef>

#include <rsakit/bytes.hpp>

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

}  // namespace rsakit::formats
