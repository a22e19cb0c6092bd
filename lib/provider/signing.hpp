// Signing and verifying a digest on rsakit, exactly as OpenSSL would for the same parameters.
#pragma once

#include <optional>

#include "key.hpp"

namespace rsakit::provider {

/// The parameters of a signature context, as the default provider reads them back.
struct SignatureSettings {
    /// With padding 0 if they cannot be read.
    explicit SignatureSettings(const Wrapper& context);

    int padding = 0;
    int salt_length = 0;  ///< Or one of the negative RSA_PSS_SALTLEN codes.
    char digest[64] = "";
    char mgf1_digest[64] = "";
};

/// Empty for what the default provider must do, or refuse.
std::optional<Bytes> sign(Key& key, const SignatureSettings& settings, ByteView input);

/// True only for a good signature. Any other is left to the default provider, which knows the
/// errors that its version queues for it.
bool accepts(Key& key, const SignatureSettings& settings, ByteView input, ByteView signature);

}  // namespace rsakit::provider
