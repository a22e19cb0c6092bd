// One run of `bench`: its peers, and the rows measured so far.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "bench/oracle/referee.hpp"
#include "bench/oracle/seeded_key.hpp"
#include "bench/peers/peers.hpp"
#include "bench/report/row.hpp"
#include "bench/timing/pace.hpp"
#include "bench/timing/race.hpp"

namespace rsakit::bench {

struct Settings {
    std::uint64_t seed = default_seed;
    std::optional<double> seconds = {};  ///< The time budget. Unset, it follows the work.
    std::vector<std::string> peer_paths = {};
    bool force = false;  ///< Run even if the fewest rounds take over a minute, and over the budget.
};

/// Cases that are interleaved with one another.
struct Heat {
    std::vector<Case> cases;
    /// What a good figure takes. Heats share the budget by how long this would last.
    std::size_t wanted_rounds = 12;
    double wanted_seconds_each = 0.12;
    /// Run just the wanted rounds, however long they take, unless the user sets a budget.
    bool exact = false;
    /// Its time is split into this many visits, with the other heats' between them. A slow spell
    /// of the machine, which can outlast a whole heat, then reaches only some of its rounds.
    std::size_t visits = 1;
};

class Session {
public:
    explicit Session(const Settings& chosen);

    /// Validates every case, then for each heat in turn checks its results and times it. Without a
    /// budget it takes what the heats want, up to `default_seconds`. A heat that was stopped keeps
    /// the rounds that it finished. A session measures once.
    void measure(const std::vector<Heat>& heats, double default_seconds);
    /// Throws a usage error if the shortest possible run is too long to start unasked.
    void refuse_long_run(double least_seconds) const;

    /// A peer's case for a task; empty if there is no such peer here, or it lacks the task.
    std::optional<Case> peer_case(const std::string& peer, const Task& task) const;
    /// The first row of this case, or null.
    Row* find(const Case& what);

    const Settings settings;
    Peers peers;
    std::vector<Row> rows;

private:
    void visit(const Heat& heat, std::size_t number, Pace& pace);

    Referee referee_;
};

}  // namespace rsakit::bench
