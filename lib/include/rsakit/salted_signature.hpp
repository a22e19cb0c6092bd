#pragma once

#include <rsakit/rsa.hpp>

namespace rsakit {

/// PrivateKey::sign_digest with PSS, for a caller that has a random source of its own. The salt's
/// length replaces the scheme's.
Bytes sign_digest_with_salt(const PrivateKey& key, ByteView digest, ByteView salt, Pss scheme = {});

}  // namespace rsakit
