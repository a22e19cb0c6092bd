// A file that holds one RSA block: a signature, or a bare ciphertext.
#pragma once

#include <set>
#include <string>

#include <rsakit/bytes.hpp>
#include <rsakit/key_set.hpp>

#include "io/output.hpp"

namespace rsakit::app {

/// No more than this is read. The longest block, as spaced hex in UTF-32, takes under half of it.
inline constexpr std::size_t max_block_file_size = std::size_t{64} << 10;

/// The block, for one of these keys, from raw bytes, base64 or hex. The result may have any length.
/// A file that reaches the limit is not decoded, since more may follow.
Bytes read_block(ByteView contents, const KeySet& keys);

/// In bytes.
std::set<std::size_t> block_sizes(const KeySet& keys);
/// Whether any of the keys makes blocks of this size.
bool fits_a_key(std::size_t size, const KeySet& keys);

/// Says what a file is, or else how its block's length is wrong. `noun` is "signature" or
/// "ciphertext".
std::string explain_misfit(const std::string& noun, ByteView contents, const KeySet& keys);

/// As raw bytes, or as one line of base64.
void write_block(io::Output& output, ByteView block, bool armored);

}  // namespace rsakit::app
