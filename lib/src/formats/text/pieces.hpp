// Putting base64 together again after it was split, given margins or mangled on its way. Each
// function offers one reading, and the structure inside decides whether that was the right one.
#pragma once

#include <optional>
#include <string_view>

#include <rsakit/bytes.hpp>

namespace rsakit::formats {

/// No one key takes more, whatever its margins. A list of the words of a longer text could take
/// many times its memory.
inline constexpr std::size_t longest_key_text = std::size_t{1} << 20;

/// The text with adjacent quoted strings made one, as DNS and programming languages do.
SecretBytes join_strings(ByteView text);

/// Hex in a list of bytes: "{0x30, 0x82}" or "30-82".
std::optional<SecretBytes> decode_byte_list(std::string_view text);

/// The digits of a body whose every line has the same extras around it, such as a line number, a
/// log's prefix or the `" +` of source code: the words of the full width, and the one in step after
/// them, unless that is shorter than `shortest_last`.
SecretBytes without_margins(ByteView body, std::size_t shortest_last = 0);

/// A body of full lines whose every line end became the same few characters, which may be digits
/// themselves: a shell leaves "n" of "\n". `leading` such ends stand before it, and one after.
/// Any other space was a "+".
std::optional<SecretBytes> decode_by_columns(std::string_view body, std::size_t leading);

struct Rejoined {
    SecretBytes der;
    const char* end;
};

/// Whether base64 starts as a DER sequence of over 127 bytes does.
bool starts_long_sequence(std::string_view text) noexcept;

/// Such a sequence says how long it is, so its pieces can be gathered from the strings of a DNS
/// record or of source code. Empty unless it ends just where a piece does.
std::optional<Rejoined> rejoin(std::string_view text, bool spaces_were_plus);

}  // namespace rsakit::formats
