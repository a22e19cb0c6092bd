#include "mul/big_ones.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numeric>

#include "bench/papers/recipe.hpp"
#include "bench/timing/seeded_stream.hpp"

namespace rsakit::bench::papers {
namespace {

constexpr std::size_t number_bits = 8192;
constexpr std::size_t numbers = 2000;  // A mean count then has a standard error below 0.7.
constexpr std::size_t longest = 12;    // Longer Big-ones are counted with these.

/// The mean number of Big-ones of each length.
using Census = std::array<double, longest + 1>;

const Census& census(unsigned w, std::uint64_t seed) {
    static std::map<std::pair<unsigned, std::uint64_t>, Census> taken;
    const auto [entry, is_new] = taken.try_emplace({w, seed});
    SeededStream stream(seed, "big-ones");
    for (std::size_t i = 0; is_new && i < numbers; ++i) {
        const Nat number = Nat::from_bytes(stream.bytes(number_bits / 8));
        for (const mul::BigOne& big_one : mul::to_big_ones(number, w)) {
            entry->second[std::min(big_one.length, longest)] += 1.0 / numbers;
        }
    }
    return entry->second;
}

double count_up_to(const Census& counts, std::size_t length) {
    return std::accumulate(counts.begin(), counts.begin() + static_cast<long>(length) + 1, 0.0);
}

Quantity counts(unsigned w) {
    const std::string name = w == 0 ? "count" : "w=" + std::to_string(w);
    return {name, name, Quantity::number, [w](const Key& key, Lab& lab) {
                const Census& counts = census(w, lab.seed());
                const double all = count_up_to(counts, longest);
                if (key.detail == "all") return decimal(all, 1);
                if (key.detail == "per-bit") return decimal(all / number_bits, 3);
                if (key.detail == "percent") return decimal(100 * all / number_bits, 1);
                return decimal(w == 0 || key.number() <= w ? counts[key.number()] : NAN, 1);
            }};
}

Figure cumulative(const Key& key, Lab& lab) {
    return decimal(key.detail == "per-bit" ? NAN : count_up_to(census(0, lab.seed()), key.number()),
                   1);
}

Finding weight_is_a_quarter(Lab& lab) {
    const auto percent = [&](unsigned w) {
        return decimal(100 * count_up_to(census(w, lab.seed()), longest) / number_bits, 1);
    };
    const Figure unlimited = percent(0), limited = percent(5);
    return {std::abs(unlimited.value - 25) < 0.1 && std::abs(limited.value - 25.8) < 0.1,
            unlimited.text + "% of the bits, and " + limited.text + "% with w = 5."};
}

struct Methods {
    explicit Methods(Op op)
        : classical(product("classical:word=1", op)),
          karatsuba(product("karatsuba:word=1:cutoff=1", op)),
          big_ones(product("big-ones", op)),
          comba(product("comba", op)),
          word_karatsuba(product("karatsuba:base=comba", op)) {}

    Method classical, karatsuba, big_ones, comba, word_karatsuba;
};

TableRecipe timing_table(const char* number, const char* title, const Methods& m) {
    return {
        number,
        title,
        {time_of("classical", "classical", m.classical),
         time_of("Karatsuba", "karatsuba", m.karatsuba),
         time_of("Big-ones", "big-ones", m.big_ones),
         ratio_of("gain on classical", "classical/big-ones", m.classical, m.big_ones),
         time_of("word Comba", "", m.comba), ratio_of("Big-ones over it", "", m.big_ones, m.comba)},
        {"Operands here fill whole 64-bit limbs, so the 32-bit row has leading zeros to scan."}};
}

std::vector<Claim> speed_claims(const std::string& what, const Methods& m,
                                const char* classical_range, double classical_gain,
                                const char* karatsuba_range, double karatsuba_gain) {
    const std::vector<Key> sizes = at_sizes({32, 64, 128, 256, 512, 1024, 2048, 4096, 8192});
    return {
        {what + " are " + classical_range + " times as fast as classical ones",
         beats({m.big_ones}, {m.classical}, "classical in radix 2", sizes, nearly(classical_gain)),
         beats({m.big_ones}, {m.comba}, "Comba on 64-bit words", sizes, clearly_faster)},
        {what + " are " + karatsuba_range + " times as fast as Karatsuba's",
         beats({m.big_ones}, {m.karatsuba}, "Karatsuba down to one bit", sizes,
               nearly(karatsuba_gain)),
         beats({m.big_ones}, {m.word_karatsuba}, "Karatsuba-Comba on words", sizes,
               clearly_faster)}};
}

}  // namespace

Paper big_ones() {
    const Methods products(Op::mul), squares(Op::square);
    const std::string sample_note =
        "Means over " + std::to_string(numbers) + " seeded numbers; the paper took 10000.";

    std::vector<Claim> claims = {
        {"Big-ones number 25% of the bits, or 25.8% with w = 5", weight_is_a_quarter}};
    for (const auto& more :
         {speed_claims("Products", products, "2.3 to 3.9", 2.3, "2.4 to 9.6", 2.4),
          speed_claims("Squares", squares, "2 to 3.7", 2, "2.5 to 10.3", 2.5)}) {
        claims.insert(claims.end(), more.begin(), more.end());
    }
    return {
        "big-ones",
        "Big-ones",
        "Jahani, Samsudin and Subramanian, Efficient Big Integer Multiplication and Squaring "
        "Algorithms for Cryptographic Applications (2014), on an AMD Phenom 9950. Its times imply "
        "baselines with one bit to a cell, and its Karatsuba recurses to one digit. The fair "
        "baseline works on 64-bit words.",
        {{"2",
          "Big-ones in 8192 random bits, by length",
          {counts(0), {"cumulative", "cumulative", Quantity::number, cumulative}},
          {sample_note}},
         {"3",
          "The same with lengths limited to w",
          {counts(9), counts(8), counts(7), counts(6), counts(5)},
          {sample_note}},
         timing_table("4", "Time for a product", products),
         timing_table("5", "Time for a square", squares)},
        {{"4",
          "Big-ones products against each baseline",
          "speed of Big-ones",
          {ratio_of("classical, radix 2", "classical/big-ones", products.classical,
                    products.big_ones),
           ratio_of("Karatsuba, radix 2", "karatsuba/big-ones", products.karatsuba,
                    products.big_ones),
           ratio_of("Comba on words", "", products.comba, products.big_ones)}}},
        claims};
}

}  // namespace rsakit::bench::papers
