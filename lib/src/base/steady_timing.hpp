#pragma once

#include <cstdint>

namespace rsakit {

/// While it lives, this thread's CPU is in the state that its vendor asks of constant-time code.
class SteadyTiming {
public:
    SteadyTiming() noexcept;
    SteadyTiming(const SteadyTiming&) = delete;
    SteadyTiming& operator=(const SteadyTiming&) = delete;
    ~SteadyTiming();

private:
    [[maybe_unused]] std::uint64_t saved_ = 0;
};

}  // namespace rsakit
