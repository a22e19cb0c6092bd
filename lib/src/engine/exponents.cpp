#include "engine/exponents.hpp"

#include <array>
#include <utility>

#include <rsakit/error.hpp>

#include "engine/registry.hpp"
#include "exp/run.hpp"

namespace rsakit::engine {

Exponents::Exponents(std::vector<SecretNat> values, std::vector<exp::Plan> plans,
                     std::string strategy)
    : values_(std::move(values)), plans_(std::move(plans)), strategy_(std::move(strategy)) {
    assert(plans_.size() == 1 || plans_.size() == values_.size());
}

void Exponents::raise(const Group& group, Limb* element, std::size_t first) const {
    const std::size_t lanes = group.layout().lanes;
    assert(lanes == 1 || plans_.size() == 1);
    std::array<LimbView, max_lanes> exponents;
    for (std::size_t lane = 0; lane < lanes; ++lane) {
        exponents[lane] = values_[(first + lane) % values_.size()];
    }
    if (exp::run(plan(first), group, element, element, {exponents.data(), lanes})) return;

    // Only a recoded plan inverts, so this exponent was declassified when it was planned.
    const Nat exponent = values_[first % values_.size()].declassify();
    const auto binary = choose_strategy("binary-l2r");
    if (!exp::run(binary.spec().recode(exponent, binary, {}), group, element, element, {})) {
        throw Error(ErrorCode::self_check, "an unsigned plan asked for an inverse");
    }
}

}  // namespace rsakit::engine
