#include "bench/session.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <numeric>

#include <rsakit/error.hpp>
#include <rsakit/wording.hpp>

#include "bench/work/ours.hpp"
#include "frame/long_job.hpp"

namespace rsakit::bench {
namespace {

/// Even the fastest run lasts this long by default, to outlast a slow spell of the machine.
constexpr double least_default_seconds = 2;
/// Beside its rounds, a case is checked and warmed up.
constexpr double least_calls = fewest_rounds + 2;

std::size_t largest_batch(const Heat& heat, const Task& task) {
    std::size_t largest = 1;
    for (const Case& what : heat.cases) {
        if (what.task == task) largest = std::max(largest, what.batch);
    }
    return largest;
}

/// A peer may have nothing like our vector kernels.
double expected_seconds(Case what) {
    if (!what.ours()) what.options.mul = "portable";
    return estimated_seconds(what);
}

std::string name_of(const Heat& heat) {
    const Task& task = heat.cases.front().task;
    return op_name(task.op) + (" at " + std::to_string(task.bits)) + " bits";
}

}  // namespace

Session::Session(const Settings& chosen)
    : settings(chosen), peers(chosen.peer_paths), referee_(chosen.seed) {}

void Session::refuse_long_run(double least_seconds) const {
    const double allowed = std::max(app::long_job_seconds, settings.seconds.value_or(0));
    if (least_seconds <= allowed || settings.force) return;
    throw Error(ErrorCode::usage, "even the fewest repetitions would take about " +
                                      describe_seconds(least_seconds) +
                                      "; ask for fewer or smaller rows, or give -f");
}

void Session::measure(const std::vector<Heat>& heats, double default_seconds) {
    std::vector<double> weights;
    double least_seconds = 0;
    std::size_t most_visits = 0;
    for (const Heat& heat : heats) {
        most_visits = std::max(most_visits, heat.visits);
        double& weight = weights.emplace_back();
        for (const Case& what : heat.cases) {
            const double call = expected_seconds(what);
            least_seconds += least_calls * call * static_cast<double>(heat.visits);
            weight +=
                std::max(heat.wanted_seconds_each, static_cast<double>(heat.wanted_rounds) * call);
        }
    }
    if (least_seconds > default_seconds) refuse_long_run(least_seconds);

    const double wanted = std::accumulate(weights.begin(), weights.end(), 0.0);
    Pace pace(settings.seconds.value_or(std::clamp(wanted, least_default_seconds, default_seconds)),
              wanted);
    for (std::size_t left = most_visits; left > 0; --left) {
        for (std::size_t i = 0; i < heats.size() && pace.go_on(); ++i) {
            if (heats[i].cases.empty() || heats[i].visits < left) continue;
            pace.begin(name_of(heats[i]), weights[i] / static_cast<double>(heats[i].visits));
            try {
                visit(heats[i], i, pace);
            } catch (const Error&) {
                if (pace.go_on()) throw;  // Otherwise Ctrl-C has killed a command under test.
            }
        }
    }
}

void Session::visit(const Heat& heat, std::size_t number, Pace& pace) {
    std::deque<Problem> problems;  // Work refers to its problem, so these must not move.
    std::vector<Facts> facts;
    std::vector<Runner> runners;
    for (const Case& what : heat.cases) {
        if (!pace.go_on()) return;
        const auto known = std::find_if(problems.begin(), problems.end(),
                                        [&](const Problem& set) { return set.task == what.task; });
        const Problem& problem = known != problems.end()
                                     ? *known
                                     : problems.emplace_back(referee_.set_problem(
                                           what.task, largest_batch(heat, what.task)));
        const Work work =
            what.ours() ? our_work(what, problem) : peers.find(what.impl)->work(problem);
        referee_.check(what, problem, work);
        facts.push_back(work.facts);
        runners.push_back({[run = work.run, inputs = problem.timed_inputs](std::size_t calls) {
                               run(0, inputs, calls);
                           },
                           work.reset, work.facts.clock});
    }

    const double seconds = heat.exact && !settings.seconds ? HUGE_VAL : pace.share();
    const std::size_t rounds = heat.exact ? heat.wanted_rounds : most_rounds;
    const std::vector<Timing> timings = race(
        runners, seconds, rounds / heat.visits, [&] { return pace.go_on(); }, heat.visits);
    if (timings[0].samples.empty()) return;

    // A heat's rows stand together, in the order of its cases.
    std::size_t first = 0;
    while (first < rows.size() && rows[first].heat != number) ++first;
    for (std::size_t i = 0; i < timings.size(); ++i) {
        if (first + i == rows.size()) rows.push_back({heat.cases[i], facts[i], {}, number});
        rows[first + i].add(timings[i]);
    }
}

std::optional<Case> Session::peer_case(const std::string& peer, const Task& task) const {
    const Peer* found = peers.find(peer);
    const std::size_t batch = found != nullptr ? found->batch(task) : 0;
    if (batch == 0) return std::nullopt;
    return Case{task, peer, {}, batch};
}

Row* Session::find(const Case& what) {
    const auto found =
        std::find_if(rows.begin(), rows.end(), [&](const Row& row) { return row.what == what; });
    return found != rows.end() ? &*found : nullptr;
}

}  // namespace rsakit::bench
