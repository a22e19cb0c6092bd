// The formats that are recognised but not read. describe_foreign() searches their table.
#pragma once

#include <string>

#include <rsakit/bytes.hpp>

namespace rsakit::formats {

/// The sentence for binary data in a format that may hold an RSA key, or empty.
std::string describe_foreign_key(ByteView data, bool was_base64);

/// Its public half is read, so its reader is the one to say this.
inline constexpr const char* encrypted_putty_key =
    "this is an encrypted PuTTY key; convert it with `puttygen FILE -O private-openssh-new -o NEW`";

}  // namespace rsakit::formats
