// The tables of algorithms. Help, `list`, `bench` and the tests all walk these specs.
#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "engine/choice.hpp"
#include "engine/cost.hpp"
#include "exp/plan.hpp"
#include "exp/recoding.hpp"
#include "group/group.hpp"
#include "mod/kernel.hpp"
#include "mod/reductions.hpp"
#include "num/nat.hpp"

namespace rsakit::engine {

struct MultiplierSpec : Spec {
    MultiplierCost cost;
    /// One of the two is set: a paper's multiplier, or a tuned kernel.
    std::unique_ptr<mul::Multiplier> (*make)(const Choice&) = nullptr;
    const mod::Kernel* (*kernel)() noexcept = nullptr;
    /// Null for a spec that is always constant time.
    bool (*constant_time)(const Choice&) = nullptr;
};

struct ReductionSpec : Spec {
    ReductionCost cost;
    std::unique_ptr<mod::Field> (*make)(const Modulus&, mod::SharedMultiplier) = nullptr;
    bool needs_odd_modulus = false;
};

struct StrategySpec : Spec {
    StrategyCost cost;
    /// One of the two is set. A schedule is given only a length, so it cannot leak the exponent.
    exp::Plan (*schedule)(std::size_t bits, const Choice&) = nullptr;
    exp::Plan (*recode)(const Nat& exponent, const Choice&, GroupTraits) = nullptr;
    bool public_exponent_only = false;
    /// The digits or windows that the plan follows. Null if it follows none.
    exp::Recoding (*digits)(const Nat& exponent, const Choice&, GroupTraits) = nullptr;
    /// Throws a usage error for parameters that cannot go together. May be null.
    void (*check)(const Choice&) = nullptr;
};

/// No table has a spec for `auto`. Tuned kernels come last, slowest first.
const std::vector<MultiplierSpec>& multipliers();
const std::vector<ReductionSpec>& reductions();
const std::vector<StrategySpec>& strategies();

/// Parse `name[:key=value...]`. They throw a usage error that suggests a name or gives the range.
Chosen<MultiplierSpec> choose_multiplier(std::string_view text);
Chosen<ReductionSpec> choose_reduction(std::string_view text);
Chosen<StrategySpec> choose_strategy(std::string_view text);

bool available(const MultiplierSpec& spec) noexcept;
bool constant_time(const Chosen<MultiplierSpec>& multiplier);

}  // namespace rsakit::engine
