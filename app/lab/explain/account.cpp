#include "explain/account.hpp"

#include <cstdlib>
#include <map>
#include <utility>

#include "engine/engine.hpp"
#include "exp/strategies.hpp"
#include "frame/arithmetic.hpp"

namespace rsakit::app::explain {
namespace {

/// Only `naive` and large tables take more steps than this on an exponent that is spelled out.
constexpr std::size_t max_chain_steps = 256;

engine::Exponents plan(const std::string& choice, const Question& question) {
    Options options;
    options.exp = choice;
    return engine::Engine(options).plan_public(question.exponent, question.traits);
}

Nat power(const engine::Exponents& planned, const Numbers& numbers) {
    const Modulus modulus(numbers.modulus);
    const engine::Moduli moduli = engine::Engine().prepare({&modulus, 1});
    const LimbView base = numbers.base;
    engine::Residues residues = moduli.load({&base, 1});
    residues.raise(planned);
    report_arithmetic(moduli.multiplier(), moduli.reduction(), planned.strategy());
    return residues.store(1)[0].declassify();  // It comes from numbers on the command line.
}

/// Where each positive exponent is first reached.
std::map<Nat, std::size_t> exponents_reached(const Trace& trace) {
    std::map<Nat, std::size_t> reached;
    for (std::size_t i = 1; i < trace.powers.size(); ++i) {
        const Power& power = trace.powers[i];
        if (!power.negative && !power.exponent.is_zero()) reached.emplace(power.exponent, i);
    }
    return reached;
}

std::vector<DigitStep> follow_digits(const exp::Recoding& recoding, const Trace& trace) {
    const auto reached = exponents_reached(trace);
    std::vector<DigitStep> steps;
    std::size_t place = recoding.places();
    Nat leading;
    for (const exp::Digit digit : recoding.digits) {
        place -= digit.places;
        const Nat raised = recoding.radix == 2 ? leading << digit.places : leading * recoding.radix;
        const auto size = static_cast<Limb>(std::abs(digit.value));
        leading = digit.value < 0 ? raised - size : raised + size;
        if (raised.is_zero()) continue;
        if (reached.count(raised) == 0 || reached.count(leading) == 0) return {};
        steps.push_back({place, digit, reached.at(raised), std::nullopt});
        if (size != 0) steps.back().multiplied = reached.at(leading);
    }
    return steps;
}

}  // namespace

Account::Account(std::string choice, const Question& question)
    : name(std::move(choice)),
      planned(plan(name, question)),
      strategy(engine::choose_strategy(planned.strategy())),
      counts(exp::count(planned.plan())) {
    const exp::Counts binary = exp::count(exp::binary_l2r(question.exponent));
    if (const std::size_t usual = binary.squarings + binary.multiplications; usual > 0) {
        saving = 100 * (1 - static_cast<double>(steps()) / static_cast<double>(usual));
    }
}

std::size_t Account::trace_bytes(const Question& question) const noexcept {
    constexpr std::size_t other_bytes = 100;
    const std::size_t modulus_bits = question.numbers ? question.numbers->modulus.bit_length() : 0;
    // Three exponents and two values for each step, at under a third of a digit for each bit.
    const std::size_t line = question.exponent.bit_length() + modulus_bits * 2 / 3 + other_bytes;
    return (steps() + counts.inversions) * line;
}

void Account::run(const Question& question) {
    const Nat& exponent = question.exponent;
    if (question.numbers) result = power(planned, *question.numbers);
    if (!question.details) return;

    if (const auto recode = strategy.spec().digits) {
        digits = recode(exponent, strategy, question.traits);
    }
    if (!exponent.is_zero() && exponent.bit_length() <= max_spelled_bits &&
        steps() <= max_chain_steps && counts.inversions == 0) {
        for (const auto& reached : exponents_reached(explain::trace(planned, exponent, {}))) {
            chain.push_back(reached.first);
        }
    }
    if (!question.trace) return;
    trace = explain::trace(planned, exponent, question.numbers);
    if (digits && !trace->fell_back) digit_steps = follow_digits(*digits, *trace);
}

std::string digit_text(exp::Digit digit) {
    if (digit.places == 1) return std::to_string(digit.value);
    const std::string bits = Nat(static_cast<Limb>(digit.value)).to_string(2);
    return std::string(digit.places - bits.size(), '0') + bits;
}

}  // namespace rsakit::app::explain
