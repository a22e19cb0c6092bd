// All that `explain` says about one strategy, apart from how it is printed.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/registry.hpp"
#include "explain/trace.hpp"

namespace rsakit::app::explain {

/// Longer exponents and their chains are not spelled out: a chain's text grows quadratically.
inline constexpr std::size_t max_spelled_bits = 64;

struct Question {
    Nat exponent;
    std::optional<Numbers> numbers;
    GroupTraits traits;
    bool details = false;  ///< Digits and chains, besides the counts.
    bool trace = false;
    bool sweep = false;  ///< A parameter that was given is printed even at its default.
};

/// One line of the thesis's tables for a left-to-right method. The powers are indices into a trace.
struct DigitStep {
    std::size_t place;  ///< The digit's lowest.
    exp::Digit digit;
    std::size_t raised;
    std::optional<std::size_t> multiplied;
};

struct Account {
    /// `choice` is what --exp takes.
    Account(std::string choice, const Question& question);

    /// Squarings and multiplications together.
    std::size_t steps() const noexcept { return counts.squarings + counts.multiplications; }
    bool constant_time() const noexcept { return strategy.spec().schedule != nullptr; }
    /// A bound on the bytes that printing its trace takes.
    std::size_t trace_bytes(const Question& question) const noexcept;

    /// Runs the plan, and fills in what the question asks for among the members from `result` on.
    void run(const Question& question);

    std::string name;
    engine::Exponents planned;
    engine::Chosen<engine::StrategySpec> strategy;  ///< What `name` stands for.
    exp::Counts counts;
    /// The percentage of binary's steps that it saves. Empty if binary takes none.
    std::optional<double> saving;

    std::optional<Nat> result;
    std::optional<exp::Recoding> digits;
    /// The distinct exponents reached, in ascending order. Only for a short, unsigned plan.
    std::vector<Nat> chain;
    std::optional<Trace> trace;
    /// Empty unless the traced plan goes through every leading part of its digits.
    std::vector<DigitStep> digit_steps;
};

/// A digit as the thesis writes it: a window in bits, with its leading zeros, and others in
/// decimal.
std::string digit_text(exp::Digit digit);

/// "m-ary:m=4: 13S + 7M".
std::string cost_text(const Question& question, const Account& account);
/// That, and then its digits, chain and trace, as far as the question asks for them.
std::string working_text(const Question& question, const Account& account);
std::string as_json(const Question& question, const Account& account);

std::string as_text(const Question& question, const std::vector<Account>& accounts);
std::string as_json(const Question& question, const std::vector<Account>& accounts);

}  // namespace rsakit::app::explain
