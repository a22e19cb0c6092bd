#pragma once

#include "base/steady_timing.hpp"
#include "base/wiping.hpp"

namespace rsakit::rsa {

/// Wipes what the functions called in its scope left on the stack, even if one of them throws.
struct StackWiper {
    StackWiper() = default;
    StackWiper(const StackWiper&) = delete;
    StackWiper& operator=(const StackWiper&) = delete;
    ~StackWiper() { wipe_stack(); }

    SteadyTiming steady;
};

}  // namespace rsakit::rsa
