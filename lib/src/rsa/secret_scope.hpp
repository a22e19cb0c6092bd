#pragma once

#include "base/steady_timing.hpp"
#include "base/wiping.hpp"

namespace rsakit::rsa {

/// Around work on secrets: keeps the CPU's timing steady, and at the end wipes what the functions
/// called meanwhile left on the stack, even if one of them throws.
struct SecretScope {
    SecretScope() = default;
    SecretScope(const SecretScope&) = delete;
    SecretScope& operator=(const SecretScope&) = delete;
    ~SecretScope() { wipe_stack(); }

    SteadyTiming steady;
};

}  // namespace rsakit::rsa
