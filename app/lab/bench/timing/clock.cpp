#include "bench/timing/clock.hpp"

#include <algorithm>
#include <array>
#include <ctime>

#include "base/worker.hpp"
#include "io/system.hpp"

namespace rsakit::bench {
namespace {

long long now(Clock clock) noexcept {
    timespec time = {};
    clock_gettime(clock == Clock::cpu ? CLOCK_THREAD_CPUTIME_ID : CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1'000'000'000LL + time.tv_nsec;
}

}  // namespace

const char* clock_name(Clock clock) noexcept {
    return clock == Clock::cpu ? "cpu" : "wall";
}

Stopwatch::Stopwatch(Clock clock) noexcept : clock_(clock), start_(now(clock)) {}

double Stopwatch::nanoseconds() const noexcept {
    return static_cast<double>(now(clock_) - start_);
}

double probe_core_share(double seconds) {
    const std::size_t threads = std::min(2U, app::io::core_count());
    run_together(threads, [](std::size_t /*thread*/) {});  // Starting a thread is no waiting.
    std::array<double, 2> shares = {1, 1};
    const Stopwatch wall;
    run_together(threads, [&](std::size_t thread) {
        const Stopwatch cpu(Clock::cpu);
        while (wall.seconds() < seconds) {
        }
        shares[thread] = cpu.seconds() / wall.seconds();
    });
    return std::min({1.0, shares[0], shares[1]});
}

}  // namespace rsakit::bench
