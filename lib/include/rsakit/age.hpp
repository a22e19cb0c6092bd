// Files of any size, in the age v1 format with ssh-rsa recipients. Memory use is constant.
// Past the first megabyte, a second thread shares the cipher's work.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include <rsakit/bytes.hpp>
#include <rsakit/rsa.hpp>

namespace rsakit::age {

/// A shorter key has no room for the file's key.
inline constexpr std::size_t min_recipient_bits = 649;

/// Stores up to `size` bytes in `buffer` and returns how many: 0 only at the end of the input.
using Reader = std::function<std::size_t(std::uint8_t* buffer, std::size_t size)>;
/// Takes all of `data`. Both run on the calling thread, and what they throw passes through.
using Writer = std::function<void(ByteView data)>;

enum class Encoding { binary, armored };

/// Encrypts so that the private key of any one recipient can decrypt.
void encrypt(const std::vector<PublicKey>& recipients, const Reader& read, const Writer& write,
             Encoding encoding = Encoding::binary);

/// Decrypts either encoding. Throws ErrorCode::rejected if the file is damaged, cut short or for
/// other keys. Each piece is authenticated before it is written, but only a normal return says
/// that the whole file was there: discard the output after an error.
void decrypt(const std::vector<PrivateKey>& keys, const Reader& read, const Writer& write);

/// Whether a file is for decrypt(), given its first 1024 bytes or more, or all of a shorter file.
/// That includes an age file that was ruined by being saved as text, which decrypt() explains.
bool recognize(ByteView start);

}  // namespace rsakit::age
