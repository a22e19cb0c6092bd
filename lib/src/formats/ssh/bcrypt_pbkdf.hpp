#pragma once

#include <cstddef>
#include <cstdint>

#include <rsakit/bytes.hpp>

namespace rsakit::formats {

/// OpenBSD's bcrypt_pbkdf, which protects OpenSSH keys; libcrypto lacks it. `rounds` is at least 1.
/// By design, its table look-ups depend on the passphrase.
SecretBytes bcrypt_pbkdf(ByteView passphrase, ByteView salt, std::uint32_t rounds,
                         std::size_t size);

}  // namespace rsakit::formats
