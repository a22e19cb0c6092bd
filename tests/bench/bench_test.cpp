// What `bench` computes, on made-up samples. Nothing here depends on the speed of the machine.
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "base/cpu.hpp"
#include "bench/ifma_floor.hpp"
#include "bench/lists.hpp"
#include "bench/papers/papers.hpp"
#include "bench/papers/published.hpp"
#include "bench/sweep.hpp"
#include "bench/targets.hpp"
#include "support/catch.hpp"
#include "support/oracle.hpp"
#include "support/seeded.hpp"

namespace rsakit::bench {
namespace {

bool near(double value, double wanted, double tolerance) {
    return std::abs(value - wanted) <= tolerance;
}

bool has(const std::string& text, const std::string& part) {
    return text.find(part) != std::string::npos;
}

/// Skewed, as times are: a median of 100, with a long tail above it.
Samples noisy(test::Seeded& seeded, std::size_t count, double scale = 1) {
    Samples samples(count);
    for (double& sample : samples) {
        const double uniform = static_cast<double>(seeded.between(1, 9999)) / 10000;
        sample = scale * (95 - 5 * std::log2(uniform));
    }
    return samples;
}

/// Gives every case of the papers a made-up time.
std::vector<Section> papers_with(const std::function<double(const Case&)>& time_of) {
    Session session({});
    for (const Heat& heat : paper_heats(session, {})) {
        for (const Case& what : heat.cases)
            session.rows.push_back({what, {}, Samples(6, time_of(what))});
    }
    return paper_sections(session, {});
}

TEST_CASE("quantiles interpolate") {
    CHECK(median({4, 1, 3, 2}) == 2.5);
    CHECK(median({7}) == 7);
    CHECK(quantile({10, 20, 30, 40, 50}, 0.25) == 20);
    CHECK(quantile({10, 20}, 1) == 20);
}

TEST_CASE("a paired ratio cancels what slows a whole round") {
    const Ratio ratio = paired_ratio({2, 20, 4, 200, 6, 8}, {1, 10, 2, 100, 3, 4});
    CHECK(ratio.value == 2);
    CHECK(ratio.clear());
    CHECK_FALSE(paired_ratio({2, 2, 2, 2, 2}, {1, 1, 1, 1, 1}).interval);
}

TEST_CASE("the interval of a median has the ranks of the sign test") {
    for (const auto& [count, rank] :
         {std::pair(6U, 1), {9U, 2}, {20U, 6}, {100U, 40}, {1000U, 469}}) {
        Samples ranks(count);
        std::iota(ranks.begin(), ranks.end(), 1);
        const Interval interval = paired_ratio(ranks, Samples(count, 1)).interval.value();
        CHECK(interval.low == rank);
        CHECK(interval.high == count + 1 - ranks[0] * rank);
    }
}

TEST_CASE("equal rows differ clearly about one time in twenty") {
    test::Seeded seeded(4);
    int paired = 0, of_means = 0;
    for (int i = 0; i < 1000; ++i) {
        const Samples a = noisy(seeded, 60), b = noisy(seeded, 60);
        paired += paired_ratio(a, b).clear() ? 1 : 0;
        of_means += ratio_of_means(a, b).clear() ? 1 : 0;
    }
    CHECK(near(paired, 35, 25));
    CHECK(near(of_means, 50, 25));
}

TEST_CASE("the leakage test finds a small shift under outliers, and no false one") {
    test::Seeded seeded(7);
    Samples fixed = noisy(seeded, 5000), same = noisy(seeded, 5000),
            slower = noisy(seeded, 5000, 1.01);
    for (Samples* samples : {&fixed, &same, &slower}) {
        for (std::size_t i = 0; i < 40; ++i)
            (*samples)[i] *= static_cast<double>(seeded.between(10, 1000));
    }
    CHECK(leakage_t(fixed, same) < 4.5);
    CHECK(leakage_t(fixed, slower) > 10);
    CHECK(leakage_t(Samples(20, 5), Samples(20, 5)) == 0);
}

TEST_CASE("a race interleaves its runners, and keeps whole rounds when stopped") {
    std::string turns;
    const auto runner = [&](char name) {
        return Runner{[&turns, name](std::size_t /*calls*/) { turns += name; }, [] {}};
    };
    const std::vector<Runner> runners = {runner('a'), runner('b'), runner('c')};
    const auto timings = race(runners, HUGE_VAL, 20, [&] { return turns.size() < 31; });
    for (const Timing& of_one : timings) CHECK(of_one.samples.size() == 10);
    std::string firsts;
    for (std::size_t i = 0; i < 30; i += 3) {
        CHECK(std::is_permutation(&turns[i], &turns[i + 3], "abc"));
        firsts += turns[i];
    }
    CHECK(firsts != std::string(10, firsts[0]));
    CHECK(race(runners, 0, 20, [] { return true; })[0].samples.size() == fewest_rounds);
}

TEST_CASE("time off the core counts only by the wall clock") {
    constexpr double nap_ns = 20e6;
    const auto nap = [](std::size_t /*calls*/) { usleep(20'000); };
    const std::vector<Runner> runners = {{nap, [] {}, Clock::cpu}, {nap, [] {}, Clock::wall}};
    const auto timings = race(runners, 0, 20, [] { return true; });
    CHECK(median(timings[0].samples) < nap_ns / 2);
    CHECK(timings[0].core_share < 0.5);
    CHECK(median(timings[1].samples) >= nap_ns);
}

TEST_CASE("a report says when its rows waited for a core") {
    const auto heading = [](double one_thread, double two_threads) {
        Report report;
        report.rows.resize(2);
        report.rows[0].add({{5, 5, 5}, one_thread});
        report.rows[0].add({{5}, 1});
        report.rows[1].facts.clock = Clock::wall;
        report.rows[1].add({{5}, two_threads});
        CHECK(has(as_json(report), R"("busy": true)") == has(as_text(report), "BUSY"));
        return report.heading().back();
    };
    CHECK_FALSE(has(heading(0.75, 0.95), "BUSY"));
    CHECK(has(heading(0.7, 0.95), "BUSY MACHINE: rows on one thread"));
    CHECK(has(heading(1, 0.5), "BUSY MACHINE: rows with several threads"));
}

TEST_CASE("a heat's visits add up to one row for each case") {
    Settings settings;
    settings.seconds = 1e-9;  // So every visit has the fewest rounds.
    Session session(settings);
    const auto product = [](std::size_t bits, const char* mul) {
        return Case{{Op::mul, bits}, our_name, options_for(mul)};
    };
    Heat once{{product(64, "comba")}}, thrice{{product(128, "comba"), product(128, "classical")}};
    thrice.visits = 3;
    session.measure({once, thrice}, 1);

    REQUIRE(session.rows.size() == 3);
    for (std::size_t i = 0; i < 2; ++i) {
        CHECK(session.rows[i].what == thrice.cases[i]);
        CHECK(session.rows[i].heat == 1);
        CHECK(session.rows[i].samples.size() == 3 * fewest_rounds);
    }
    // The other heat waited for the last visit.
    CHECK(session.rows[2].what == once.cases[0]);
    CHECK(session.rows[2].samples.size() == fewest_rounds);
}

TEST_CASE("lists and ranges expand") {
    using Sizes = std::vector<std::size_t>;
    using Words = std::vector<std::string>;
    const auto sizes = [](const char* list) {
        return expand_numbers(list, "--bits", 1, 1 << 20, Stride::doubling);
    };
    CHECK(sizes("512..2048, 2049") == Sizes{512, 1024, 2048, 2049});
    CHECK(sizes("1024..2048+512") == Sizes{1024, 1536, 2048});
    CHECK(sizes("0x10..0x100x4,2^10") == Sizes{16, 64, 256, 1024});
    CHECK(expand_choices("m-ary:m=2..3,9..81x3,all", "--exp", {"x", "y"}) ==
          Words{"m-ary:m=2", "m-ary:m=3", "m-ary:m=9", "m-ary:m=27", "m-ary:m=81", "x", "y"});
    CHECK(expand_choices("vlnw:l=4..5:r=1..2", "--exp", {}) ==
          Words{"vlnw:l=4:r=1", "vlnw:l=4:r=2", "vlnw:l=5:r=1", "vlnw:l=5:r=2"});
    CHECK(expand_choices("big-ones:w=0..2x2", "--mul", {}).size() == 3);
}

TEST_CASE("a seeded key is valid, and follows its seed") {
    for (const std::size_t bits : {512U, 1025U}) {
        const rsa::KeyMaterial key = seeded_key(5, bits);
        const Nat n = Nat::from_bytes(key.n), p = Nat::from_bytes(key.p);
        CHECK(n.bit_length() == bits);
        CHECK(test::oracle::is_prime(p));
        CHECK(test::oracle::is_prime(n / p));
        CHECK(test::oracle::mod_exp(3, Nat::from_bytes(key.d) * 65537, n) == 3);
        CHECK(seeded_key(5, bits).n == key.n);
        CHECK(seeded_key(6, bits).n != key.n);
    }
}

TEST_CASE("the IFMA floor counts the multiply-adds of schoolbook Montgomery") {
    // 20 digits: 1035 squarings of 1220 and 221 products of 1600, for two primes in eight lanes.
    CHECK(private_floor_instructions(2048) == (1035.0 * 1220 + 221 * 1600) * 2 / 8);
    CHECK(private_floor_instructions(4096) == (2060.0 * 4840 + 426 * 6400) * 2 / 8);
    CHECK(public_floor_instructions(2048) == (16.0 * 4840 + 2 * 6400) / 8);
}

TEST_CASE("figures keep three digits") {
    CHECK(format_time(999.7) == "1.00 µs");
    CHECK(format_time(9.996) == "10.0 ns");
    CHECK(format_time(1.5e12) == "1500 s");
    CHECK(format_time(NAN) == "-");
    CHECK(format_ratio({1.004, Interval{0.99, 1.02}}) == "~1.00x");
    CHECK(format_ratio({0.00123, Interval{0.001, 0.002}}) == "0.00123x");
}

TEST_CASE("a sweep's plot marks the best value of a parameter") {
    std::vector<Row> rows;
    for (const auto& [m, ns] : {std::pair("2", 100.0), {"32", 80.0}, {"1024", 120.0}}) {
        const std::string exp = std::string("m-ary:m=") + m;
        rows.push_back(
            {{{Op::modexp, 1024}, our_name, options_for("auto", exp)}, {"portable", exp}, {ns}});
    }
    const std::vector<Plot> plots = sweep_plots({&rows[0], &rows[1], &rows[2]});
    REQUIRE(plots.size() == 2);
    CHECK(plots[0].series.empty());  // One size makes no line.
    CHECK(plots[1].series.at(0).points.at(1).y == 0.8);
    CHECK(has(as_svg(plots[1]), "1024 bits: best at 32<"));
}

TEST_CASE("a row that ties with the baseline is not the baseline") {
    Row baseline;
    baseline.samples = {100, 100};
    Row tie = baseline;
    for (Row* row : {&baseline, &tie}) row->compare_with(baseline);
    REQUIRE((tie.speedup.value().value == 1 && !tie.speedup.value().interval));
    CHECK(baseline.is_baseline);
    CHECK_FALSE(tie.is_baseline);
}

TEST_CASE("published times are in nanoseconds, with their misprints corrected") {
    const papers::PublishedTable table = papers::published_table("exponentiation-thesis:3.5");
    const papers::PublishedTable::Line& line = table.lines.at(23);
    CHECK((line.key.bits == 3072 && line.key.number() == 2187));
    CHECK(near(table.cell(line, "time").value, 1240.67e6, 1));
    CHECK(table.cell(line, "time").misprint == "124.67e-4");
}

TEST_CASE("the page has all 23 published tables, and a plot for each paper") {
    Report report;
    report.sections =
        papers_with([](const Case& what) { return static_cast<double>(what.task.bits); });
    const std::string page = as_html(report);
    std::size_t published = 0;
    REQUIRE(report.sections.size() == 5);
    for (const Section& section : report.sections) {
        CHECK(has(page, "id=\"plot-" + section.id));
        CHECK_FALSE(section.verdicts.empty());
        for (const Table& table : section.tables) {
            CHECK(has(page, "id=\"" + table.id + "\""));
            published += table.title.rfind("Table ", 0) == 0 ? 1U : 0U;
        }
    }
    CHECK(published == 23);
    CHECK_FALSE(has(page, "nan"));
}

TEST_CASE("a verdict follows the timings") {
    const auto big_ones_verdict = [](double classical, double comba) {
        const auto time_of = [&](const Case& what) {
            return what.options.mul == "classical:word=1" ? classical
                   : what.options.mul == "comba"          ? comba
                                                          : 100;
        };
        return papers_with(time_of)[0].verdicts.at(1);
    };
    CHECK(big_ones_verdict(300, 200).outcome == Outcome::holds);
    CHECK(big_ones_verdict(210, 200).outcome == Outcome::fails);
    const Verdict own = big_ones_verdict(300, 0.5);
    CHECK(own.outcome == Outcome::holds_on_own_baseline);
    CHECK(has(own.evidence, "3.00x the speed of classical"));
    CHECK(has(own.evidence, "1/200 the speed of Comba"));

    Session empty({});
    CHECK(paper_sections(empty, {"big-ones"})[0].verdicts.at(1).outcome == Outcome::not_measured);
}

TEST_CASE("a verdict is unclear where its interval straddles what is needed") {
    // Big-ones takes 100, and must be 2.17 times as fast as classical and 1.03 times as Comba.
    const auto verdict = [](const Samples& classical, const Samples& comba) {
        Session session({});
        for (const Heat& heat : paper_heats(session, {"big-ones"})) {
            for (const Case& what : heat.cases) {
                session.rows.push_back({what,
                                        {},
                                        what.options.mul == "classical:word=1" ? classical
                                        : what.options.mul == "comba"          ? comba
                                                                               : Samples(6, 100)});
            }
        }
        return paper_sections(session, {"big-ones"})[0].verdicts.at(1);
    };
    const Samples slow(6, 300), level = {90, 100, 110, 120, 130, 140};
    const Verdict noisy_own = verdict({200, 250, 300, 300, 300, 300}, slow);
    CHECK(noisy_own.outcome == Outcome::unclear);
    CHECK(has(noisy_own.evidence, "2.00x to 3.00x, includes the 2.17x needed"));
    CHECK(verdict({220, 250, 300, 300, 300, 900}, slow).outcome == Outcome::holds);
    CHECK(verdict(slow, level).outcome == Outcome::unclear);
    CHECK(verdict(level, level).outcome == Outcome::fails);
    CHECK(has(verdict({300, 300, 300}, slow).evidence, "Too few rounds"));
}

TEST_CASE("the crossover is the size from which two threads stay ahead") {
    const auto time_of = [](const Case& what) {
        const bool wins = what.task.bits == 2048 || what.task.bits >= 32768;
        return has(what.options.mul, "threads=2") ? (wins ? 60 : 200) : 100;
    };
    const Verdict verdict = papers_with(time_of)[1].verdicts.back();
    CHECK(verdict.outcome == Outcome::fails);
    CHECK(has(verdict.evidence, "from 32768 bits"));
}

TEST_CASE("short targets are spread over the run, and kept apart from long commands") {
    Session session({});
    for (const Heat& heat : target_heats(session)) {
        const Case& first = heat.cases.at(0);
        CAPTURE(first.describe());
        CHECK((heat.visits == 1) == (first.task.op == Op::keygen || first.batch == 10'000));
        if (first.task.op != Op::sign_files) continue;
        for (const Case& what : heat.cases) CHECK(what.batch == first.batch);
    }
}

TEST_CASE("a target is met, missed, or for another CPU") {
    Session session({});
    for (const Heat& heat : target_heats(session)) {
        for (const Case& what : heat.cases) {
            session.rows.push_back({what, {}, Samples(6, what.ours() ? 100 : 85)});
        }
    }
    const std::vector<Table> tables = target_sections(session).at(0).tables;
    const auto result = [&](std::size_t table, std::size_t row) {
        return tables.at(table).rows.at(row).back();
    };
    CHECK(result(0, 0) == (cpu::has_ifma() ? "SHORT" : "needs ifma"));
    CHECK(result(0, 12) == (cpu::has_ifma() ? "needs crypto_mb" : "needs ifma"));
    // The portable kernel is to reach 1.0, 0.9 and 0.8, and has 0.85.
    CHECK(result(3, 1) == "SHORT");
    CHECK(result(3, 2) == "met");

    for (Row& row : session.rows) {
        if (!row.what.ours()) row.samples[0] = 70;
    }
    CHECK(target_sections(session).at(0).tables.at(3).rows.at(2).back() == "unclear here");
}

}  // namespace
}  // namespace rsakit::bench
