// The tuned kernels: delayed carry in a reduced radix, fused with Montgomery reduction.
#pragma once

#include <memory>

#include "mod/digit_ring.hpp"
#include "mul/multiplier.hpp"

namespace rsakit::mod {

/// The longest modulus that a tuned ring takes. Beyond it, the kernel's plain product is composed
/// with Montgomery reduction.
inline constexpr std::size_t max_tuned_bits = 16384;

struct Kernel {
    /// Lanes for one private operation: 2 if the kernel interleaves two primes.
    std::size_t single_lanes;
    std::size_t batch_lanes;
    /// The fewest values for which a partly filled batch beats single operations.
    std::size_t batch_threshold;
    /// A ring with one lane per modulus: 1, single_lanes or batch_lanes of them. The moduli are
    /// odd, and of any lengths from 1 bit to max_tuned_bits.
    std::unique_ptr<TunedRing> (*make_ring)(Span<const Modulus> moduli);
    std::unique_ptr<mul::Multiplier> (*make_multiplier)();
    /// Where this holds for the longest modulus, a ring may also have any number of lanes below
    /// batch_threshold. Null if it never does.
    bool (*takes_any_lanes)(std::size_t bits) noexcept = nullptr;

    /// The widest ring that pays, when so many values of one operation are left.
    std::size_t lanes_for(std::size_t values, std::size_t bits) const noexcept {
        if (values >= batch_threshold) return batch_lanes;
        if (takes_any_lanes != nullptr && takes_any_lanes(bits)) return values;
        return values >= single_lanes ? single_lanes : 1;
    }
};

/// Null where this CPU cannot run the kernel.
const Kernel* portable_kernel() noexcept;
const Kernel* neon_kernel() noexcept;
const Kernel* avx2_kernel() noexcept;
const Kernel* avx512_kernel() noexcept;
const Kernel* ifma_kernel() noexcept;

}  // namespace rsakit::mod
