// Blocks between BEGIN and END lines: RFC 7468 and 1421, and the armor of RFC 4716 and OpenPGP.
#pragma once

#include <string>
#include <string_view>

#include "formats/entry/entry.hpp"

namespace rsakit::formats {

/// A BEGIN or END line, with any number of dashes from two up.
struct Marker {
    const char *start, *end;  ///< Both are the end of the text if there is none.
    enum { none, begins, ends } kind = none;
    std::string_view label = {};
};
Marker next_marker(std::string_view text);

/// Adds the keys of a block, or nothing. The label matters only where the contents cannot tell.
void read_pem_block(std::string_view label, std::string_view body, Entries& entries);
/// Whether the text is sound blocks of keys and nothing else. Only then are they added.
bool read_pem_file(std::string_view text, Entries& entries);

SecretBytes write_pem(const std::string& label, ByteView data, std::size_t columns = 64);

}  // namespace rsakit::formats
