// How the loader adds the provider to a library context, once.
#pragma once

#include <openssl/core.h>

#include "interface/attachment.hpp"

namespace rsakit::provider {

/// The request that this thread is serving. Null where a `providers` section loads the module.
const Attachment* current_attachment() noexcept;

/// While one exists, the current attachment's library context counts as having the provider.
class Registration {
public:
    explicit Registration(const OSSL_DISPATCH* core) noexcept;
    Registration(const Registration&) = delete;
    Registration& operator=(const Registration&) = delete;
    ~Registration();

    /// The functions that this context handed to the provider, or null.
    static const OSSL_DISPATCH* core_of(const OSSL_LIB_CTX* library) noexcept;

private:
    const OSSL_LIB_CTX* library_;
    const OSSL_DISPATCH* core_;
    Registration* next_;
};

}  // namespace rsakit::provider
