#include <algorithm>
#include <cmath>

#include "base/lasting.hpp"
#include "engine/registry.hpp"
#include "mul/big_ones.hpp"
#include "mul/methods.hpp"
#include "mul/ntt.hpp"

namespace rsakit::engine {
namespace {

constexpr std::string_view delayed_carry_paper =
    "Kovtun and Okhrimenko, Integer Multiplication Algorithm with Delayed Carry Mechanism for "
    "Public Key Cryptosystems";
constexpr std::string_view big_ones_paper =
    "Jahani, Samsudin and Subramanian, Efficient Big Integer Multiplication and Squaring "
    "Algorithms for Cryptographic Applications";

using Made = std::unique_ptr<mul::Multiplier>;

Parameter word_parameter(std::vector<std::string> sizes) {
    return {"word", "bits in a word", "64", 0, 0, std::move(sizes)};
}

Made classical(const Choice& choice) {
    return mul::make_classical(choice.number("word"));
}

Made karatsuba(const Choice& choice) {
    const std::string& base = choice.word("base");
    const auto make_base = base == "classical" ? mul::make_classical
                           : base == "comba"   ? mul::make_comba
                                               : mul::make_delayed_carry;
    const unsigned word = choice.number("word");
    return mul::make_karatsuba(word, choice.number("cutoff"), make_base(word));
}

Made big_ones(const Choice& choice) {
    return mul::make_big_ones(choice.number("w"));
}

Made comba(const Choice& choice) {
    const auto make = choice.word("loop") == "cubic" ? mul::make_cubic_comba : mul::make_comba;
    return make(choice.number("word"));
}

Made delayed_carry(const Choice& choice) {
    const unsigned word = choice.number("word");
    const auto split =
        choice.word("split") == "blocks" ? mul::ColumnSplit::blocks : mul::ColumnSplit::columns;
    if (choice.threads() == 1 && split == mul::ColumnSplit::blocks) {
        return mul::make_delayed_carry(word);
    }
    return mul::make_parallel_delayed_carry(word, choice.threads(), split);
}

Made transform(const Choice& choice) {
    const bool portable = choice.word("path") == "portable";
    return mul::make_ntt(portable ? ntt::portable_path() : ntt::fastest_path());
}

bool never(const Choice& /*choice*/) {
    return false;
}

double every_pair(const Choice& /*choice*/, double shorter, double longer) {
    return shorter * longer;
}

/// The longer factor is cut into pieces as long as the shorter.
double karatsuba_work(const Choice& choice, double shorter, double longer) {
    const double cutoff_bits = choice.number("cutoff") * choice.number("word");
    const double leaf = std::min(shorter, cutoff_bits / limb_bits);
    return leaf * leaf * std::pow(shorter / leaf, std::log2(3.0)) * longer / shorter;
}

double comba_work(const Choice& choice, double shorter, double longer) {
    return shorter * longer * (choice.word("loop") == "cubic" ? shorter + longer : 1);
}

/// Cutting into digits and recombining them cost as much as a dozen levels of the transform.
double transform_work(const Choice& /*choice*/, double shorter, double longer) {
    return (shorter + longer) * (std::log2(shorter + longer) + 12);
}

std::vector<MultiplierSpec> specs() {
    return {
        {{"classical",
          "A row of word products for each word",
          big_ones_paper,
          {word_parameter({"1", "32", "64"})}},
         {every_pair},
         classical},
        {{"karatsuba",
          "Three half-size products in place of four",
          big_ones_paper,
          {word_parameter({"1", "32", "64"}),
           {"cutoff", "words at or below which the base multiplies", "32", 1, 4096},
           {"base",
            "the multiplier for short operands",
            "classical",
            0,
            0,
            {"classical", "comba", "delayed-carry"}}}},
         {karatsuba_work},
         karatsuba},
        {{"big-ones",
          "A row for each run of ones, with products from a table",
          big_ones_paper,
          {{"w", "the longest run, or 0 for no limit", "5", 0, mul::max_big_one_limit}}},
         {every_pair},
         big_ones,
         nullptr,
         never},
        {{"comba",
          "Sums each column in three words",
          delayed_carry_paper,
          {word_parameter({"32", "64"}),
           {"loop",
            "cubic tests every pair of words for each column",
            "quadratic",
            0,
            0,
            {"quadratic", "cubic"}}}},
         {comba_work},
         comba},
        {{"delayed-carry",
          "Comba that carries once a column",
          delayed_carry_paper,
          {word_parameter({"32", "64"}),
           {"threads", "threads that share the columns", "1", 1, mul::max_column_threads},
           {"split",
            "threads finish blocks of columns, or only sum columns",
            "blocks",
            0,
            0,
            {"blocks", "columns"}}}},
         {every_pair},
         delayed_carry},
        {{"ntt",
          "A number-theoretic transform modulo four primes",
          "Pollard, The Fast Fourier Transform in a Finite Field",
          {{"path", "auto is AVX2 where the CPU has it", "auto", 0, 0, {"auto", "portable"}}}},
         {transform_work},
         transform},
        {{"portable", "Delayed carry in 61-bit digits, for any 64-bit CPU", delayed_carry_paper},
         {every_pair, 0.7e-9},
         nullptr,
         mod::portable_kernel},
        {{"neon", "Delayed carry in signed 29-bit digits, on two Arm NEON lanes",
          delayed_carry_paper},
         {every_pair, 1.3e-9},
         nullptr,
         mod::neon_kernel},
        {{"avx2", "Delayed carry in 28-bit digits, on four AVX2 lanes", delayed_carry_paper},
         {every_pair, 0.45e-9},
         nullptr,
         mod::avx2_kernel},
        {{"avx512", "The avx2 kernel on eight AVX-512 lanes, without IFMA", delayed_carry_paper},
         {every_pair, 0.35e-9},
         nullptr,
         mod::avx512_kernel},
        {{"ifma", "Delayed carry in 52-bit digits, on eight AVX-512 IFMA lanes",
          delayed_carry_paper},
         {every_pair, 0.15e-9},
         nullptr,
         mod::ifma_kernel},
    };
}

}  // namespace

const std::vector<MultiplierSpec>& multipliers() {
    return lasting([] { return specs(); });
}

}  // namespace rsakit::engine
