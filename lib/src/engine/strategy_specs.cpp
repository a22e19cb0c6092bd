#include <string>
#include <utility>

#include <rsakit/error.hpp>
#include <rsakit/wording.hpp>

#include "base/lasting.hpp"
#include "engine/registry.hpp"
#include "engine/strategy_costs.hpp"
#include "exp/best_public.hpp"
#include "exp/strategies.hpp"

namespace rsakit::engine {
namespace {

using exp::From;
using exp::Plan;
using exp::Recoding;

constexpr std::string_view thesis = "Güner, On the Efficient Implementation of RSA";
constexpr std::string_view mof_paper =
    "Anagreh, Samsudin and Omar, Parallel Method for Computing Elliptic Curve Scalar "
    "Multiplication Based on MOF";
constexpr std::string_view wmof_paper = "Okeya et al., Signed Binary Representations Revisited";
constexpr std::string_view ladder_paper = "Joye and Yen, The Montgomery Powering Ladder";

constexpr unsigned max_radix = 1U << exp::max_window_bits;

Parameter any_radix() {
    return {"m", "the radix", "32", 2, max_radix};
}

Parameter binary_radix() {
    Parameter radix{"m", "the radix, a power of 2", "32"};
    for (unsigned m = 2; m <= max_radix; m *= 2) radix.words.push_back(std::to_string(m));
    return radix;
}

Parameter window_length() {
    return {"l", "the most bits in a window", "5", 1, exp::max_window_bits};
}

Parameter window_table() {
    return {"table", "the powers needed, or all odd ones", "reduced", 0, 0, {"reduced", "full"}};
}

Parameter thread_count() {
    return {"threads", "2 squares on one thread and multiplies on another", "1", 1, 2};
}

std::vector<Parameter> signed_parameters(std::string_view width, unsigned least_width) {
    return {{"w", "the window's width", width, least_width, exp::max_window_bits},
            {"from",
             "the end to start from; auto is right for w=1 or two threads, and otherwise left",
             "auto",
             0,
             0,
             {"auto", "left", "right"}},
            thread_count()};
}

exp::Table::Kind table_kind(const Choice& choice) {
    return choice.word("table") == "full" ? exp::Table::odd : exp::Table::reduced;
}

From start(const Choice& choice) {
    const std::string& from = choice.word("from");
    if (from != "auto") return from == "left" ? From::left : From::right;
    return choice.number("w") == 1 || choice.threads() == 2 ? From::right : From::left;
}

void check_signed(const Choice& choice) {
    if (start(choice) == From::right || choice.threads() == 1) return;
    throw Error(ErrorCode::usage,
                std::string(choice.name()) +
                    ": from the left each step waits for the one before, so threads=2 cannot help; "
                    "use from=right:threads=2, from=right:threads=1 or from=left:threads=1");
}

Plan naive(const Nat& exponent, const Choice& /*choice*/, GroupTraits /*traits*/) {
    if (exponent <= exp::max_naive_exponent) return exp::naive(exponent);
    // A year has under 2^45 microseconds, and 2^10 is over 10^3.
    const std::size_t bits = exponent.bit_length();
    const std::string time = bits <= limb_bits
                                 ? describe_seconds(static_cast<double>(exponent.low()) / 1e6)
                                 : "over 10^" + std::to_string((bits - 46) * 3 / 10) + " years";
    throw Error(ErrorCode::usage, "naive refuses an exponent over 2^20: this one would take " +
                                      time +
                                      " at a million multiplications a second; use binary-l2r");
}

Recoding bits_of(const Nat& exponent, const Choice& /*choice*/, GroupTraits /*traits*/) {
    return exp::radix_digits(exponent, 2);
}

Recoding radix_digits(const Nat& exponent, const Choice& choice, GroupTraits /*traits*/) {
    return exp::radix_digits(exponent, choice.number("m"));
}

Recoding mof_digits(const Nat& exponent, const Choice& choice, GroupTraits /*traits*/) {
    const unsigned w = choice.number("w");
    return w == 1 ? exp::mof_digits(exponent, start(choice)) : exp::wmof_digits(exponent, w);
}

Recoding naf_digits(const Nat& exponent, const Choice& choice, GroupTraits /*traits*/) {
    return exp::naf_digits(exponent, choice.number("w"));
}

template <Recoding (*Digits)(const Nat&, const Choice&, GroupTraits)>
StrategySpec signed_spec(Spec spec) {
    const auto recode = [](const Nat& exponent, const Choice& choice, GroupTraits traits) {
        return exp::fold_signed(Digits(exponent, choice, traits), start(choice), choice.threads(),
                                traits);
    };
    return {std::move(spec), {cost::signed_windows}, nullptr, recode, false, Digits, check_signed};
}

StrategySpec schedule_spec(Spec spec, StrategyCost cost, decltype(StrategySpec::schedule) schedule,
                           decltype(StrategySpec::digits) digits) {
    return {std::move(spec), cost, schedule, nullptr, false, digits};
}

StrategySpec recoder_spec(Spec spec, StrategyCost cost, decltype(StrategySpec::recode) recode,
                          decltype(StrategySpec::digits) digits) {
    return {std::move(spec), cost, nullptr, recode, false, digits};
}

std::vector<StrategySpec> specs() {
    return {
        schedule_spec(
            {"fixed-window",
             "Windows of one width, looked up without leaking them",
             thesis,
             {{"w", "the window's width; 0 suits it to the exponent's length", "0", 0, 10}}},
            {cost::fixed_windows},
            [](std::size_t bits, const Choice& c) {
                return exp::fixed_window(bits, c.number("w"));
            },
            [](const Nat& e, const Choice& c, GroupTraits) {
                const unsigned w = exp::fixed_window_width(e.bit_length(), c.number("w"));
                return exp::radix_digits(e, 1U << w);
            }),
        schedule_spec(
            {"ladder",
             "The Montgomery ladder: one squaring and one multiplication for every bit",
             ladder_paper,
             {{"w", "bits in a step; a ladder takes one", "1", 0, 0, {"1"}}}},
            {cost::fixed_windows},
            [](std::size_t bits, const Choice&) { return exp::ladder(bits); }, bits_of),
        {{"naive", "Repeated multiplication, for a public exponent up to 2^20", thesis},
         {cost::naive},
         nullptr,
         naive,
         /*public_exponent_only=*/true},
        recoder_spec(
            {"binary-l2r", "Square and multiply, from the top bit", thesis}, {cost::binary},
            [](const Nat& e, const Choice&, GroupTraits) { return exp::binary_l2r(e); }, bits_of),
        recoder_spec(
            {"binary-r2l", "Square and multiply, from the bottom bit", thesis, {thread_count()}},
            {cost::binary},
            [](const Nat& e, const Choice& c, GroupTraits) {
                return exp::binary_r2l(e, c.threads());
            },
            bits_of),
        recoder_spec(
            {"m-ary", "Digits in radix m, with a table of every power", thesis, {any_radix()}},
            {cost::m_ary},
            [](const Nat& e, const Choice& c, GroupTraits) { return exp::m_ary(e, c.number("m")); },
            radix_digits),
        recoder_spec(
            {"modified-m-ary",
             "Digits in radix m, with a table of the odd powers",
             thesis,
             {binary_radix()}},
            {cost::modified_m_ary},
            [](const Nat& e, const Choice& c, GroupTraits) {
                return exp::modified_m_ary(e, c.number("m"));
            },
            radix_digits),
        recoder_spec(
            {"reduced-m-ary",
             "Digits in radix m, with a table of those that occur",
             thesis,
             {any_radix()}},
            {cost::reduced_m_ary},
            [](const Nat& e, const Choice& c, GroupTraits) {
                return exp::reduced_m_ary(e, c.number("m"));
            },
            radix_digits),
        recoder_spec(
            {"clnw", "Constant-length nonzero windows", thesis, {window_length(), window_table()}},
            {cost::nonzero_windows},
            [](const Nat& e, const Choice& c, GroupTraits) {
                return exp::clnw(e, c.number("l"), table_kind(c));
            },
            [](const Nat& e, const Choice& c, GroupTraits) {
                return exp::clnw_windows(e, c.number("l"));
            }),
        recoder_spec(
            {"vlnw",
             "Variable-length nonzero windows",
             thesis,
             {window_length(),
              {"r", "how many zeros in a row end a window", "2", 1, exp::max_window_bits},
              {"from", "the end that the scan starts from", "left", 0, 0, {"left", "right"}},
              window_table()}},
            {cost::nonzero_windows},
            [](const Nat& e, const Choice& c, GroupTraits) {
                return exp::vlnw(e, c.number("l"), c.number("r"), start(c), table_kind(c));
            },
            [](const Nat& e, const Choice& c, GroupTraits) {
                return exp::vlnw_windows(e, c.number("l"), c.number("r"), start(c));
            }),
        recoder_spec(
            {"sliding-window", "Windows of the best width, signed on a curve", thesis},
            {cost::best_windows},
            [](const Nat& e, const Choice&, GroupTraits traits) {
                return exp::best_public_plan(e, traits);
            },
            [](const Nat& e, const Choice&, GroupTraits traits) {
                return exp::best_public_windows(e, traits);
            }),
        recoder_spec(
            {"addition-chain",
             "The shortest addition chain that a search finds",
             thesis,
             {{"effort", "each step doubles the search", "5", 0, exp::max_chain_effort}}},
            {cost::best_windows, cost::chain_search_seconds},
            [](const Nat& e, const Choice& c, GroupTraits) {
                return exp::addition_chain(e, c.number("effort"));
            },
            nullptr),
        signed_spec<mof_digits>({"mof", "The mutual opposite form; from the right it is ASSM-MOF",
                                 mof_paper, signed_parameters("1", 1)}),
        signed_spec<mof_digits>({"wmof", "Windows over the mutual opposite form", wmof_paper,
                                 signed_parameters("4", 1)}),
        signed_spec<naf_digits>(
            {"naf", "The non-adjacent form, of any width", wmof_paper, signed_parameters("2", 2)}),
    };
}

}  // namespace

const std::vector<StrategySpec>& strategies() {
    return lasting([] { return specs(); });
}

}  // namespace rsakit::engine
