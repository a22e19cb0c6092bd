// Every multiplier of the registry, in every form, against libcrypto.
#include <string>
#include <utility>
#include <vector>

#include "engine/engine.hpp"
#include "products.hpp"
#include "support/catch.hpp"
#include "support/oracle.hpp"
#include "support/seeded.hpp"
#include "support/shared_data.hpp"

namespace rsakit::test {
namespace {

/// All of a parameter's words, or the lowest numbers of its range with the default and the highest.
std::vector<std::string> samples(const engine::Parameter& parameter) {
    if (!parameter.words.empty()) return parameter.words;
    std::vector<std::string> values;
    const unsigned dense_end = parameter.name == "w" ? parameter.max : parameter.min + 2;
    for (unsigned value = parameter.min; value <= parameter.max; ++value) {
        const std::string text = std::to_string(value);
        if (value <= dense_end || value == parameter.max || text == parameter.default_value) {
            values.push_back(text);
        }
    }
    return values;
}

/// Each spec that this CPU can run, with every combination of its parameters' samples.
std::vector<std::string> all_forms() {
    std::vector<std::string> all;
    for (const engine::MultiplierSpec& spec : engine::multipliers()) {
        if (!engine::available(spec)) continue;
        std::vector<std::string> forms = {std::string(spec.name)};
        for (const engine::Parameter& parameter : spec.parameters) {
            const std::string key = ":" + std::string(parameter.name) + "=";
            for (const std::string& form : std::exchange(forms, {})) {
                for (const std::string& value : samples(parameter)) {
                    forms.push_back(std::string(form).append(key).append(value));
                }
            }
        }
        all.insert(all.end(), forms.begin(), forms.end());
    }
    return all;
}

void check_against_oracle(const mul::Multiplier& multiplier, const Nat& a, const Nat& b,
                          std::size_t padding = 0) {
    CAPTURE(a, b, padding);
    REQUIRE(product(multiplier, a, b, padding) == oracle::multiply(a, b));
    REQUIRE(square(multiplier, a, padding) == oracle::multiply(a, a));
}

Nat all_ones(std::size_t limbs) {
    return (Nat(1) << (limbs * limb_bits)) - 1;
}

Nat magnitude(const std::string& hex) {
    return Nat::parse(hex.substr(hex[0] == '-' ? 1 : 0), 16).value();
}

}  // namespace

TEST_CASE("every form of every multiplier agrees with libcrypto on short operands") {
    Seeded seeded(1);
    for (const std::string& form : all_forms()) {
        CAPTURE(form);
        const auto multiplier = multiplier_for(form);
        for (std::size_t a = 1; a <= 5; ++a) {
            for (std::size_t b = 1; b <= 5; ++b) {
                check_against_oracle(*multiplier, seeded.awkward(64 * a - seeded.between(0, 63)),
                                     seeded.awkward(64 * b));
            }
            check_against_oracle(*multiplier, all_ones(a), all_ones(a));
            check_against_oracle(*multiplier, all_ones(a), all_ones(6 - a));
        }
        check_against_oracle(*multiplier, 0, 0);
        check_against_oracle(*multiplier, 0, all_ones(2));
        check_against_oracle(*multiplier, seeded.number(70), 1, 2);
    }
}

TEST_CASE("every form of every multiplier agrees with libcrypto on long, unequal operands") {
    Seeded seeded(2);
    for (const std::string& form : all_forms()) {
        CAPTURE(form);
        const auto multiplier = multiplier_for(form);
        const bool bitwise = form.find("word=1") != std::string::npos || form.find("big-ones") == 0;
        // Consecutive Fibonacci numbers make Karatsuba cut its operands the most times.
        const std::vector<std::pair<std::size_t, std::size_t>> short_shapes = {
            {13, 8}, {1, 17}, {11, 11}};
        const std::vector<std::pair<std::size_t, std::size_t>> long_shapes = {
            {89, 55}, {1, 70}, {33, 33}, {67, 67}, {34, 103}, {seeded.between(1, 99), 37}};
        for (const auto& [a, b] : bitwise ? short_shapes : long_shapes) {
            check_against_oracle(*multiplier, seeded.number(64 * a), seeded.runs(64 * b));
            check_against_oracle(*multiplier, all_ones(a), all_ones(b));
        }
    }
}

TEST_CASE("every multiplier is right past the sizes of RSA") {
    Seeded seeded(3);
    for (const engine::MultiplierSpec& spec : engine::multipliers()) {
        if (!engine::available(spec) || spec.name == "big-ones") continue;
        CAPTURE(spec.name);
        const auto multiplier = multiplier_for(std::string(spec.name));
        check_against_oracle(*multiplier, all_ones(2049), all_ones(2049));
        check_against_oracle(*multiplier, seeded.number(100003), seeded.runs(33333));
    }
}

TEST_CASE("every multiplier passes BoringSSL's product tests") {
    SKIP_WITHOUT_SHARED_DATA();
    const std::vector<Record> records = read_records("vectors/bignum/product_tests.txt");
    REQUIRE(records.size() == 204);
    for (const engine::MultiplierSpec& spec : engine::multipliers()) {
        if (!engine::available(spec)) continue;
        const auto multiplier = multiplier_for(std::string(spec.name));
        for (const Record& record : records) {
            const Nat a = magnitude(record.at("A"));
            CAPTURE(spec.name, a);
            if (record.count("Square") != 0) {
                REQUIRE(square(*multiplier, a) == magnitude(record.at("Square")));
            } else {
                REQUIRE(product(*multiplier, a, magnitude(record.at("B"))) ==
                        magnitude(record.at("Product")));
            }
        }
    }
}

TEST_CASE("only big-ones is declared variable time") {
    for (const std::string& form : all_forms()) {
        CAPTURE(form);
        REQUIRE(engine::constant_time(engine::choose_multiplier(form)) ==
                (form.find("big-ones") != 0));
    }
}

}  // namespace rsakit::test
