#pragma once

#include <rsakit/bytes.hpp>
#include <rsakit/options.hpp>

namespace rsakit {

/// base^exponent mod modulus. Numbers are big-endian, and the result is as long as `modulus`.
/// All three are treated as secret, apart from their lengths and the modulus's bit length.
/// The exponent and the modulus have at most 65536 bits. An even modulus needs
/// Options::allow_variable_time.
SecretBytes mod_exp(ByteView base, ByteView exponent, ByteView modulus,
                    const Options& options = {});

}  // namespace rsakit
