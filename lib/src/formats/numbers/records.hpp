// Keys that are a row of bare numbers, which are read only for auditing. Each function takes text
// that starts at the first number, and returns where the key ends, or null if there is none.
#pragma once

#include <string_view>

#include "formats/entry/entry.hpp"

namespace rsakit::formats {

/// The data of a DNSKEY record (RFC 4034, section 2.2, and RFC 3110): "257 3 8 AwEAAa...".
const char* read_dnskey(std::string_view text, Entries& entries);
/// A public key of SSH version 1: its size, exponent and modulus in decimal.
const char* read_ssh1_key(std::string_view text, Entries& entries);

}  // namespace rsakit::formats
