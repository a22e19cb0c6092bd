// PuTTY's .ppk files, versions 2 and 3 (appendix C of its manual).
#pragma once

#include <string_view>

#include "formats/entry/entry.hpp"

namespace rsakit::formats {

inline constexpr std::string_view putty_opening = "PuTTY-User-Key-File-";

/// Adds the key that the text starts with, and returns where it ends. Of an encrypted one, only the
/// public key is read.
const char* read_putty_key(std::string_view text, Entries& entries);

}  // namespace rsakit::formats
