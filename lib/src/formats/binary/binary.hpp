// Telling the binary formats apart, once every wrapping is off.
#pragma once

#include <string>

#include "formats/entry/entry.hpp"

namespace rsakit::formats {

/// Adds the keys of ASN.1, SSH or OpenPGP data, or nothing if it is none of these.
void read_binary(ByteView data, const std::string& encoding, Entries& entries);

}  // namespace rsakit::formats
