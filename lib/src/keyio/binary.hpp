// Telling the binary formats apart, once every wrapping is off.
#pragma once

#include <string>

#include "keyio/findings.hpp"

namespace rsakit::keyio {

/// Adds the keys of ASN.1 or SSH data, or nothing if it is neither.
void read_binary(ByteView data, const std::string& encoding, Findings& findings);

}  // namespace rsakit::keyio
