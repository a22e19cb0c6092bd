#include "commands/explain.hpp"

#include <algorithm>

#include <rsakit/error.hpp>

#include "bench/lists.hpp"
#include "commands/lab.hpp"
#include "commands/numbers.hpp"
#include "engine/estimate.hpp"
#include "exp/strategies.hpp"
#include "explain/account.hpp"
#include "frame/long_job.hpp"
#include "io/messages.hpp"
#include "io/output.hpp"
#include "io/progress.hpp"

namespace rsakit::app {
namespace {

using explain::Account;
using explain::Question;

constexpr std::size_t max_trace_mebibytes = 64;
/// The exponent's bits, times the strategies. Plans and digits take memory in proportion.
constexpr std::size_t max_planned_bits = std::size_t{1} << 23;

std::optional<explain::Numbers> read_numbers(const Arguments& arguments) {
    if (arguments.has("base") != arguments.has("mod")) {
        throw Error(ErrorCode::usage, "--base and --mod go together; give both or neither");
    }
    if (!arguments.has("mod")) return std::nullopt;
    arguments.refuse({"curve"}, "does not apply modulo a number; drop it, or --base and --mod");
    const Nat modulus = parse_modulus(arguments.text("mod"));
    const Nat base = evaluate(arguments.text("base"), max_number_bits, "the base");
    return explain::Numbers{base % modulus, modulus};
}

Question read_question(const Arguments& arguments) {
    Question question;
    question.exponent = evaluate(arguments.positionals[0], engine::max_bits, "the exponent");
    question.numbers = read_numbers(arguments);
    question.traits.cheap_inverse = arguments.has("curve");
    question.trace = arguments.has("trace");
    question.details = question.trace || arguments.has("exp");
    for (const std::string& list : arguments.all("exp")) {
        question.sweep = question.sweep || list.find("..") != std::string::npos;
    }
    return question;
}

/// `all` is every strategy that takes this exponent.
std::vector<std::string> read_choices(const Arguments& arguments, const Nat& exponent) {
    const std::vector<std::string> items = arguments.list("exp");
    const bool wants_all = items.empty() || std::count(items.begin(), items.end(), "all") != 0;
    std::vector<std::string> all;
    for (const engine::StrategySpec& spec : engine::strategies()) {
        if (!spec.public_exponent_only || exponent <= exp::max_naive_exponent) {
            all.emplace_back(spec.name);
        } else if (wants_all) {
            io::note(std::string(spec.name) + " is left out: it takes no exponent over 2^20");
        }
    }
    std::vector<std::string> choices = chosen_list(arguments, "exp", all);
    if (choices.size() * exponent.bit_length() <= max_planned_bits) return choices;
    throw Error(ErrorCode::usage, "--exp makes " + std::to_string(choices.size()) +
                                      " strategies, and for this " + "exponent the limit is " +
                                      std::to_string(max_planned_bits / exponent.bit_length()) +
                                      "; give a range a step, as in 2..4096x2");
}

void refuse_long_search(const Arguments& arguments, const Nat& exponent,
                        const std::vector<std::string>& choices) {
    double seconds = 0;
    for (const std::string& choice : choices) {
        Options options;
        options.exp = choice;
        seconds += engine::planning_seconds(engine::Engine(options), exponent);
    }
    refuse_long_job(arguments, seconds);
}

void refuse_excess(const Arguments& arguments, const Question& question,
                   const std::vector<Account>& accounts) {
    std::size_t steps = 0;
    std::size_t trace_bytes = 0;
    for (const Account& account : accounts) {
        steps += account.steps();
        trace_bytes += account.trace_bytes(question);
    }
    if (question.trace)
        refuse_long_trace(trace_bytes, "use smaller numbers, or fewer strategies in --exp");
    if (!question.numbers) return;
    const std::size_t bits = question.numbers->modulus.bit_length();
    const double step_seconds = engine::modular_product_seconds(engine::Engine(), bits);
    refuse_long_job(arguments, static_cast<double>(steps) * step_seconds);
}

std::string answer(const Arguments& arguments) {
    const Question question = read_question(arguments);
    const std::vector<std::string> choices = read_choices(arguments, question.exponent);
    refuse_long_search(arguments, question.exponent, choices);

    io::Progress progress("explaining");
    std::vector<Account> accounts;
    for (const std::string& choice : choices) {
        accounts.emplace_back(choice, question);
        progress.advance(0);
    }
    refuse_excess(arguments, question, accounts);
    for (Account& account : accounts) {
        account.run(question);
        progress.advance();
    }
    return arguments.text("format") == "json" ? as_json(question, accounts)
                                              : as_text(question, accounts);
}

}  // namespace

Option explain_format_option() {
    return {"format", 0, "FORMAT", "Layout, by default a table", Hint::one_of({"table", "json"})};
}

std::vector<std::string> chosen_list(const Arguments& arguments, const std::string& option,
                                     const std::vector<std::string>& all) {
    std::string list;
    for (const std::string& item : arguments.list(option)) list += (list.empty() ? "" : ",") + item;
    return list.empty() ? all : bench::expand_choices(list, "--" + option, all);
}

void refuse_long_trace(std::size_t bytes, const std::string& advice) {
    if (bytes <= max_trace_mebibytes << 20) return;
    throw Error(ErrorCode::usage, "the trace could fill " + std::to_string(bytes >> 20) +
                                      " MiB, and the limit is " +
                                      std::to_string(max_trace_mebibytes) + "; " + advice);
}

Command explain_command() {
    Command command;
    command.name = "explain";
    command.summary = "Work through a power, a product or textbook RSA, step by step";
    command.description =
        "Compares the strategies on one exponent: squarings, multiplications and inversions, the "
        "size of the table, the saving over the binary method, and whether the pattern of "
        "operations depends on the exponent. The counts come from the plan that really runs.\n"
        "With --exp it also lays out the digits, windows or addition chain, and with --trace every "
        "step. 'rsakit list' names the strategies and their parameters. As in bench, LIST may hold "
        "'all', and a parameter may be a range: A..B, A..B+STEP or A..BxFACTOR.\n"
        "In place of EXPONENT, a command below explains something else.";
    command.positionals = {
        {"EXPONENT", "Up to 65536 bits: decimal, 0x hex, 0b binary, or such as 2^255-21"}};
    command.options = {
        {"exp", 0, "LIST", "Strategies to lay out, separated by commas", Hint::strategy, true},
        {"trace", 0, "", "Show every intermediate power"},
        {"base", 0, "B", "With --mod, compute the powers of B"},
        {"mod", 0, "M", "The modulus for --base"},
        {"curve", 0, "", "Plan as on an elliptic curve, where inverses are cheap"},
        explain_format_option()};
    command.subcommands = {explain_rsa_command(), explain_mul_command()};
    command.examples = {
        {"Compare every strategy", "rsakit explain 11678"},
        {"See the windows", "rsakit explain 11678 --exp clnw:l=3,vlnw:l=3:r=2"},
        {"Check a calculation step by step",
         "rsakit explain 11678 --exp m-ary:m=4 --trace --base 1998327 --mod 20718393"},
        {"Find the best radix", "rsakit explain 2^255-21 --exp m-ary:m=2..64x2"},
        {"Follow RSA by hand", "rsakit explain rsa --primes 61,53 -e 17 --message 65"},
        {"Watch five ways to multiply", "rsakit explain mul 1212 2121"}};
    command.run = [](const Arguments& arguments) { io::print(answer(arguments)); };
    return command;
}

}  // namespace rsakit::app
