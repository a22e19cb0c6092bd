#include "bench/timing/race.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "bench/timing/seeded_stream.hpp"

namespace rsakit::bench {
namespace {

constexpr double wanted_rounds = 60;
/// A turn is long beside a reading of the clock, and short beside the machine's slow spells.
constexpr double shortest_turn_ns = 100e3;
constexpr double longest_turn_ns = 20e6;
/// The longest probe spans several of the scheduler's slices. A short race gets a shorter one.
constexpr double shortest_probe_seconds = 2e-3, longest_probe_seconds = 25e-3;
constexpr double probes_in_a_race = 40;

double time_calls(const Runner& runner, std::size_t calls) {
    if (runner.reset) runner.reset();
    const Stopwatch watch(runner.clock);
    runner.run(calls);
    return watch.nanoseconds();
}

/// How many calls fill a turn. Finding out is also the warm-up.
std::size_t calls_per_turn(const Runner& runner, double turn_ns) {
    if (runner.reset) return 1;
    for (std::size_t calls = 1;; calls *= 4) {
        double ns = time_calls(runner, calls);
        if (ns < turn_ns / 4) continue;
        // Unless the call is slow, look again: the first may have been cold or interrupted.
        if (ns < longest_turn_ns) ns = std::min(ns, time_calls(runner, calls));
        if (ns < turn_ns / 16) continue;
        return static_cast<std::size_t>(std::ceil(turn_ns * static_cast<double>(calls) / ns));
    }
}

double take_turn(const Runner& runner, std::size_t calls) {
    // The runner before has left its own code in the caches, and this one's threads asleep.
    if (calls >= 4) runner.run(1 + calls / 16);
    return time_calls(runner, calls) / static_cast<double>(calls);
}

std::vector<Timing> run_rounds(const std::vector<Runner>& runners, double seconds,
                               std::size_t max_rounds, const std::function<bool()>& go_on,
                               std::size_t parts) {
    const Stopwatch watch;
    const double turns =
        wanted_rounds * static_cast<double>(runners.size()) / static_cast<double>(parts);
    const double turn_ns = std::clamp(seconds * 1e9 / turns, shortest_turn_ns, longest_turn_ns);
    std::vector<Timing> timings(runners.size());
    std::vector<std::size_t> calls;
    for (const Runner& runner : runners) {
        if (!go_on()) return timings;
        calls.push_back(calls_per_turn(runner, turn_ns));
    }

    std::vector<std::size_t> order(runners.size());
    std::iota(order.begin(), order.end(), 0);
    SeededStream stream(0, "order");
    Samples round(runners.size()), ran(runners.size()), passed(runners.size());
    double round_seconds = 0;
    for (std::size_t done = 0; done < max_rounds; ++done) {
        const double start = watch.seconds();
        if (done >= fewest_rounds && start + round_seconds / 2 > seconds) break;
        stream.shuffle(order);
        for (const std::size_t i : order) {
            if (!go_on()) return timings;
            const Stopwatch wall, cpu(Clock::cpu);
            round[i] = take_turn(runners[i], calls[i]);
            ran[i] += cpu.nanoseconds();
            passed[i] += wall.nanoseconds();
            timings[i].core_share = std::min(1.0, ran[i] / passed[i]);
        }
        for (const std::size_t i : order) timings[i].samples.push_back(round[i]);
        round_seconds = watch.seconds() - start;
    }
    return timings;
}

}  // namespace

std::vector<Timing> race(const std::vector<Runner>& runners, double seconds, std::size_t max_rounds,
                         const std::function<bool()>& go_on, std::size_t parts) {
    const auto by_wall = [](const Runner& runner) { return runner.clock == Clock::wall; };
    if (std::none_of(runners.begin(), runners.end(), by_wall))
        return run_rounds(runners, seconds, max_rounds, go_on, parts);

    const double probe_seconds =
        std::clamp(seconds / probes_in_a_race, shortest_probe_seconds, longest_probe_seconds);
    const double before = probe_core_share(probe_seconds);
    std::vector<Timing> timings = run_rounds(runners, seconds, max_rounds, go_on, parts);
    const double after = probe_core_share(probe_seconds);
    for (std::size_t i = 0; i < runners.size(); ++i) {
        if (by_wall(runners[i])) timings[i].core_share = (before + after) / 2;
    }
    return timings;
}

}  // namespace rsakit::bench
