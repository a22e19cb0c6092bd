// What the loader asks of the module: to join one of the program's library contexts.
#pragma once

#include <openssl/provider.h>

namespace rsakit::provider {

struct Attachment {
    OSSL_LIB_CTX* library;  ///< Never null, not even for the default context.
    /// The program's own functions, which need not be those of the module's libcrypto.
    decltype(&OSSL_PROVIDER_add_builtin) add_builtin;
    decltype(&OSSL_PROVIDER_try_load) try_load;
    /// The settings. Null where there is none.
    const char* mul;
    const char* exp;
    const char* trace;
};

/// Whether the provider is in that context afterwards.
using Attach = bool(const Attachment* attachment);
inline constexpr const char* attach_symbol = "rsakit_provider_attach";

}  // namespace rsakit::provider
