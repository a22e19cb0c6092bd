// The two papers on Comba with delayed carry, which they call modified Comba, or MC.
#include <cmath>

#include "bench/papers/recipe.hpp"

namespace rsakit::bench::papers {
namespace {

struct CombaMethods {
    explicit CombaMethods(const std::string& word)
        : cubic(product("comba:loop=cubic:word=" + word)),
          comba(product("comba:word=" + word)),
          mc(product("delayed-carry:word=" + word)) {}

    Method cubic, comba, mc;
};

Method two_threads(const std::string& split) {
    return product("delayed-carry:threads=2:split=" + split);
}

/// The paper's sizes, and the size from which two threads stay ahead.
Finding threads_pay(Lab& lab) {
    const Method one = CombaMethods("64").mc, two = two_threads("blocks");
    Finding finding =
        beats({two}, {one}, "one thread", at_sizes({1024, 2048, 4096, 8192}), clearly_faster)(lab);
    const PublishedTable table = published_table("delayed-carry-2013:threads");
    std::size_t crossover = 0;
    for (const PublishedTable::Line& line : table.lines) {
        const double gain = lab.speedup(two(line.key), one(line.key)).value;
        if (std::isnan(gain)) return finding;
        if (gain < clearly_faster) crossover = 0;
        if (gain >= clearly_faster && crossover == 0) crossover = line.key.bits;
    }
    finding.evidence += crossover != 0
                            ? " Two threads win from " + std::to_string(crossover) + " bits."
                            : " Two threads still do not win at the largest size.";
    return finding;
}

Claim gmp_claim(const CombaMethods& narrow, const std::vector<Key>& sizes) {
    return {"MC is 1.5 times as fast as GMP (4.1.2, on 32-bit words)",
            beats({narrow.mc, CombaMethods("64").mc}, {gmp_product()},
                  "today's GMP, at the better word size", sizes, nearly(1.5))};
}

std::vector<TableRecipe> tables_of_2013(const CombaMethods& narrow, const CombaMethods& wide) {
    const Method gmp = gmp_product();
    const std::string gmp_note = "GMP here is today's, on 64-bit words.";
    return {{"1",
             "Time for a product on 32-bit words",
             {time_of("cubic Comba", "comba", narrow.cubic), time_of("MC", "mc", narrow.mc),
              time_of("GMP", "gmp", gmp), time_of("quadratic Comba", "", narrow.comba)},
             {gmp_note}},
            {"2",
             "Ratios of those times",
             {ratio_of("cubic/MC", "comba:mc", narrow.cubic, narrow.mc),
              ratio_of("GMP/MC", "gmp:mc", gmp, narrow.mc),
              ratio_of("quadratic/MC", "", narrow.comba, narrow.mc)},
             {gmp_note}},
            {"3",
             "Time for a product on 64-bit words",
             {time_of("cubic Comba", "comba", wide.cubic), time_of("MC", "mc", wide.mc),
              time_of("quadratic Comba", "", wide.comba)}},
            {"4",
             "Ratios between the word sizes, and on 64-bit words",
             {ratio_of("cubic 32/64", "comba32:64", narrow.cubic, wide.cubic),
              ratio_of("MC 32/64", "mc32:64", narrow.mc, wide.mc),
              ratio_of("cubic/MC", "comba:mc", wide.cubic, wide.mc),
              ratio_of("quadratic/MC", "", wide.comba, wide.mc)}},
            {"threads",
             "MC on two threads, which the paper proposes but does not time",
             {time_of("one thread", "", wide.mc), time_of("blocks", "", two_threads("blocks")),
              ratio_of("blocks' speed", "", wide.mc, two_threads("blocks")),
              time_of("columns", "", two_threads("columns")),
              ratio_of("columns' speed", "", wide.mc, two_threads("columns"))},
             {"On 64-bit words. Each thread either finishes a block of columns, or only sums "
              "columns."}}};
}

}  // namespace

Paper delayed_carry_2013() {
    const CombaMethods narrow("32"), wide("64");
    const std::vector<Key> largest = at_sizes({8192});
    return {
        "delayed-carry-2013",
        "Delayed carry (2013)",
        "Kovtun and Okhrimenko, Integer Multiplication Algorithm with Delayed Carry Mechanism for "
        "Public Key Cryptosystems (2013), on an Intel Core i5-3570. MC is Comba with delayed "
        "carry. The paper's Comba tests every pair of words for every column, so it is cubic. The "
        "fair baseline is ordinary, quadratic Comba.",
        tables_of_2013(narrow, wide),
        {{"2",
          "Delayed carry on 32-bit words against each baseline",
          "speed of MC",
          {ratio_of("cubic Comba", "comba:mc", narrow.cubic, narrow.mc),
           ratio_of("GMP", "gmp:mc", gmp_product(), narrow.mc),
           ratio_of("quadratic Comba", "", narrow.comba, narrow.mc)}},
         {"threads",
          "Two threads inside one product",
          "speed over one thread",
          {ratio_of("blocks of columns", "", wide.mc, two_threads("blocks")),
           ratio_of("column sums", "", wide.mc, two_threads("columns"))}}},
        {{"MC is 150 times as fast as Comba at 8192 bits, on 32-bit words",
          beats({narrow.mc}, {narrow.cubic}, "cubic Comba", largest, nearly(150)),
          beats({narrow.mc}, {narrow.comba}, "quadratic Comba", largest, clearly_faster)},
         {"MC is 80 times as fast as Comba at 8192 bits, on 64-bit words",
          beats({wide.mc}, {wide.cubic}, "cubic Comba", largest, nearly(80)),
          beats({wide.mc}, {wide.comba}, "quadratic Comba", largest, clearly_faster)},
         gmp_claim(narrow, at_sizes({128, 256, 512, 1024, 2048, 3072, 4096, 6144, 8192})),
         {"MC's columns can be shared among threads, to advantage at RSA's sizes", threads_pay}}};
}

Paper delayed_carry_2014() {
    const CombaMethods narrow("32"), wide("64");
    const std::vector<Key> fields = at_sizes({192, 224, 256, 384, 521});
    const std::vector<Quantity> ratios = {ratio_of("Comba/MC, 32", "", narrow.comba, narrow.mc),
                                          ratio_of("Comba/MC, 64", "", wide.comba, wide.mc),
                                          ratio_of("GMP/MC, 32", "", gmp_product(), narrow.mc),
                                          ratio_of("GMP/MC, 64", "", gmp_product(), wide.mc)};
    std::vector<Quantity> columns = {
        time_of("Comba, 32", "", narrow.comba), time_of("MC, 32", "", narrow.mc),
        time_of("MC, 64", "", wide.mc), time_of("GMP", "", gmp_product())};
    columns.insert(columns.end(), ratios.begin(), ratios.end());
    return {
        "delayed-carry-2014",
        "Delayed carry (2014)",
        "Brumnik et al., Techniques for Performance Improvement of Integer Multiplication in "
        "Cryptographic Applications (2014), on 32-bit words, against quadratic Comba. Its tables "
        "were not available, so its stated claims are measured at the sizes of the NIST prime "
        "fields.",
        {{"fields", "Products at the sizes of the curves' fields, on 32- and 64-bit words",
          columns}},
        {{"fields", "Delayed carry at the curves' sizes; the claims are 1.5x and up", "speed of MC",
          ratios}},
        {{"MC is 1.5 to 2 times as fast as Comba, on 32-bit words",
          beats({narrow.mc}, {narrow.comba}, "Comba on 32-bit words", fields, nearly(1.5)),
          beats({narrow.mc, wide.mc}, {wide.comba},
                "Comba on 64-bit words, at the better word size", fields, clearly_faster)},
         gmp_claim(narrow, fields)}};
}

}  // namespace rsakit::bench::papers
