#pragma once

#include <string>

#include "bench/timing/clock.hpp"
#include "io/progress.hpp"

namespace rsakit::bench {

/// Keeps a run to its time, shows its progress on a terminal, and notices Ctrl-C.
///
/// While one exists, the first SIGINT or SIGTERM only asks the run to stop, so that it can report
/// what it has. A second one ends the process.
class Pace {
public:
    /// The run's parts have weights that add up to `total_weight`.
    Pace(double seconds, double total_weight);
    Pace(const Pace&) = delete;
    Pace& operator=(const Pace&) = delete;
    ~Pace();

    void begin(std::string part, double weight);
    /// The current part's share of the time that is left. What a part saves, the later ones get.
    double share() const;
    /// Updates the status line. False once the user has asked to stop.
    bool go_on();

private:
    double seconds_;
    double weight_left_;
    double weight_ = 0;
    std::string part_;
    Stopwatch watch_;
    double next_draw_ = 0.5;
    app::io::Progress progress_{""};
};

/// The signal that stopped a run, or 0.
int stop_signal() noexcept;

}  // namespace rsakit::bench
