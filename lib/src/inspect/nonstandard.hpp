#pragma once

#include <string>

#include <rsakit/bytes.hpp>

namespace rsakit::rsa {

/// What a block holds, if it has a padding that only the key's owner can have put there but is no
/// signature that we accept. Otherwise empty. This only words a refusal, so it may be lenient.
std::string describe_nonstandard(ByteView block);

}  // namespace rsakit::rsa
