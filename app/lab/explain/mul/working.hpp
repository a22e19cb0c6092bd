// All that `explain mul` says about one method, recorded while the library's own multiplier runs.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/registry.hpp"
#include "mul/watcher.hpp"
#include "num/nat.hpp"

namespace rsakit::app::explain {

/// Longer operands get only the counts. Big-ones says little for each bit, so it may have more.
inline constexpr std::size_t max_shown_digits = 16;
inline constexpr std::size_t max_shown_big_ones_bits = 64;

struct Event {
    mul::Step step;
    std::vector<Nat> values;  ///< As mul::Step lists them.

    /// A value that is no longer than a word.
    Limb word(std::size_t index) const { return values[index].low(); }
};

struct Tally {
    std::uint64_t all = 0;
    std::uint64_t nonzero = 0;
};

struct Method;

struct Working {
    /// `text` is what --mul takes. Throws a usage error if it cannot be watched.
    Working(const std::string& text, Nat first, Nat second, unsigned asked_radix);

    double estimated_seconds() const;
    /// Fills in the members from `product` on.
    void run();

    std::string name;
    const Method* method;
    engine::Chosen<engine::MultiplierSpec> choice;
    unsigned radix;
    Nat a, b;
    std::vector<std::uint32_t> a_digits, b_digits;

    Nat product;
    Tally products, carries;
    /// Every step but the products and carries, which the others hold. Empty if it is too long.
    std::vector<Event> events;
};

struct Method {
    std::string_view name;
    std::unique_ptr<mul::Multiplier> (*make)(const engine::Choice&);
    std::string (*lay_out)(const Working&);
    bool works_on_bits = false;
};

/// The papers' methods.
const std::vector<Method>& methods();

/// Least significant first. Zero has one.
std::vector<std::uint32_t> digits_of(Nat number, unsigned radix);
/// Up to radix 16 with letters. Above it each digit is a decimal number, with a colon between.
std::string in_radix(const Nat& number, unsigned radix);

std::string lay_out_classical(const Working& working);
std::string lay_out_karatsuba(const Working& working);
std::string lay_out_big_ones(const Working& working);
std::string lay_out_comba(const Working& working);
std::string lay_out_delayed_carry(const Working& working);

/// There is at least one, and all are of the same operands.
std::string as_text(const std::vector<Working>& workings);
std::string as_json(const std::vector<Working>& workings);

}  // namespace rsakit::app::explain
