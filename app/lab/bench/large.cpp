// libcrypto would take minutes to referee these, so answers are checked by short arithmetic, and
// against GMP's where it runs.
#include "bench/large.hpp"

#include <algorithm>
#include <cmath>
#include <deque>

#include "bench/lists.hpp"
#include "bench/timing/seeded_stream.hpp"
#include "check/fleet.hpp"
#include "check/numbers.hpp"
#include "check/trees.hpp"

namespace rsakit::bench {
namespace {

constexpr std::size_t key_bits = 2048;
constexpr std::size_t max_decimal_bits = std::size_t{1} << 28;
constexpr double large_seconds = 15;

class Decimal {
public:
    explicit Decimal(const Problem& problem) : value_(problem.base) {}

    void call(std::size_t /*input*/) { digits_ = value_.to_string(); }
    Answers answers() const { return {copy_of(digits_)}; }

private:
    const Nat& value_;
    std::string digits_;
};

class BatchGcd {
public:
    explicit BatchGcd(const Problem& problem) : moduli_(problem.left) {}

    void call(std::size_t /*input*/) {
        divisors_ = check::batch_gcd(moduli_, check::one_by_one, check::gcd);
    }
    Answers answers() const {
        Answers all;
        for (const Nat& divisor : divisors_) all.push_back(divisor.to_bytes());
        return all;
    }

private:
    const std::vector<Nat>& moduli_;
    std::vector<Nat> divisors_;
};

/// The moduli are odd numbers, not products of two primes: those would take hours to make, and
/// cost the trees the same. Most have small factors in common, which gives answers worth checking.
Problem problem_for(const Case& what, std::uint64_t seed) {
    Problem problem;
    problem.task = what.task;
    SeededStream stream(seed, op_name(what.task.op));
    if (what.task.op == Op::decimal) {
        problem.base = stream.number(what.task.bits);
    } else {
        problem.left.resize(what.batch);
        for (Nat& modulus : problem.left) modulus = stream.odd_number(what.task.bits);
    }
    return problem;
}

/// The digits modulo a prime, or the last modulus's divisor by its definition.
bool looks_right(const Problem& problem, const Answers& answers) {
    if (problem.task.op == Op::decimal) {
        constexpr Limb prime = 1'000'000'007;
        Limb rest = 0;
        for (const Limb digit : answers[0]) rest = (10 * rest + digit - '0') % prime;
        return rest == check::residue(problem.base, prime);
    }
    const Nat& last = problem.left.back();
    Nat others = 1;
    for (std::size_t i = 0; i + 1 < problem.left.size(); ++i) {
        others = others * problem.left[i] % last;
    }
    return answers.back() == check::gcd(others, last).to_bytes();
}

/// On a Zen 3, to within a factor of two. GMP is no more than twice as slow.
double weight_of(const Case& what) {
    const double bits = static_cast<double>(what.task.bits * what.batch);
    return bits * std::pow(std::log2(bits), 2) * (what.task.op == Op::decimal ? 4e-11 : 2e-10);
}

/// Races the cases, each of ours followed by GMP's if it has one, and adds their rows.
void measure(Session& session, const std::vector<Case>& cases, std::size_t heat, Pace& pace) {
    std::deque<Problem> problems;  // Work refers to its problem, so these must not move.
    std::vector<Work> works;
    std::vector<Runner> runners;
    for (const Case& what : cases) {
        if (what.ours()) problems.push_back(problem_for(what, session.settings.seed));
        const Problem& problem = problems.back();
        works.push_back(!what.ours()                  ? session.peers.find(what.impl)->work(problem)
                        : what.task.op == Op::decimal ? make_work<Decimal>(problem)
                                                      : make_work<BatchGcd>(problem));
        runners.push_back({[run = works.back().run](std::size_t calls) { run(0, 1, calls); }});
    }
    const std::vector<Timing> timings =
        race(runners, pace.share(), most_rounds, [&] { return pace.go_on(); });
    if (timings[0].samples.empty()) return;

    auto problem = problems.begin();
    for (std::size_t i = 0; i < cases.size(); ++i) {
        const Answers answers = works[i].answers();
        if (cases[i].ours() ? !looks_right(*problem++, answers)
                            : answers != works[i - 1].answers()) {
            throw Error(ErrorCode::self_check, cases[i].describe() + " disagrees with its check");
        }
        session.rows.push_back({cases[i], {}, {}, heat});
        session.rows.back().add(timings[i]);
        if (!cases[i].ours()) session.rows.rbegin()[1].compare_with(session.rows.back());
    }
}

Table table_of(const Session& session) {
    Table table{"large",
                "Long numbers, on one core",
                {Column::words("op"),
                 {"bits"},
                 {"keys"},
                 {"rsakit"},
                 {"GMP"},
                 {"of GMP's time"},
                 {"of the first row's"}}};
    const auto whole_time = [](const Row& row) {
        return row.typical_ns() * static_cast<double>(row.what.batch);
    };
    const Row* first = nullptr;
    for (std::size_t i = 0; i < session.rows.size(); ++i) {
        const Row& row = session.rows[i];
        if (!row.what.ours()) continue;
        const Task& task = row.what.task;
        if (first == nullptr || first->heat != row.heat) first = &row;
        table.rows.push_back(
            {op_name(task.op), std::to_string(task.bits),
             task.op == Op::decimal ? "" : std::to_string(row.what.batch),
             format_time(whole_time(row)),
             row.speedup ? format_time(whole_time(session.rows[i + 1])) : "",
             row.speedup ? format_figure(1 / row.speedup->value) + "x" : "",
             first == &row ? "" : format_figure(whole_time(row) / whole_time(*first)) + "x"});
    }
    table.drop_empty_columns();
    return table;
}

}  // namespace

std::vector<Section> run_large(Session& session, const app::Arguments& arguments) {
    std::vector<Case> heats[2];
    const auto add = [&](std::vector<Case>& heat, const Task& task, std::size_t batch, bool raced) {
        heat.push_back({task, our_name, {}, batch});
        if (raced && session.peer_case("gmp", task)) heat.push_back({task, "gmp", {}, batch});
    };
    for (const std::size_t bits : expand_numbers(arguments.text("bits", "2^21"), "--bits", 64,
                                                 max_decimal_bits, Stride::doubling)) {
        add(heats[0], {Op::decimal, bits}, 1, true);
    }
    for (const std::size_t keys : expand_numbers(arguments.text("keys", "10000"), "--keys", 2,
                                                 check::max_keys, Stride::doubling)) {
        add(heats[1], {Op::batch_gcd, key_bits}, keys, heats[1].empty());
    }

    double weights[2] = {};
    for (std::size_t heat = 0; heat < 2; ++heat) {
        for (const Case& what : heats[heat]) weights[heat] += weight_of(what);
    }
    session.refuse_long_run((fewest_rounds + 1) * (weights[0] + weights[1]));
    Pace pace(session.settings.seconds.value_or(large_seconds), weights[0] + weights[1]);
    for (std::size_t heat = 0; heat < 2; ++heat) {
        pace.begin(op_name(heats[heat][0].task.op), weights[heat]);
        measure(session, heats[heat], heat, pace);
    }
    return {{"large", "Long numbers", "", {table_of(session)}}};
}

}  // namespace rsakit::bench
