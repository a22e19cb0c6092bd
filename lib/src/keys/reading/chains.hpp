#pragma once

#include "keys/reading/read.hpp"

namespace rsakit::keys {

/// A chain stands for its first certificate: the one with a private key in the file, or else the
/// one that issued none of the others. The rest become issuers. Where the first cannot be used and
/// its issuer is not known, any authority may be above it.
void mark_issuers(std::vector<Entry>& entries);

}  // namespace rsakit::keys
