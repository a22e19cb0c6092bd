#include "base/cpu.hpp"

namespace rsakit::cpu {

#if defined(__x86_64__)

// The compiler's run-time library checks XCR0 as well as CPUID. The explicit initialisation is for
// callers that run before its constructor.
bool has_avx2() noexcept {
    __builtin_cpu_init();
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2");
}

bool has_avx512() noexcept {
    return has_avx2() && __builtin_cpu_supports("avx512f");
}

bool has_ifma() noexcept {
    return has_avx512() && __builtin_cpu_supports("avx512dq") &&
           __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl") &&
           __builtin_cpu_supports("avx512ifma");
}

#else

bool has_avx2() noexcept {
    return false;
}

bool has_avx512() noexcept {
    return false;
}

bool has_ifma() noexcept {
    return false;
}

#endif

}  // namespace rsakit::cpu
