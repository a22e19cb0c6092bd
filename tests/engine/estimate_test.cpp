// The estimates that guard against long jobs.
#include <sys/time.h>

#include <algorithm>
#include <csignal>
#include <ctime>

#include <rsakit/wording.hpp>

#include "base/system.hpp"
#include "engine/estimate.hpp"

#include "support/catch.hpp"
#include "support/seeded.hpp"

namespace rsakit::test {
namespace {

constexpr double minute = 60;

engine::Engine engine_with(const std::string& mul, const std::string& exp = "auto",
                           const std::string& reduce = "auto") {
    return engine::Engine(Options{mul, reduce, exp, true});
}

// The margins are a factor of ten and more, so that the speed of the machine does not matter.
TEST_CASE("estimates tell everyday jobs from ruinous ones") {
    const engine::Engine tuned;
    REQUIRE(engine::private_seconds(tuned, 16384, false) < minute);
    REQUIRE(engine::keygen_seconds(tuned, 8192) < minute);
    REQUIRE(engine::public_seconds(engine_with("auto", "naive"), 2048, 65537) < minute);
    REQUIRE(engine::public_seconds(engine_with("auto", "naive"), 2048, 65537) >
            1000 * engine::public_seconds(tuned, 2048, 65537));

    for (const char* slow : {"classical:word=1", "karatsuba:word=1:cutoff=1", "big-ones",
                             "comba:word=32:loop=cubic"}) {
        CAPTURE(slow);
        const engine::Engine engine = engine_with(slow);
        REQUIRE(engine::public_seconds(engine, 1024, 3) < minute);
        REQUIRE(engine::keygen_seconds(engine, 16384) > 100 * minute);
        REQUIRE(engine::product_seconds(engine, 1 << 20, 1 << 20) >
                1000 * engine::product_seconds(engine, 1024, 1024));
    }
}

TEST_CASE("a stall of the machine does not make a short job look long") {
    const engine::Engine engine = engine_with("karatsuba");
    // As a virtual machine's host does: it takes a millisecond, which counts as our own time.
    const auto earlier = std::signal(SIGPROF, [](int /*signal*/) {
        for (const std::clock_t start = std::clock();
             std::clock() - start < CLOCKS_PER_SEC / 1000;) {
        }
    });
    const itimerval often = {{0, 4000}, {0, 4000}}, never = {};
    setitimer(ITIMER_PROF, &often, nullptr);
    std::vector<double> estimates(300);
    for (double& seconds : estimates) seconds = engine::product_seconds(engine, 4096, 4096);
    setitimer(ITIMER_PROF, &never, nullptr);
    std::signal(SIGPROF, earlier);
    const auto [least, most] = std::minmax_element(estimates.begin(), estimates.end());
    REQUIRE(*most < 100 * *least);
}

TEST_CASE("durations are described in a fitting unit") {
    REQUIRE(describe_seconds(0.01) == "1 second");
    REQUIRE(describe_seconds(90.2) == "90 seconds");
    REQUIRE(describe_seconds(725) == "12 minutes");
    REQUIRE(describe_seconds(3 * 86400) == "3 days");
    REQUIRE(describe_seconds(31557600e12) == "1.0e+12 years");
}

TEST_CASE("an estimate follows the steps of the plan") {
    const Nat exponent = Seeded(1).number(2048);
    std::vector<std::string> choices = {"auto",
                                        "m-ary:m=2",
                                        "m-ary:m=7",
                                        "m-ary:m=4095",
                                        "modified-m-ary:m=4096",
                                        "reduced-m-ary:m=4096",
                                        "fixed-window:w=1",
                                        "fixed-window:w=10",
                                        "clnw:l=12",
                                        "vlnw:l=12:r=12:table=full",
                                        "naf:w=12",
                                        "addition-chain:effort=0"};
    for (const engine::StrategySpec& spec : engine::strategies()) {
        if (!spec.public_exponent_only && spec.name != "addition-chain")
            choices.emplace_back(spec.name);
    }
    for (const std::string& choice : choices) {
        CAPTURE(choice);
        const engine::Engine engine = engine_with("portable", choice);
        const exp::Counts counts = exp::count(engine.plan_public(exponent).plan());
        const double steps = engine::public_seconds(engine, 2048, exponent) /
                             engine::modular_product_seconds(engine, 2048);
        const double ratio = steps / static_cast<double>(counts.squarings + counts.multiplications);
        CHECK(ratio > 0.75);
        CHECK(ratio < 1.1);
    }
}

TEST_CASE("every spec carries a cost that grows with the work") {
    for (const engine::MultiplierSpec& spec : engine::multipliers()) {
        CAPTURE(spec.name);
        const engine::Chosen choice(spec);
        CHECK(spec.cost.work(choice, 1, 1) > 0);
        CHECK(spec.cost.work(choice, 1 << 14, 1 << 14) > 8 * spec.cost.work(choice, 1024, 1024));
        CHECK(spec.cost.work(choice, 1024, 1 << 14) > 4 * spec.cost.work(choice, 1024, 1024));
    }
    for (const engine::ReductionSpec& spec : engine::reductions()) {
        CAPTURE(spec.name);
        CHECK(spec.cost(64, 4e-6) > 2 * spec.cost(32, 1e-6));
    }
}

TEST_CASE("the search for a chain is part of the cost") {
    const Nat exponent = Seeded(1).number(2048);
    const auto seconds = [&](const char* exp) {
        return engine::planning_seconds(engine_with("auto", exp), exponent);
    };
    CHECK(seconds("auto") == 0);
    CHECK(seconds("addition-chain") < 1);
    CHECK(seconds("addition-chain:effort=10") > 20 * seconds("addition-chain"));
}

TEST_CASE("threads that outnumber the cores make each product dear") {
    SKIP_UNLESS(core_count() < 16, "too many cores");
    CHECK(engine::product_seconds(engine_with("delayed-carry:threads=16"), 1024, 1024) > 60e-6);
}

TEST_CASE("long division is reckoned at over twice Montgomery's reduction") {
    // At this length Karatsuba's product, which is timed, is nothing beside its reduction.
    const auto seconds = [](const char* reduce) {
        return engine::modular_product_seconds(engine_with("karatsuba", "auto", reduce),
                                               1ULL << 36);
    };
    CHECK(seconds("division") > 2 * seconds("montgomery"));
}

TEST_CASE("naming the ifma kernel does not make the largest key a long job") {
    SKIP_UNLESS(engine::available(engine::choose_multiplier("ifma").spec()),
                "this CPU has no IFMA");
    CHECK(engine::keygen_seconds(engine_with("ifma"), 16384) < minute);
}

}  // namespace
}  // namespace rsakit::test
