// The steps of reading a file. They call each other, since one file may be a value in another.
#pragma once

#include <string_view>

#include "formats/json/json.hpp"
#include "formats/text/text.hpp"
#include "keys/reading/read.hpp"

namespace rsakit::keys {

/// The fewest characters of any key as text.
inline constexpr std::size_t shortest_key_text = 40;

/// How deep inside its file a text stands.
struct Depth {
    std::size_t layers = 0;   ///< Of base64 or hex.
    std::size_t strings = 0;  ///< Of JSON.
};

/// Decides the format, and has that format's reader add the entries. `encoding` is what the data
/// was decoded from, for the name of its form.
Entries read_any(ByteView data, const char* encoding, Depth depth);

/// The JWKs of a value that json::measure() has passed, and the keys in its strings and comments.
void read_json(const formats::json::Extent& value, formats::LineCounter& lines, Depth depth,
               Entries& entries);

/// The last resort: adds the keys that were pasted into text of no format. `entries` may hold the
/// SSH lines that were taken out of that text, and a comment around one of them applies to it.
void recover(std::string_view text, Depth depth, Entries& entries);

/// A chain stands for its first certificate: the one with a private key in the file, or else the
/// one that issued none of the others. The rest become issuers. Where the first cannot be used and
/// its issuer is not known, any authority may be above it.
void mark_issuers(std::vector<Entry>& entries);

}  // namespace rsakit::keys
