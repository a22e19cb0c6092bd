#include "base/steady_timing.hpp"

#if defined(__x86_64__)
#include <immintrin.h>
#endif

namespace rsakit {

#if defined(__x86_64__)

// On some Intel CPUs, a vector multiply of certain values retires a cycle late unless MXCSR has
// this value: every exception masked, and every exception's flag raised (Intel, "MXCSR
// Configuration Dependent Timing"). Setting it costs less than asking the CPU whether it is one.
// The fences keep the multiplies from running ahead of one change or behind the other.
SteadyTiming::SteadyTiming() noexcept : saved_(_mm_getcsr()) {
    _mm_setcsr(0x1fbf);
    _mm_lfence();
}

SteadyTiming::~SteadyTiming() {
    _mm_lfence();
    _mm_setcsr(static_cast<unsigned>(saved_));
}

#else

SteadyTiming::SteadyTiming() noexcept = default;
SteadyTiming::~SteadyTiming() = default;

#endif

}  // namespace rsakit
