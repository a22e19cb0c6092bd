// What the core takes and gives: plain data, which the readers and writers of files share with it.
#pragma once

#include <cstddef>
#include <optional>

#include <rsakit/hash.hpp>
#include <rsakit/key_data.hpp>

namespace rsakit::rsa {

/// The parameters that an RSA-PSS key binds its signatures to (RFC 4055, section 3.3).
struct PssLimits {
    Hash hash = Hash::sha1;
    Hash mgf1_hash = Hash::sha1;
    std::size_t min_salt_length = 20;
};

/// The numbers of a key, not yet checked in any way. One that is absent or zero is empty.
struct KeyMaterial : KeyNumbers {
    bool pss_only = false;  ///< An RSA-PSS key: not for v1.5 signatures or for encryption.
    std::optional<PssLimits> pss_limits = {};

    bool is_private() const noexcept { return !d.empty(); }
};

}  // namespace rsakit::rsa
