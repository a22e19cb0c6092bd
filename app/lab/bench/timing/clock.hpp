#pragma once

namespace rsakit::bench {

/// `cpu` counts only the time for which the calling thread runs, so other programs do not add to
/// it. Work on several threads, or in another process, needs `wall`.
enum class Clock { cpu, wall };

const char* clock_name(Clock clock) noexcept;

class Stopwatch {
public:
    explicit Stopwatch(Clock clock = Clock::wall) noexcept;

    double nanoseconds() const noexcept;
    double seconds() const noexcept { return nanoseconds() / 1e9; }

private:
    Clock clock_;
    long long start_;
};

/// Keeps two threads busy for this long, or one if there is one core, and returns the share of the
/// time for which the worse served of them ran. It is near 1 on an idle machine.
double probe_core_share(double seconds);

}  // namespace rsakit::bench
