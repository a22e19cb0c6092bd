#pragma once

#include <algorithm>
#include <atomic>
#include <utility>
#include <vector>

#include "base/once/lazy.hpp"
#include "engine/engine.hpp"

namespace rsakit::rsa {

/// Holds a T for each way of packing values into lanes, built on first use.
template <class T>
class PerPacking {
public:
    template <class Make>
    const T& get(engine::Packing packing, Make make) const {
        return cell(packing).get(make);
    }
    /// Null until it is built.
    const T* find(engine::Packing packing) const noexcept { return cell(packing).find(); }

private:
    const Lazy<T>& cell(engine::Packing packing) const noexcept {
        return packing == engine::Packing::batch ? batch_ : single_;
    }

    Lazy<T> single_;
    Lazy<T> batch_;
};

/// Cuts a list of operations into rounds, each of which fits one engine::Residues.
/// An operation takes one lane per modulus: one for each prime with the CRT, otherwise one.
class Lanes {
public:
    struct Round {
        engine::Packing packing;
        const engine::Moduli& moduli;
        std::size_t first;  ///< Index of its first operation.
        std::size_t count;
        bool kept;  ///< Whether `moduli` outlives the round.
    };

    Lanes(engine::Engine engine, std::vector<Modulus> moduli)
        : engine_(std::move(engine)), moduli_(std::move(moduli)) {}

    const engine::Engine& engine() const noexcept { return engine_; }
    const std::vector<Modulus>& moduli() const noexcept { return moduli_; }

    const engine::Moduli& prepared(engine::Packing packing) const {
        return prepared_.get(packing, [&] { return engine_.prepare(moduli_, packing); });
    }

    /// Calls `run(Round)` on batches while they pay, and then on single operations. A kernel's
    /// tables are many times the size of a key, and a server meets most keys only once. So a first
    /// operation that comes alone gets tables that are dropped after it, and the second keeps them.
    template <class Run>
    void for_each_round(std::size_t operations, Run run) const {
        constexpr auto single = engine::Packing::single;
        if (operations == 1 && prepared_.find(single) == nullptr && !used_.exchange(true))
            return run(Round{single, engine_.prepare(moduli_, single), 0, 1, false});
        for (std::size_t first = 0; first < operations;) {
            const std::size_t batched = engine_.worth_batching(operations - first, moduli_.size());
            const auto packing = batched > 0 ? engine::Packing::batch : single;
            const std::size_t count = std::max<std::size_t>(batched, 1);
            run(Round{packing, prepared(packing), first, count, true});
            first += count;
        }
    }

private:
    engine::Engine engine_;
    std::vector<Modulus> moduli_;
    PerPacking<engine::Moduli> prepared_;
    mutable std::atomic<bool> used_{false};
};

/// Views of numbers, as Moduli::load takes them.
template <class Number>
std::vector<LimbView> views_of(const std::vector<Number>& numbers) {
    return {numbers.begin(), numbers.end()};
}

}  // namespace rsakit::rsa
