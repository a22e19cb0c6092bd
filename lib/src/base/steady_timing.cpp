#include "base/steady_timing.hpp"

#include "base/cpu.hpp"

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

#elif defined(__aarch64__)

// Arm promises that an instruction's time is independent of its data only while the DIT bit is set.
// Its register goes by number, which every assembler knows. The barriers keep later instructions
// from running ahead of the change.
SteadyTiming::SteadyTiming() noexcept {
    if ((cpu::features() & cpu::dit) == 0) return;
    constexpr std::uint64_t set = 1U << 24;
    asm volatile("mrs %0, s3_3_c4_c2_5" : "=r"(saved_));
    if (saved_ != set) asm volatile("msr s3_3_c4_c2_5, %0\ndsb nsh\nisb" : : "r"(set) : "memory");
}

SteadyTiming::~SteadyTiming() {
    if ((cpu::features() & cpu::dit) == 0) return;
    asm volatile("msr s3_3_c4_c2_5, %0" : : "r"(saved_) : "memory");
}

#else

SteadyTiming::SteadyTiming() noexcept = default;
SteadyTiming::~SteadyTiming() = default;

#endif

}  // namespace rsakit
