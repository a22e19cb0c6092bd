#include "engine/engine.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include <rsakit/cpu_class.hpp>
#include <rsakit/error.hpp>
#include <rsakit/wording.hpp>

#include "exp/best_public.hpp"
#include "mod/small_field.hpp"

namespace rsakit::engine {
namespace {

template <class Choose>
auto unless_auto(const std::string& text, Choose choose) -> std::optional<decltype(choose(text))> {
    if (text == "auto") return std::nullopt;
    return choose(text);
}

/// The tuned kernels have Montgomery's reduction built in, and no other.
bool suits_tuned_kernel(const std::optional<Chosen<ReductionSpec>>& reduction) {
    return !reduction || reduction->name() == "montgomery";
}

Chosen<MultiplierSpec> fastest_multiplier(const std::optional<Chosen<ReductionSpec>>& reduction) {
    return choose_multiplier(suits_tuned_kernel(reduction) ? cpu_class().kernel : "classical");
}

template <class Predicate>
std::string multipliers_that(Predicate holds) {
    std::vector<std::string> names = {"auto"};
    for (const MultiplierSpec& spec : multipliers()) {
        if (holds(spec)) names.emplace_back(spec.name);
    }
    return list_alternatives(names);
}

std::string multipliers_for_any_reduction() {
    return multipliers_that([](const MultiplierSpec& spec) { return spec.kernel == nullptr; });
}

Exponents single_exponent(const Nat& value, exp::Plan plan, std::string strategy) {
    std::vector<SecretNat> values;
    values.emplace_back(value);
    std::vector<exp::Plan> plans;
    plans.push_back(std::move(plan));
    return {std::move(values), std::move(plans), std::move(strategy)};
}

Exponents plan_automatically(const Nat& exponent, GroupTraits traits) {
    return single_exponent(exponent, exp::best_public_plan(exponent, traits), "sliding-window");
}

}  // namespace

Engine::Engine(const Options& options)
    : allow_variable_time_(options.allow_variable_time),
      multiplier_named_(options.mul != "auto"),
      reduction_(unless_auto(options.reduce, choose_reduction)),
      multiplier_(multiplier_named_ ? choose_multiplier(options.mul)
                                    : fastest_multiplier(reduction_)),
      strategy_(unless_auto(options.exp, choose_strategy)) {
    const MultiplierSpec& spec = multiplier_.spec();
    if (spec.kernel != nullptr && !suits_tuned_kernel(reduction_)) {
        throw Error(ErrorCode::usage,
                    multiplier_.text() + " pairs only with the montgomery reduction; " +
                        reduction_->text() + " pairs with " + multipliers_for_any_reduction());
    }
    if (!available(spec)) {
        throw Error(ErrorCode::usage, "this CPU cannot run the " + multiplier_.text() +
                                          " kernel; choose " + multipliers_that(available));
    }
    if (strategy_ && strategy_->threads() > 1 && multiplier_.threads() > 1) {
        throw Error(ErrorCode::usage, multiplier_.text() + " and " + strategy_->text() +
                                          " both use threads; give threads to only one of them");
    }
    plain_ = kernel() != nullptr ? kernel()->make_multiplier() : spec.make(multiplier_);
}

const mod::Kernel* Engine::kernel() const noexcept {
    return multiplier_.spec().kernel != nullptr ? multiplier_.spec().kernel() : nullptr;
}

bool Engine::strategy_is_schedule() const noexcept {
    return !strategy_ || strategy_->spec().schedule != nullptr;
}

// Every reduction is constant time over a multiplier that is.
bool Engine::constant_time() const {
    return engine::constant_time(multiplier_) && strategy_is_schedule();
}

void Engine::require_fit_for_secrets() const {
    if (strategy_ && strategy_->spec().public_exponent_only) {
        throw Error(
            ErrorCode::usage,
            strategy_->text() +
                " multiplies once for every unit of the exponent, so it would never finish "
                "with a private key; use it to verify or encrypt, or choose another strategy");
    }
    if (allow_variable_time_ || constant_time()) return;
    throw Error(ErrorCode::usage,
                (strategy_is_schedule() ? multiplier_.text() : strategy_->text()) +
                    " is not constant time; set Options::allow_variable_time to use it on secrets");
}

const ReductionSpec& Engine::reduction_for(const Modulus& modulus) const {
    if (!reduction_) {
        if (modulus.is_odd()) return choose_reduction("montgomery").spec();
        if (multiplier_named_ && kernel() != nullptr) {
            throw Error(ErrorCode::usage, multiplier_.text() +
                                              " needs an odd modulus; for an even one choose " +
                                              multipliers_for_any_reduction());
        }
        return choose_reduction("barrett").spec();
    }
    if (reduction_->spec().needs_odd_modulus && !modulus.is_odd()) {
        throw Error(ErrorCode::usage, reduction_->text() +
                                          " needs an odd modulus; for an even one choose auto, "
                                          "barrett or division");
    }
    return reduction_->spec();
}

// The vector kernels are built for RSA's sizes, so a curve gets one only by name.
bool Engine::uses_small_field(const Modulus& prime) const noexcept {
    return kernel() != nullptr && (!multiplier_named_ || multiplier_.name() == "portable") &&
           prime.is_odd() && prime.size() <= mod::max_small_field_limbs;
}

std::unique_ptr<mod::Field> Engine::field(const Modulus& prime) const {
    if (uses_small_field(prime)) return mod::make_small_field(prime);
    return reduction_for(prime).make(prime, plain_);
}

std::string Engine::field_multiplier(const Modulus& prime) const {
    return uses_small_field(prime) ? "portable" : multiplier_.text();
}

std::size_t Engine::batch_lanes() const noexcept {
    return kernel() != nullptr && strategy_is_schedule() ? kernel()->batch_lanes : 1;
}

std::size_t Engine::batch_size(std::size_t period) const noexcept {
    const std::size_t lanes =
        period == 1 && kernel() != nullptr ? kernel()->batch_lanes : batch_lanes();
    return lanes / std::gcd(lanes, period);
}

// A ring of a batch takes as long, however full it is, as batch_threshold values one by one.
std::size_t Engine::worth_batching(std::size_t operations, std::size_t period) const noexcept {
    if (kernel() == nullptr || kernel()->batch_lanes == 1) return 0;
    const std::size_t threshold = kernel()->batch_threshold;
    if (operations * period < threshold) return 0;
    if (const std::size_t full = batch_size(period); operations >= full) return full;
    const auto cost = [&](std::size_t batched) {
        return divide_up(batched * period, kernel()->batch_lanes) * threshold +
               (operations - batched) * period;
    };
    std::size_t best = 0;
    for (std::size_t batched = 1; batched <= operations; ++batched) {
        if (cost(batched) <= cost(best)) best = batched;
    }
    return best;
}

Moduli Engine::prepare(Span<const Modulus> moduli, Packing packing) const {
    const std::size_t count = moduli.size();
    const bool tuned =
        kernel() != nullptr && std::all_of(moduli.begin(), moduli.end(), [](const Modulus& m) {
            return m.is_odd() && m.bits() <= mod::max_tuned_bits;
        });

    // Lanes share a plan, and a recoder makes a different one for each modulus's exponent.
    const bool shared = tuned && (count == 1 || strategy_is_schedule());
    const bool batch = shared && packing == Packing::batch;
    const std::size_t all_lanes = batch ? count * batch_size(count) : count;

    std::vector<std::unique_ptr<mod::Ring>> rings;
    for (std::size_t first = 0, lanes = 1; first < all_lanes; first += lanes) {
        if (batch) {
            lanes = kernel()->batch_lanes;
        } else if (shared) {
            const auto left = moduli.subspan(first, count - first);
            lanes = kernel()->lanes_for(left.size(), mod::longest_bits(left));
        }
        std::vector<Modulus> packed;
        packed.reserve(lanes);
        for (std::size_t i = 0; i < lanes; ++i) packed.push_back(moduli[(first + i) % count]);
        if (tuned) {
            rings.push_back(kernel()->make_ring(packed));
        } else {
            rings.push_back(reduction_for(packed[0]).make(packed[0], plain_));
        }
    }
    return {std::move(rings), all_lanes, multiplier_.text(),
            std::string(reduction_for(moduli[0]).name)};
}

Exponents Engine::plan_secret(Span<const LimbView> exponents, std::size_t bits, GroupTraits traits,
                              Planning planning) const {
    require_fit_for_secrets();
    Chosen<StrategySpec> strategy = strategy_ ? *strategy_ : choose_strategy("fixed-window");
    if (planning == Planning::quick) {
        for (const Parameter& parameter : strategy.spec().parameters) {
            if (parameter.name == "effort") strategy.set("effort", std::to_string(parameter.min));
        }
    }

    std::vector<SecretNat> values(exponents.begin(), exponents.end());
    std::vector<exp::Plan> plans;
    if (strategy_is_schedule()) {
        plans.push_back(strategy.spec().schedule(bits, strategy));
    } else {
        // The caller allowed variable time, or require_fit_for_secrets would have thrown.
        for (const SecretNat& value : values) {
            plans.push_back(strategy.spec().recode(value.declassify(), strategy, traits));
        }
    }
    return {std::move(values), std::move(plans), strategy.text()};
}

Exponents Engine::plan_public(const Nat& exponent, GroupTraits traits) const {
    if (!strategy_) return plan_automatically(exponent, traits);
    const StrategySpec& spec = strategy_->spec();
    return single_exponent(exponent,
                           spec.schedule != nullptr
                               ? spec.schedule(exponent.bit_length(), *strategy_)
                               : spec.recode(exponent, *strategy_, traits),
                           strategy_->text());
}

Exponents Engine::plan_auxiliary(const Nat& exponent) {
    return plan_automatically(exponent, {});
}

}  // namespace rsakit::engine
