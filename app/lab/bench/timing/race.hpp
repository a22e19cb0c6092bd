// Interleaved timing.
#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "bench/timing/clock.hpp"
#include "bench/timing/statistics.hpp"

namespace rsakit::bench {

struct Runner {
    std::function<void(std::size_t calls)> run;
    /// If set, a sample is a single call, and this runs untimed before it.
    std::function<void()> reset = {};
    Clock clock = Clock::cpu;
};

struct Timing {
    Samples samples;  ///< Nanoseconds per call, by round.
    /// The share of the time for which the runner had the cores that it wanted. By the wall clock
    /// that cannot be seen, so it is a probe's, from before and after the race.
    double core_share = 1;
};

/// A race runs this many rounds even past its time.
inline constexpr std::size_t fewest_rounds = 3;
inline constexpr std::size_t most_rounds = 1000;

/// Warms the runners up, then runs rounds until `seconds` have passed. In a round each runner gets
/// one short turn, in a new order each time. Returns a timing for each runner.
/// `go_on` is asked between turns; when it says no, the rounds that are complete come back.
/// One of several `parts` of a race has fewer rounds than the whole would, not shorter turns.
std::vector<Timing> race(const std::vector<Runner>& runners, double seconds, std::size_t max_rounds,
                         const std::function<bool()>& go_on, std::size_t parts = 1);

}  // namespace rsakit::bench
