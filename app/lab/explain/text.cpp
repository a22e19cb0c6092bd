#include <fmt/format.h>

#include <utility>

#include "exp/bits.hpp"
#include "exp/strategies.hpp"
#include "explain/account.hpp"
#include "io/table.hpp"
#include "io/text.hpp"

namespace rsakit::app::explain {
namespace {

using io::Table;

std::string heading(const Question& question) {
    const Nat& exponent = question.exponent;
    std::string text = io::count_of(exponent.bit_length(), "bit") + ", " +
                       io::count_of(exp::hamming_weight(exponent), "one");
    if (exponent.bit_length() <= max_spelled_bits) {
        text = exponent.to_string() + " = 0b" + exponent.to_string(2) + " (" + text + ")";
    }
    return "Exponent: " + text +
           "\nLower bound: " + io::count_of(exp::chain_lower_bound(exponent), "step") +
           " for any addition chain\n\n";
}

/// A choice for --exp that shows the radix and the window sizes even at their defaults.
std::string full_name(const Account& account, bool sweep) {
    std::string text(account.strategy.name());
    for (const engine::Parameter& parameter : account.strategy.spec().parameters) {
        const std::string& value = account.strategy.word(parameter.name);
        const bool is_size = parameter.name.size() == 1 && value != "0" && value != "1";
        const bool swept =
            sweep && account.name.find(fmt::format(":{}=", parameter.name)) != std::string::npos;
        if (is_size || swept || value != parameter.default_value) {
            text.append(":").append(parameter.name).append("=").append(value);
        }
    }
    return text;
}

std::string comparison(const Question& question, const std::vector<Account>& accounts) {
    Table table({{"strategy"},
                 {"squarings", Table::right},
                 {"multiplications", Table::right},
                 {"total", Table::right},
                 {"saving", Table::right},
                 {"inversions", Table::right},
                 {"table", Table::right},
                 {"pattern"},
                 {question.numbers ? "result" : ""}});
    for (const Account& account : accounts) {
        table.add({full_name(account, question.sweep), std::to_string(account.counts.squarings),
                   std::to_string(account.counts.multiplications), std::to_string(account.steps()),
                   account.saving ? fmt::format("{:.1f}%", *account.saving) : "-",
                   std::to_string(account.counts.inversions),
                   std::to_string(account.planned.plan().table_size),
                   account.constant_time() ? "fixed" : "varies",
                   account.result ? account.result->to_string() : ""});
    }
    return table.text() +
           "\nThe counts include building the table. The saving is in the total, over binary.\n"
           "A pattern that varies with the exponent can give a secret one away.\n";
}

std::string digits_line(const exp::Recoding& recoding) {
    if (recoding.digits.empty()) return "";
    const bool windows = recoding.places() > recoding.digits.size();
    std::string line = windows ? "Windows:" : fmt::format("Digits in radix {}:", recoding.radix);
    for (const exp::Digit digit : recoding.digits) line += ' ' + digit_text(digit);
    return line + fmt::format("\nNonzero: {} of {}\n", recoding.weight(), recoding.digits.size());
}

std::string chain_line(const std::vector<Nat>& chain) {
    std::string line;
    for (const Nat& term : chain) line += (line.empty() ? "Chain: " : ", ") + term.to_string();
    return line.empty() ? line : line + '\n';
}

/// For a chain too long to spell out, which only squares and multiplies.
std::string program(const exp::Plan& plan) {
    std::string text = "Program, starting from r0 = x:\n";
    for (const exp::Step& step : plan.steps) {
        text += fmt::format("  r{} = r{}", step.out, step.a);
        if (step.op == exp::Op::multiply) {
            text += fmt::format(" * r{}\n", step.b);
        } else {
            text += step.count == 1 ? "^2\n" : fmt::format("^(2^{})\n", step.count);
        }
    }
    return text + fmt::format("The result is r{}.\n", plan.result);
}

std::string power_text(const Power& power) {
    return "x^" + power.exponent_text();
}

std::string digit_table(const Question& question, const Account& account) {
    const auto cell = [&](std::size_t index) {
        const Power& power = account.trace->powers[index];
        return question.numbers ? power.value.to_string() : power_text(power);
    };
    Table table({{"i", Table::right},
                 {"digit", Table::right},
                 {"after powering", Table::right},
                 {"after multiplying", Table::right}});
    for (const DigitStep& step : account.digit_steps) {
        table.add({std::to_string(step.place), digit_text(step.digit), cell(step.raised),
                   step.multiplied ? cell(*step.multiplied) : "-"});
    }
    return '\n' + table.text();
}

std::string operation_table(const Question& question, const Trace& trace) {
    Table table({{"step", Table::right},
                 {"op"},
                 {"power"},
                 {"from"},
                 {question.numbers ? "value" : "", Table::right}});
    for (std::size_t i = 1; i < trace.powers.size(); ++i) {
        const Power& power = trace.powers[i];
        const std::string a = power_text(trace.powers[power.a]);
        std::pair<const char*, std::string> how = {"", "the base"};
        if (power.origin == Power::square) how = {"S", "(" + a + ")^2"};
        if (power.origin == Power::multiply)
            how = {"M", a + " * " + power_text(trace.powers[power.b])};
        if (power.origin == Power::invert) how = {"I", "1 / " + a};
        table.add({std::to_string(i - 1), how.first, power_text(power), how.second,
                   question.numbers ? power.value.to_string() : ""});
    }
    return '\n' + table.text();
}

}  // namespace

std::string cost_text(const Question& question, const Account& account) {
    const exp::Counts& counts = account.counts;
    return fmt::format("{}: {}S + {}M", full_name(account, question.sweep), counts.squarings,
                       counts.multiplications) +
           (counts.inversions > 0 ? fmt::format(" + {}I", counts.inversions) : "");
}

std::string working_text(const Question& question, const Account& account) {
    std::string text = cost_text(question, account) + '\n';
    if (account.digits) text += digits_line(*account.digits);
    text += chain_line(account.chain);
    if (!account.digits && question.exponent.bit_length() > max_spelled_bits) {
        text += program(account.planned.plan());
    }
    if (!account.trace) return text;

    if (account.trace->fell_back) {
        text += "The base has no inverse, so binary-l2r runs instead, as follows.\n";
    }
    if (!account.digit_steps.empty()) text += digit_table(question, account);
    return text + operation_table(question, *account.trace);
}

std::string as_text(const Question& question, const std::vector<Account>& accounts) {
    std::string text = heading(question) + comparison(question, accounts);
    if (question.details) {
        for (const Account& account : accounts) text += "\n== " + working_text(question, account);
    }
    return text;
}

}  // namespace rsakit::app::explain
