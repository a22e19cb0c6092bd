#include "exp/strategies.hpp"

#include <algorithm>
#include <cstdlib>
#include <string>
#include <vector>

#include "engine/engine.hpp"
#include "exp/best_public.hpp"
#include "plans.hpp"
#include "support/oracle.hpp"
#include "support/seeded.hpp"

namespace rsakit::test {
namespace {

using exp::Plan;

constexpr GroupTraits curve{/*cheap_inverse=*/true};

/// Every word, or the ends of the range and a few numbers between.
std::vector<std::string> sample_values(const engine::Parameter& parameter) {
    if (parameter.name == "effort") return {"0", "1"};
    if (!parameter.words.empty()) return parameter.words;
    std::vector<std::string> values;
    for (const unsigned value : {0U, 1U, 2U, 3U, 5U, 7U, 27U, 64U, 343U}) {
        if (value >= parameter.min && value < parameter.max)
            values.push_back(std::to_string(value));
    }
    values.push_back(std::to_string(parameter.max));
    return values;
}

/// Every spec of the registry with every valid combination of sample values.
std::vector<std::string> all_choices() {
    std::vector<std::string> all;
    for (const engine::StrategySpec& spec : engine::strategies()) {
        std::vector<std::string> choices = {std::string(spec.name)};
        for (const engine::Parameter& parameter : spec.parameters) {
            std::vector<std::string> longer;
            for (const std::string& value : sample_values(parameter)) {
                for (std::string choice : choices) {
                    longer.push_back(
                        choice.append(":").append(parameter.name).append("=").append(value));
                }
            }
            choices = longer;
        }
        for (const std::string& choice : choices) {
            if (choice.find("from=left:threads=2") == std::string::npos) all.push_back(choice);
        }
    }
    return all;
}

Nat value_of(const exp::Recoding& recoding) {
    Nat value;
    for (const exp::Digit digit : recoding.digits) {
        for (unsigned i = 0; i < digit.places; ++i) value = value * recoding.radix;
        const auto size = static_cast<Limb>(std::abs(digit.value));
        value = digit.value < 0 ? value - size : value + size;
    }
    return value;
}

Nat mod_exp(const std::string& choice, const Nat& base, const Nat& exponent, const Nat& modulus) {
    Options options;
    options.exp = choice;
    const engine::Engine engine(options);
    const Modulus prepared(modulus);
    const engine::Moduli moduli = engine.prepare({&prepared, 1});
    const LimbView value = base;
    engine::Residues residues = moduli.load({&value, 1});
    residues.raise(engine.plan_public(exponent));
    return residues.store(1)[0].declassify();
}

bool same_steps(const Plan& a, const Plan& b) {
    const auto same = [](const exp::Step& x, const exp::Step& y) {
        return x.op == y.op && x.out == y.out && x.a == y.a && x.b == y.b && x.count == y.count;
    };
    return std::equal(a.steps.begin(), a.steps.end(), b.steps.begin(), b.steps.end(), same);
}

}  // namespace

TEST_CASE("every strategy computes its exponent, and its digits spell it") {
    Seeded seeded(1);
    for (const std::string& choice : all_choices()) {
        const auto strategy = engine::choose_strategy(choice);
        const engine::StrategySpec& spec = strategy.spec();
        const std::size_t most_bits = spec.public_exponent_only ? 16 : 300;
        std::vector<Nat> exponents = {0, 1, 2, 3};
        for (const std::size_t k : {2U, 5U, 12U, 13U, 63U, 64U, 65U, 128U}) {
            if (k >= most_bits) break;
            exponents.insert(exponents.end(), {power_of_two(k), power_of_two(k) - 1});
        }
        for (int i = 0; i < 6; ++i) {
            exponents.push_back(seeded.number(seeded.between(2, most_bits)));
            exponents.push_back(seeded.runs(seeded.between(2, most_bits)));
        }
        for (const Nat& exponent : exponents) {
            for (const GroupTraits traits : {GroupTraits{}, curve}) {
                CAPTURE(choice, exponent, traits.cheap_inverse);
                REQUIRE(computed_exponent(plan_for(choice, exponent, traits), exponent) ==
                        exponent);
                if (spec.digits == nullptr) continue;
                REQUIRE(value_of(spec.digits(exponent, strategy, traits)) == exponent);
            }
        }
    }
}

TEST_CASE("every strategy agrees with OpenSSL, also for a base with no inverse") {
    Seeded seeded(2);
    const Nat factor = seeded.odd_modulus(100);
    const Nat modulus = factor * seeded.odd_modulus(156);
    std::vector<std::string> choices = {"binary-r2l:threads=2", "mof:threads=2", "mof:from=left",
                                        "wmof:threads=2", "naf:from=right"};
    for (const auto& spec : engine::strategies()) choices.emplace_back(spec.name);
    for (const std::string& choice : choices) {
        const Nat exponent = seeded.number(choice == "naive" ? 10 : 80);
        for (const Nat& base : {Nat(0), Nat(1), Nat(2), factor, modulus - 1, seeded.number(255)}) {
            CAPTURE(choice, base, exponent);
            REQUIRE(mod_exp(choice, base, exponent, modulus) ==
                    oracle::mod_exp(base, exponent, modulus));
        }
    }
}

TEST_CASE("one schedule serves every exponent of its length or less") {
    for (const std::string& choice : all_choices()) {
        const auto strategy = engine::choose_strategy(choice);
        if (strategy.spec().schedule == nullptr) continue;
        for (std::size_t bits = 0; bits <= 8; ++bits) {
            const Plan plan = strategy.spec().schedule(bits, strategy);
            for (Limb exponent = 0; exponent < Limb{1} << bits; ++exponent) {
                CAPTURE(choice, bits);
                REQUIRE(computed_exponent(plan, exponent) == exponent);
            }
        }
    }
}

/// Limbs under addition. When it may overlap a squaring and a selection, it selects first.
class Hasty final : public Group {
public:
    Hasty() : Group({1, 0, 1}) {}

    void identity(Limb* out) const noexcept override { *out = 0; }
    void multiply(Limb* out, const Limb* a, const Limb* b, Limb* /*scratch*/) const override {
        *out = *a + *b;
    }
    void square(Limb* out, const Limb* a, std::size_t times, Limb* /*scratch*/) const override {
        *out = *a << times;
    }
    bool invert(Limb* /*out*/, const Limb* /*a*/, Limb* /*scratch*/) const override {
        return false;
    }
    void square_and_select(Limb* out, const Limb* a, std::size_t times, Limb* scratch,
                           const Lookup& lookup) const override {
        select(lookup);
        square(out, a, times, scratch);
    }
};

TEST_CASE("a select sees the squaring before it, whichever registers they share") {
    using exp::Op;
    // Registers 0 and 1 are the table. The exponent's low bit selects register 1.
    const auto computed = [](const exp::Step& square, exp::Register selected) {
        exp::Plan plan;
        plan.steps = {{Op::square, 0, 1, 0, 0, 1},
                      {Op::copy, 0, 2, 0},
                      square,
                      {Op::select, 0, selected, 0, 0, 1},
                      {Op::multiply, 0, 4, square.out, selected}};
        plan.registers = 5;
        plan.result = 4;
        const Limb one = 1;
        const LimbView exponent(&one, 1);
        Limb result = 0;
        REQUIRE(exp::run(plan, Hasty(), &result, &one, {&exponent, 1}));
        return result;
    };
    CHECK(computed({Op::square, 0, 2, 2, 0, 3}, 3) == 8 + 2);
    CHECK(computed({Op::square, 0, 1, 1, 0, 3}, 3) == 16 + 16);
    CHECK(computed({Op::square, 0, 3, 2, 0, 3}, 2) == 8 + 2);
    CHECK(computed({Op::square, 0, 3, 2, 0, 3}, 3) == 2 + 2);
}

TEST_CASE("fixed-window wastes nothing") {
    // 1024 bits are a top window of 4 and 204 of 5; the table has 15 even and 15 odd entries.
    const Plan plan = exp::fixed_window(1024);
    REQUIRE(exp::count(plan).squarings == 204 * 5 + 15);
    REQUIRE(exp::count(plan).multiplications == 204 + 15);
    REQUIRE(plan.steps.size() == 2 + 30 + 1 + 204 * 3);
    REQUIRE(exp::fixed_window(768).table_size == 14);
}

TEST_CASE("each parameter changes the plan") {
    const Nat exponent = Seeded(3).number(200);
    const std::vector<std::vector<std::string>> families = {
        {"fixed-window", "fixed-window:w=3"},
        {"m-ary", "m-ary:m=27", "modified-m-ary", "modified-m-ary:m=8", "reduced-m-ary:m=256"},
        {"clnw", "clnw:l=8", "clnw:l=8:table=full"},
        {"vlnw", "vlnw:l=8", "vlnw:l=8:table=full", "vlnw:r=3", "vlnw:from=right"},
        {"mof", "mof:from=left", "mof:w=3", "wmof", "wmof:from=right", "naf", "naf:w=4",
         "naf:from=right"},
        {"addition-chain:effort=0", "addition-chain:effort=2"}};
    for (const auto& family : families) {
        for (std::size_t i = 0; i < family.size(); ++i) {
            for (std::size_t j = 0; j < i; ++j) {
                CAPTURE(family[i], family[j]);
                REQUIRE(!same_steps(plan_for(family[i], exponent), plan_for(family[j], exponent)));
            }
        }
    }
    for (const std::string name : {"binary-r2l", "mof", "wmof", "naf"}) {
        REQUIRE(!plan_for(name, exponent).two_threads);
        REQUIRE(plan_for(name + ":threads=2", exponent).two_threads);
    }
}

TEST_CASE("long plans need few registers and join their squarings") {
    const Nat exponent = Seeded(4).number(8192);
    for (const char* choice : {"binary-l2r", "binary-r2l:threads=2", "m-ary:m=27", "clnw", "vlnw",
                               "mof", "mof:from=left", "naf", "wmof"}) {
        for (const GroupTraits traits : {GroupTraits{}, curve}) {
            CAPTURE(choice);
            const Plan plan = plan_for(choice, exponent, traits);
            REQUIRE(plan.registers <= plan.table_size + 3);
            REQUIRE(computed_exponent(plan, exponent) == exponent);
        }
    }
    REQUIRE(plan_for("binary-l2r", power_of_two(1000) + 1).steps.size() == 2);
}

TEST_CASE("signed digits invert once modulo n, and at each negative digit on a curve") {
    const Nat exponent = Seeded(5).number(256);
    for (const std::string name : {"mof", "wmof", "naf"}) {
        const auto strategy = engine::choose_strategy(name);
        std::size_t negative = 0;
        for (const exp::Digit digit : strategy.spec().digits(exponent, strategy, {}).digits) {
            if (digit.value < 0) ++negative;
        }
        for (const char* from : {":from=left", ":from=right"}) {
            REQUIRE(exp::count(plan_for(name + from, exponent)).inversions == 1);
            REQUIRE(exp::count(plan_for(name + from, exponent, curve)).inversions == negative);
        }
    }
}

TEST_CASE("NAF and windowed MOF have small odd digits and equally few") {
    Seeded seeded(6);
    for (int i = 0; i < 300; ++i) {
        const Nat exponent = seeded.awkward(seeded.between(1, 200));
        const auto w = static_cast<unsigned>(seeded.between(2, 12));
        const exp::Recoding naf = exp::naf_digits(exponent, w);
        const exp::Recoding wmof = exp::wmof_digits(exponent, w);
        CAPTURE(exponent, w);
        REQUIRE(naf.weight() == wmof.weight());  // Both are known to be minimal.
        for (const exp::Recoding* recoding : {&naf, &wmof}) {
            REQUIRE(std::all_of(recoding->digits.begin(), recoding->digits.end(), [&](auto digit) {
                return digit.value == 0 ||
                       (digit.value % 2 != 0 && std::abs(digit.value) < 1 << (w - 1));
            }));
        }
    }
}

TEST_CASE("the plan for a public exponent is near the best window") {
    const exp::Counts usual = exp::count(exp::best_public_plan(65537, {}));
    REQUIRE(usual.squarings == 16);
    REQUIRE(usual.multiplications == 1);

    Seeded seeded(7);
    for (const std::size_t bits : {8U, 17U, 33U, 64U, 160U, 256U, 521U, 2048U, 4096U}) {
        const Nat exponent = seeded.number(bits);
        const Plan modular = exp::best_public_plan(exponent, {});
        REQUIRE(exp::count(modular).inversions == 0);
        for (unsigned l = 1; l <= 9; ++l) {
            CAPTURE(bits, l);
            const Plan window = exp::vlnw(exponent, l, l, exp::From::left, exp::Table::odd);
            const Plan naf = plan_for("naf:w=" + std::to_string(l + 1), exponent, curve);
            REQUIRE(length(modular) <= length(window) + bits / 50);
            REQUIRE(length(exp::best_public_plan(exponent, curve)) <= length(naf) + bits / 50);
        }
    }
}

TEST_CASE("impossible choices are refused with the way out") {
    const auto refused = [](const char* choice, const Nat& exponent, const char* phrase) {
        require_error(ErrorCode::usage, phrase, [&] { plan_for(choice, exponent); });
    };
    REQUIRE(length(plan_for("naive", power_of_two(20))) == (1U << 20) - 1);
    refused("naive", power_of_two(20) + 1, "would take 1 second at");
    refused("naive", power_of_two(2047), "would take over 10^600 years");
    refused("m-ary:m=1", 5, "2 to 4096");
    refused("m-ary:m=4097", 5, "2 to 4096");
    refused("modified-m-ary:m=3", 5, "2, 4, 8");
    require_error(ErrorCode::usage, "from=right:threads=2",
                  [] { engine::choose_strategy("mof:from=left:threads=2"); });
}

}  // namespace rsakit::test
