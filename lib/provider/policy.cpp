#include "policy.hpp"

#if defined(__x86_64__)
#include <cpuid.h>
#endif

#include <rsakit/key_data.hpp>

#include "interface/provider_interface.hpp"

namespace rsakit::provider {
namespace {

/// OpenSSL has tuned code for 1024-bit keys, which the avx2 kernel does not beat. The lower limits
/// allow for keys that are a bit or two short. docs/reference/provider.md has the measurements.
constexpr std::size_t least_bits = 2040;
constexpr std::size_t most_bits = 8192;

/// No feature bit tells how vector multiplies compare with OpenSSL's scalar ones, so this names the
/// CPUs where avx2 is known to win: AMD's from Zen 3. It loses on Intel's Skylake. And from 3.5,
/// OpenSSL signs with the 256-bit IFMA of CPUs that lack AVX-512, for which rsakit has no kernel.
bool avx2_beats_openssl() noexcept {
#if defined(__x86_64__)
    constexpr unsigned zen3_family = 25;
    unsigned eax = 0, ebx = 0, ecx = 0, edx = 0;
    // A virtual machine traps each CPUID, and every process that loads the module comes here.
    __cpuid(0, eax, ebx, ecx, edx);
    if (ebx != signature_AMD_ebx) return false;
    __cpuid(1, eax, ebx, ecx, edx);
    if ((eax >> 8 & 0xf) + (eax >> 20 & 0xff) < zen3_family) return false;
    const bool has_avx_ifma =
        __get_cpuid_count(7, 1, &eax, &ebx, &ecx, &edx) != 0 && (eax >> 23 & 1) != 0;
    return !has_avx_ifma;
#else
    return false;
#endif
}

std::string fastest_kernel() {
    std::string last;
    for (const AlgorithmInfo& algorithm : algorithms()) {
        if (algorithm.kind == "mul" && algorithm.available) last = algorithm.name;
    }
    return last;
}

}  // namespace

Policy::Policy(const Core& core) {
    options_.mul = core.setting(setting::mul).value_or("auto");
    options_.exp = core.setting(setting::exp).value_or("auto");
    named_ = options_.mul != "auto" || options_.exp != "auto";
    kernel_ = options_.mul == "auto" ? fastest_kernel() : options_.mul;
    try {
        if (named_) require_fit(options_);
    } catch (const Error& error) {
        problem_ = std::string("its settings are refused: ") + error.what();
    }
    if (!named_ && kernel_ != "ifma" && (kernel_ != "avx2" || !avx2_beats_openssl())) {
        problem_ =
            "rsakit is not known to beat OpenSSL's own RSA on this CPU; name a kernel with --mul "
            "to use it anyway";
    }
}

bool Policy::takes(std::size_t bits) const noexcept {
    if (named_) return bits >= min_modulus_bits && bits <= max_modulus_bits;
    return bits >= least_bits && bits <= most_bits;
}

}  // namespace rsakit::provider
