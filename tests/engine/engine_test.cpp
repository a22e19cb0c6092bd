#include "engine/engine.hpp"

#include <rsakit/modexp.hpp>
#include <rsakit/wording.hpp>

#include "support/catch.hpp"
#include "support/oracle.hpp"
#include "support/seeded.hpp"
#include "support/shared_data.hpp"

namespace rsakit::test {
namespace {

using engine::Engine;
using engine::Packing;

Options options(const std::string& mul, const std::string& reduce, const std::string& exp) {
    return {mul, reduce, exp, true};
}

std::vector<std::string> tuned_kernels_here() {
    std::vector<std::string> names;
    for (const auto& spec : engine::multipliers()) {
        if (spec.kernel != nullptr && engine::available(spec)) names.emplace_back(spec.name);
    }
    return names;
}

/// A signed hexadecimal field, with a negative value moved up by a multiple of the modulus.
Nat field(const Record& record, const char* name) {
    const std::string& text = record.at(name);
    if (text[0] != '-') return Nat::parse(text, 16).value();
    const Nat m = Nat::parse(record.at("M"), 16).value();
    return m - oracle::remainder(Nat::parse(text.substr(1), 16).value(), m);
}

/// Raises `count` values modulo a repeating list of `period` moduli, each with its own exponent.
void check_list(const Engine& engine, std::size_t period, Packing packing, Seeded& random) {
    std::vector<Modulus> moduli;
    std::vector<Nat> exponents;
    for (std::size_t i = 0; i < period; ++i) {
        moduli.emplace_back(random.odd_modulus(random.between(200, 600)));
        exponents.push_back(random.awkward(random.between(0, 90)));
    }
    const engine::Moduli prepared = engine.prepare(moduli, packing);
    REQUIRE(prepared.lanes() % period == 0);

    std::vector<Nat> bases(random.between(1, prepared.lanes()));
    for (Nat& base : bases) base = random.awkward(random.between(0, 1300));
    engine::Residues powers = prepared.load(std::vector<LimbView>(bases.begin(), bases.end()));
    const engine::Residues original = powers.clone();
    powers.raise(engine.plan_secret(std::vector<LimbView>(exponents.begin(), exponents.end()), 90));
    powers.square();
    powers.multiply(original);

    const std::vector<SecretNat> results = powers.store(bases.size());
    for (std::size_t i = 0; i < bases.size(); ++i) {
        REQUIRE(results[i].declassify() ==
                oracle::mod_exp(bases[i], exponents[i % period] * 2 + 1, Nat(moduli[i % period])));
    }
}

void require_refused(const Options& chosen, const std::string& phrase) {
    require_error(ErrorCode::usage, phrase, [&] { Engine{chosen}; });
}

}  // namespace

TEST_CASE("lists of any period and length are packed into lanes") {
    Seeded random(1);
    for (const std::string& kernel : tuned_kernels_here()) {
        for (const char* strategy : {"auto", "binary-l2r"}) {
            for (std::size_t period = 1; period <= 9; ++period) {
                CAPTURE(kernel, strategy, period);
                const Engine engine(options(kernel, "auto", strategy));
                check_list(engine, period, Packing::single, random);
                check_list(engine, period, Packing::batch, random);
            }
        }
    }
}

TEST_CASE("each multiplier works with each reduction, or names the pairs that do") {
    Seeded random(2);
    const Nat m = random.odd_modulus(331);
    const Nat base = random.number(400);
    for (const auto& multiplier : engine::multipliers()) {
        for (const auto& reduction : engine::reductions()) {
            const Options pair =
                options(std::string(multiplier.name), std::string(reduction.name), "auto");
            CAPTURE(pair.mul, pair.reduce);
            if (multiplier.kernel != nullptr && reduction.name != "montgomery") {
                require_refused(pair, "pairs only with the montgomery reduction");
            } else if (!engine::available(multiplier)) {
                require_refused(pair, "this CPU cannot run");
            } else {
                const Modulus modulus(m);
                const engine::Moduli prepared = Engine(pair).prepare({&modulus, 1});
                REQUIRE(prepared.multiplier() == pair.mul);
                REQUIRE(prepared.reduction() == pair.reduce);
                REQUIRE(Nat::from_bytes(mod_exp(base.to_bytes(), "exp", m.to_bytes(), pair)) ==
                        oracle::mod_exp(base, Nat::from_bytes("exp"), m));
            }
        }
    }
}

TEST_CASE("mod_exp guards its inputs") {
    const Bytes seven = {0, 7};
    const Bytes eight = {8};
    REQUIRE(mod_exp(Bytes{3}, Bytes{5}, seven) == SecretBytes{0, 5});
    REQUIRE(mod_exp({}, {}, seven) == SecretBytes{0, 1});
    REQUIRE(mod_exp(Bytes{3}, Bytes{5}, eight, options("auto", "auto", "auto")) == SecretBytes{3});

    const auto refused = [](const char* phrase, const Bytes& modulus, const Options& chosen) {
        require_error(ErrorCode::usage, phrase, [&] { mod_exp("b", "e", modulus, chosen); });
    };
    refused("modulus is zero", {0}, {});
    refused("at most 65536 bits", Bytes(8193, 1), {});
    refused("allow_variable_time", eight, {});
    refused("binary-l2r is not constant time", seven, {"auto", "auto", "binary-l2r"});
    refused("portable needs an odd modulus", eight, options("portable", "auto", "auto"));
    refused("montgomery needs an odd modulus", eight, options("auto", "montgomery", "auto"));
}

TEST_CASE("a modulus too long for the tuned rings uses the kernel's plain product") {
    Seeded random(3);
    const Nat m = random.odd_modulus(mod::max_tuned_bits + 1);
    const Nat base = random.below(m);
    for (const std::string& kernel : tuned_kernels_here()) {
        const SecretBytes power = mod_exp(base.to_bytes(), Bytes{77}, m.to_bytes(), {kernel});
        REQUIRE(Nat::from_bytes(power) == oracle::mod_exp(base, 77, m));
    }
}

TEST_CASE("choices parse, print back, and explain what is wrong") {
    const engine::Spec spec = {
        "demo", "", "", {{"m", "", "4", 2, 4096}, {"from", "", "left", 0, 0, {"left", "right"}}}};
    const engine::Choice choice(spec, ":from=right:m=027");
    REQUIRE(choice.number("m") == 27);
    REQUIRE(choice.text() == "demo:m=27:from=right");
    REQUIRE(engine::Choice(spec, ":m=4").text() == "demo");

    const auto refused = [&](const char* settings, const char* phrase) {
        require_error(ErrorCode::usage, phrase, [&] { engine::Choice(spec, settings); });
    };
    for (const char* bad :
         {":m=1", ":m=4097", ":m=-2", ":m=", ":m=4x", ":m=99999999999999999999"}) {
        refused(bad, "m must be 2 to 4096");
    }
    refused(":from=up", "left or right");
    refused(":form=left", "did you mean 'from'");
    refused(":27", "as in demo:m=4");
    refused(":", "not key=value");
    refused(":m=2:m=3", "twice");

    REQUIRE(suggestion("sha265", {"sha224", "sha256"}) == " (did you mean 'sha256'?)");
    require_refused(options("portabel", "auto", "auto"), "did you mean 'portable'");
    require_refused(options("auto", "barret", "auto"), "did you mean 'barrett'");
    require_refused(options("auto", "auto", "auto:w=4"), "auto takes no parameters");
    require_refused(options("auto", "division:w=4", "auto"), "division takes no parameters");
}

TEST_CASE("published modular powers and products") {
    SKIP_WITHOUT_SHARED_DATA();
    const auto powers = read_records("vectors/bignum/mod_exp_tests.txt");
    const auto products = read_records("vectors/bignum/mod_mul_tests.txt");
    REQUIRE(powers.size() == 82);
    REQUIRE(products.size() == 324);
    for (const std::string& kernel : tuned_kernels_here()) {
        const auto suited = [&](const Nat& m) {
            return options(m.is_odd() ? kernel : "auto", "auto", "auto");
        };
        for (const Record& r : powers) {
            const Nat m = field(r, "M");
            REQUIRE(Nat::from_bytes(mod_exp(field(r, "A").to_bytes(), field(r, "E").to_bytes(),
                                            m.to_bytes(), suited(m))) == field(r, "ModExp"));
        }
        for (const Record& r : products) {
            const Modulus m(field(r, "M"));
            const engine::Moduli prepared = Engine(suited(Nat(m))).prepare({&m, 1});
            const auto load = [&](const Nat& value) {
                return prepared.load(std::vector<LimbView>{value});
            };
            engine::Residues product = load(field(r, "A"));
            product.multiply(load(field(r, "B")));
            REQUIRE(product.store(1)[0].declassify() == field(r, "ModMul"));
        }
    }
}

}  // namespace rsakit::test
