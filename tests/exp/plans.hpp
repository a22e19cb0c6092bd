// What the tests of plans share.
#pragma once

#include <string_view>

#include "engine/registry.hpp"
#include "exp/run.hpp"
#include "group/integers.hpp"
#include "support/catch.hpp"

namespace rsakit::test {

inline exp::Plan plan_for(std::string_view choice, const Nat& exponent, GroupTraits traits = {}) {
    const auto strategy = engine::choose_strategy(choice);
    const engine::StrategySpec& spec = strategy.spec();
    return spec.schedule != nullptr ? spec.schedule(exponent.bit_length(), strategy)
                                    : spec.recode(exponent, strategy, traits);
}

/// The exponent that a plan really computes when it is asked for `exponent`.
inline Nat computed_exponent(const exp::Plan& plan, const Nat& exponent) {
    const Integers integers(exponent.bit_length());
    LimbBuffer element(integers.layout().element_limbs);
    element[0] = 1;
    const LimbView view = exponent;
    if (!exp::run(plan, integers, element.data(), element.data(), {&view, 1})) FAIL("no inverse");
    return Nat(LimbView(element));
}

inline std::size_t length(const exp::Plan& plan) {
    const exp::Counts counts = exp::count(plan);
    return counts.squarings + counts.multiplications;
}

inline Nat power_of_two(std::size_t bits) {
    return Nat(1) << bits;
}

}  // namespace rsakit::test
