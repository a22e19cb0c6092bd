// The errors that OpenSSL queues for a bad signature. Letting it find them would repeat the public
// operation, so they are read off the block that rsakit has. The verdict is never made here.
#pragma once

#include <rsakit/open_signature.hpp>

#include "core.hpp"

namespace rsakit::provider {

/// False, with nothing queued, for padding that starts well and then goes wrong. Only one in 65536
/// damaged signatures has that, and it is left to the default provider.
bool report_bad_pkcs1(const Core& core, ByteView block, bool has_digest);

/// `wanted_salt` is unset where any length would do.
void report_bad_pss(const Core& core, const OpenedSignature& opened, std::size_t modulus_bits,
                    std::optional<std::size_t> wanted_salt);

}  // namespace rsakit::provider
