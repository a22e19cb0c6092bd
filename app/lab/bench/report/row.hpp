#pragma once

#include <optional>
#include <string>

#include "bench/timing/race.hpp"
#include "bench/work/work.hpp"

namespace rsakit::bench {

/// A case, measured.
struct Row {
    Case what;
    Facts facts;
    Samples samples;       ///< Nanoseconds per operation, by round. A batch's time is divided up.
    std::size_t heat = 0;  ///< The rows of one heat share their rounds.

    std::string baseline = {};  ///< The label of the row that `speedup` is over.
    std::optional<Ratio> speedup = {};
    bool is_baseline = false;  ///< That row is this one. A speedup of 1 may only be a tie.
    std::optional<double> t_statistic = {};  ///< Of a leakage test.
    std::optional<Ratio> zero_speedup = {};  ///< Its speed on a base of 0, over a random one.
    std::optional<double> core_share = {};   ///< As in Timing, over all of its rounds.

    /// Takes in the rounds of a race, of which there is at least one.
    void add(const Timing& timing);
    /// The median, or for key generation the mean.
    double typical_ns() const;
    /// "single", "batch of 16, 3 primes" or "raw batch of 8"; empty for what is not an RSA
    /// operation.
    std::string mode() const;
    /// Who ran, and on what: "rsakit comba binary-l2r".
    std::string label() const;
    void compare_with(const Row& other);
};

/// How many times as fast as `baseline` the row is. It has an interval if they were interleaved.
Ratio speedup(const Row& row, const Row& baseline);

}  // namespace rsakit::bench
