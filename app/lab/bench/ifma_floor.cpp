#include "bench/ifma_floor.hpp"

#include <algorithm>

#include "base/limb.hpp"
#include "bench/timing/clock.hpp"

namespace rsakit::bench {
namespace {

constexpr std::size_t digit_bits = 52, lanes = 8, window_bits = 5;

/// With L digits, a Montgomery squaring is 3L^2 + L multiply-adds, and a product 4L^2.
double instructions(std::size_t digits, std::size_t squarings, std::size_t products) {
    const std::size_t total =
        squarings * (3 * digits + 1) * digits + products * 4 * digits * digits;
    return static_cast<double>(total) / lanes;
}

}  // namespace

double private_floor_instructions(std::size_t bits, std::size_t primes) {
    const std::size_t steps = divide_up(bits / primes, window_bits) - 1;
    // The table takes 15 of each, and the conversions in and out two more products.
    return static_cast<double>(primes) *
           instructions(divide_up(bits / primes, digit_bits), steps * window_bits + 15, steps + 17);
}

double public_floor_instructions(std::size_t bits) {
    return instructions(2 * divide_up(bits / 2, digit_bits), 16, 2);
}

double ifma_instructions_per_ns() {
    constexpr int passes = 100000, chains = 12;  // Enough chains to hide the latency.
    double best = 0;
    // A burst is short and the search long, so that some burst has the core to itself.
    for (const Stopwatch search; search.seconds() < 1;) {
        const Stopwatch watch;
#if defined(__x86_64__)
        int left = passes;
        asm volatile(
            "1:\n"
            ".irp chain, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11\n"
            "vpmadd52luq %%zmm14, %%zmm15, %%zmm\\chain\n"
            ".endr\n"
            "dec %0\n"
            "jnz 1b\n"
            "vzeroupper"
            : "+r"(left)
            :
            : "cc", "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", "xmm9",
              "xmm10", "xmm11");
#endif
        best = std::max(best, passes * chains / watch.nanoseconds());
    }
    return best;
}

}  // namespace rsakit::bench
