// Reads the feature bits itself, since libgcc reports none for a vendor that it does not know, such
// as Hygon or Zhaoxin.
#include "base/cpu.hpp"

#include <atomic>

#if defined(__x86_64__)
#include <cpuid.h>
#elif defined(__aarch64__) && defined(__linux__)
#include <sys/auxv.h>
#endif

namespace rsakit::cpu {
namespace {

#if defined(__x86_64__)

/// The bits of XCR0 that say which registers the operating system saves.
constexpr unsigned ymm_state = 0x06;
constexpr unsigned zmm_state = 0xe0;

bool has_all(unsigned bits, unsigned wanted) noexcept {
    return (bits & wanted) == wanted;
}

// A virtual machine traps each CPUID, so none runs that the answer does not need.
Features detect() noexcept {
    unsigned a = 0, b = 0, c = 0, d = 0;
    __cpuid(0, a, b, c, d);
    if (a < 7) return 0;
    const bool amd = b == signature_AMD_ebx;

    __cpuid(1, a, b, c, d);
    if (!has_all(c, bit_OSXSAVE | bit_AVX | bit_FMA)) return 0;
    constexpr unsigned zen3_family = 25;
    const unsigned family = (a >> 8 & 0xf) + (a >> 20 & 0xff);
    unsigned saved = 0;
    asm volatile("xgetbv" : "=a"(saved), "=d"(d) : "c"(0));

    __cpuid_count(7, 0, a, b, c, d);
    if (!has_all(saved, ymm_state) || !has_all(b, bit_AVX2 | bit_BMI2)) return 0;
    const Features found = amd && family >= zen3_family ? avx2 | amd_from_zen3 : avx2;
    if (has_all(saved, zmm_state) && has_all(b, bit_AVX512F)) {
        constexpr unsigned wanted = bit_AVX512DQ | bit_AVX512BW | bit_AVX512VL | bit_AVX512IFMA;
        return found | avx512 | (has_all(b, wanted) ? ifma : 0);
    }
    if (a < 1) return found;
    __cpuid_count(7, 1, a, b, c, d);
    return has_all(a, 1U << 23) ? found | avx_ifma : found;
}

#elif defined(__aarch64__) && defined(__linux__)

// Linux answers reads of the identification registers. The part number is that of the core that the
// thread is on, so a chip with two kinds of core may give either. Every kernel runs on both.
Features detect() noexcept {
    if ((getauxval(AT_HWCAP) & HWCAP_CPUID) == 0) return 0;
    unsigned long offered = 0;
    asm volatile("mrs %0, id_aa64pfr0_el1" : "=r"(offered));
    Features found = (offered >> 48 & 0xf) != 0 ? dit : 0;
#if defined(__ARM_NEON) && !defined(__AARCH64EB__)
    unsigned long id = 0;
    asm volatile("mrs %0, midr_el1" : "=r"(id));
    constexpr unsigned long arm = 0x41, cortex_a76 = 0xd0b, neoverse_n1 = 0xd0c;
    const unsigned long part = id >> 4 & 0xfff;
    if ((id >> 24 & 0xff) == arm && (part == cortex_a76 || part == neoverse_n1)) found |= n1_family;
#endif
    return found;
}

#else

Features detect() noexcept {
    return 0;
}

#endif

}  // namespace

// Threads that race store the same answer.
Features features() noexcept {
    constexpr Features unknown = ~Features{0};
    static std::atomic<Features> kept{unknown};
    Features found = kept.load(std::memory_order_relaxed);
    if (found == unknown) kept.store(found = detect(), std::memory_order_relaxed);
    return found;
}

}  // namespace rsakit::cpu
