// Keys as XML elements: .NET's <RSAKeyValue> and <RSAParameters>, XML Signature's and XKMS's.
#pragma once

#include <string_view>

#include "formats/entry/entry.hpp"

namespace rsakit::formats {

/// If the text starts with a row of elements that name numbers, under any prefix and in any case,
/// and one is <Modulus>, adds that key and returns where it ends. Otherwise returns null.
const char* read_xml_key(std::string_view text, bool has_parent, Entries& entries);

}  // namespace rsakit::formats
