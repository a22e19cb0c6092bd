#pragma once

namespace rsakit::cpu {

/// A set of the bits below. Instructions count only if the operating system saves their registers.
using Features = unsigned;

inline constexpr Features avx2 = 1U << 0;    ///< With BMI2 and FMA.
inline constexpr Features avx512 = 1U << 1;  ///< The foundation, and so 32 vector registers.
inline constexpr Features ifma = 1U << 2;    ///< AVX-512 F, DQ, BW, VL and IFMA.
/// IFMA on 256 bits. It is looked for only without AVX-512.
inline constexpr Features avx_ifma = 1U << 3;
inline constexpr Features amd_from_zen3 = 1U << 4;
/// Arm's Neoverse N1 and its twins, which multiply 64-bit words slowly.
inline constexpr Features n1_family = 1U << 5;
inline constexpr Features dit = 1U << 6;  ///< Arm's switch for data-independent timing.

Features features() noexcept;

inline bool has_avx2() noexcept {
    return (features() & avx2) != 0;
}
inline bool has_avx512() noexcept {
    return (features() & avx512) != 0;
}
inline bool has_ifma() noexcept {
    return (features() & ifma) != 0;
}

}  // namespace rsakit::cpu
