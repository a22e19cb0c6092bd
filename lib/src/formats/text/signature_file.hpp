#pragma once

#include <cstddef>

#include <rsakit/bytes.hpp>

namespace rsakit::formats {

/// The signature, or bare RSA block, in a file that holds it raw or as base64, base64url or hex,
/// however that text was saved. The result may have any length: contents that are not such text
/// come back unchanged, for the caller to refuse and explain.
Bytes decode_signature(ByteView contents, std::size_t modulus_bytes);

}  // namespace rsakit::formats
