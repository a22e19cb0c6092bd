// Telling the binary formats apart, once every wrapping is off.
#pragma once

#include <string>

#include "formats/entry/entry.hpp"

namespace rsakit::formats {

/// Adds the keys of ASN.1, SSH or OpenPGP data, or nothing if it is none of these.
void read_binary(ByteView data, const std::string& encoding, Entries& entries);

/// The sentence for binary data in a format that may hold an RSA key but is not read, or empty.
std::string describe_foreign_key(ByteView data, bool was_base64);

}  // namespace rsakit::formats
