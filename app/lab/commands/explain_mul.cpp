#include "commands/explain.hpp"
#include "explain/mul/working.hpp"
#include "frame/long_job.hpp"
#include "io/output.hpp"
#include "io/progress.hpp"
#include "num/expression.hpp"

namespace rsakit::app {
namespace {

constexpr std::size_t max_factor_bits = 65536;

void run_explain_mul(const Arguments& arguments) {
    const Nat a = evaluate(arguments.positionals[0], max_factor_bits, "the first factor");
    const Nat b = evaluate(arguments.positionals[1], max_factor_bits, "the second factor");
    const auto radix =
        static_cast<unsigned>(arguments.number("radix", 2, mul::max_watched_radix).value_or(10));
    std::vector<std::string> all;
    for (const explain::Method& method : explain::methods()) all.emplace_back(method.name);

    std::vector<explain::Working> workings;
    double seconds = 0;
    for (const std::string& choice : chosen_list(arguments, "mul", all)) {
        seconds += workings.emplace_back(choice, a, b, radix).estimated_seconds();
    }
    refuse_long_job(arguments, seconds);
    {
        io::Progress progress("explaining", workings.size());
        for (explain::Working& working : workings) {
            working.run();
            progress.advance();
        }
    }
    io::print(arguments.text("format") == "json" ? as_json(workings) : as_text(workings));
}

}  // namespace

Command explain_mul_command() {
    Hint names(Hint::suggested);
    for (const explain::Method& method : explain::methods()) names.words.emplace_back(method.name);

    Command command;
    command.name = "mul";
    command.summary = "Lay out each method of multiplying on the same two numbers";
    command.description =
        "Runs the library's own multipliers in a small radix, and shows their partial products, "
        "columns, carries and look-ups, and then their counts side by side. Long numbers get only "
        "the counts.\nKaratsuba goes down to one digit unless cutoff= is given. Big-ones always "
        "works in radix 2.";
    command.positionals = {{"A", "A number of up to 65536 bits"}, {"B", "Another"}};
    command.options = {{"mul", 0, "LIST", "Methods, by default all", names, true},
                       {"radix", 0, "R", "From 2 to 65536, by default 10"},
                       explain_format_option()};
    command.examples = {
        {"16 digit products against 9", "rsakit explain mul 1212 2121 --mul classical,karatsuba"},
        {"The Big-ones paper's numbers", "rsakit explain mul 60355 15023 --mul big-ones"}};
    command.run = run_explain_mul;
    return command;
}

}  // namespace rsakit::app
