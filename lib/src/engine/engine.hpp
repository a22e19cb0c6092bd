#pragma once

#include <memory>
#include <optional>

#include <rsakit/options.hpp>

#include "engine/exponents.hpp"
#include "engine/registry.hpp"
#include "engine/residues.hpp"

namespace rsakit::engine {

/// The longest modulus or exponent.
inline constexpr std::size_t max_bits = 65536;

/// Whether to prepare for the latency of one operation, or to fill every lane.
enum class Packing { single, batch };

/// Whether a plan will run many times, or so few that a search for a short one cannot pay.
enum class Planning { thorough, quick };

/// Options, resolved once against the registry and the CPU. Immutable and cheap to copy.
class Engine {
public:
    /// Throws a usage error for an unknown name, an impossible pair, or a kernel that the CPU
    /// lacks.
    explicit Engine(const Options& options = {});

    /// Whether the multiplier, the reduction and the strategy all keep secrets.
    bool constant_time() const;
    /// Throws a usage error unless secrets may go through this engine.
    void require_fit_for_secrets() const;

    const Chosen<MultiplierSpec>& multiplier_choice() const noexcept { return multiplier_; }
    /// Empty for `auto`.
    const std::optional<Chosen<StrategySpec>>& strategy_choice() const noexcept {
        return strategy_;
    }

    /// Throws a usage error if the choice cannot take this modulus.
    const ReductionSpec& reduction_for(const Modulus& modulus) const;

    /// For plain products.
    const mod::SharedMultiplier& multiplier() const noexcept { return plain_; }
    /// For a curve's coordinates.
    std::unique_ptr<mod::Field> field(const Modulus& prime) const;
    /// What really runs in that field; never "auto".
    std::string field_multiplier(const Modulus& prime) const;
    /// Moduli may differ in length; the lanes of a ring are padded to its longest.
    Moduli prepare(Span<const Modulus> moduli, Packing packing = Packing::single) const;

    /// How many different moduli and exponents run at once in a batch.
    std::size_t batch_lanes() const noexcept;
    /// The fewest operations, of `period` values each, that leave no lane of a batch idle.
    std::size_t batch_size(std::size_t period) const noexcept;
    /// How many of these operations to run as the next batch: at most batch_size(), and none if
    /// they are faster one by one.
    std::size_t worth_batching(std::size_t operations, std::size_t period) const noexcept;

    /// Plans secret exponents below 2^bits. A variable-time strategy declassifies them.
    Exponents plan_secret(Span<const LimbView> exponents, std::size_t bits, GroupTraits traits = {},
                          Planning planning = Planning::thorough) const;
    /// Plans a public exponent with the chosen strategy.
    Exponents plan_public(const Nat& exponent, GroupTraits traits = {}) const;
    /// Plans a public exponent as `auto` does, for work that is not the operation asked for, such
    /// as blinding and the result check. Its time does not depend on the base.
    static Exponents plan_auxiliary(const Nat& exponent);

private:
    const mod::Kernel* kernel() const noexcept;
    bool uses_small_field(const Modulus& prime) const noexcept;
    bool strategy_is_schedule() const noexcept;

    bool allow_variable_time_;
    bool multiplier_named_;
    std::optional<Chosen<ReductionSpec>> reduction_;
    Chosen<MultiplierSpec> multiplier_;
    std::optional<Chosen<StrategySpec>> strategy_;
    mod::SharedMultiplier plain_;
};

}  // namespace rsakit::engine
