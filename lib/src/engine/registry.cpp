#include "engine/registry.hpp"

#include <rsakit/error.hpp>
#include <rsakit/options.hpp>
#include <rsakit/wording.hpp>

namespace rsakit::engine {
namespace {

template <class SpecType>
Chosen<SpecType> choose(const std::vector<SpecType>& specs, const char* kind,
                        std::string_view text) {
    const std::string_view name = text.substr(0, text.find(':'));
    for (const SpecType& spec : specs) {
        if (spec.name == name) return Chosen<SpecType>(spec, text.substr(name.size()));
    }
    if (name == "auto") throw Error(ErrorCode::usage, "auto takes no parameters");
    std::vector<std::string> names = {"auto"};
    for (const SpecType& spec : specs) names.emplace_back(spec.name);
    throw Error(ErrorCode::usage, std::string("unknown ") + kind + " " + quote(name) +
                                      suggestion(name, names) + "; choose " +
                                      list_alternatives(names));
}

}  // namespace

Chosen<MultiplierSpec> choose_multiplier(std::string_view text) {
    return choose(multipliers(), "multiplier", text);
}

Chosen<ReductionSpec> choose_reduction(std::string_view text) {
    return choose(reductions(), "reduction", text);
}

Chosen<StrategySpec> choose_strategy(std::string_view text) {
    Chosen<StrategySpec> strategy = choose(strategies(), "exponentiation strategy", text);
    if (strategy.spec().check != nullptr) strategy.spec().check(strategy);
    return strategy;
}

bool available(const MultiplierSpec& spec) noexcept {
    return spec.kernel == nullptr || spec.kernel() != nullptr;
}

bool constant_time(const Chosen<MultiplierSpec>& multiplier) {
    const auto test = multiplier.spec().constant_time;
    return test == nullptr || test(multiplier);
}

}  // namespace rsakit::engine

namespace rsakit {

std::vector<AlgorithmInfo> algorithms() {
    std::vector<AlgorithmInfo> list;
    const auto add = [&](const char* kind, const engine::Spec& spec, bool constant_time,
                         bool available = true) {
        list.push_back(
            {kind, std::string(spec.name), std::string(spec.summary), constant_time, available});
    };
    add("mul", {"auto", "The fastest constant-time kernel on this CPU", ""}, true);
    for (const auto& spec : engine::multipliers()) {
        add("mul", spec, engine::constant_time(engine::Chosen(spec)), engine::available(spec));
    }
    add("reduce", {"auto", "Montgomery for an odd modulus, Barrett for an even one", ""}, true);
    for (const auto& spec : engine::reductions()) add("reduce", spec, true);
    add("exp", {"auto", "fixed-window for a secret exponent, the best plan for a public one", ""},
        true);
    for (const auto& spec : engine::strategies()) add("exp", spec, spec.schedule != nullptr);
    return list;
}

}  // namespace rsakit
