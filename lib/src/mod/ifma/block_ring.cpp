// The ring of eight lanes in blocks. See block_columns.hpp first.
#include "mod/ifma/block_columns.hpp"

#if defined(RSAKIT_HAS_IFMA)

#include <array>
#include <utility>

#include "mod/ifma/scan.hpp"

namespace rsakit::mod::ifma {
namespace {

/// Four squarings then read a table of 32.
constexpr std::size_t pass_entries = 8;
using BlockScan = Scan<pass_entries>;

template <class Source>
IFMA_FUNCTION void reduce_blocks(Limb* out, Source source, Limb* records,
                                 const BlockReducer& reducer) noexcept {
    BlockColumns(source, NoScan(), records, reducer).reduce_into(out);
}

/// There is one for each length: with a pointer to each entry, which the registers have no room
/// for, the scan takes twice as long.
template <std::size_t Blocks>
IFMA_FUNCTION void square_and_scan(Limb* out, const Limb* a, Limb* records,
                                   const BlockReducer& reducer, BlockScan& scan) noexcept {
    const FixedPass<pass_entries, 2 * Blocks> pass{scan.next_pass(2 * Blocks)};
    BlockColumns(Squaring{a}, pass, records, reducer).reduce_into(out);
}

template <std::size_t... Extra>
constexpr auto scanning_squares(std::index_sequence<Extra...> /*lengths*/) noexcept {
    return std::array{square_and_scan<least_blocks + Extra>...};
}

IFMA_FUNCTION void sum_pairs(Limb* out, const Limb* fold, std::size_t count) noexcept {
    for (std::size_t k = 1; k + 2 < 2 * count; ++k) {
        for (std::size_t j = k / 2 + 1; j <= k && j < count; ++j, out += block_size) {
            store_block(out, plus(load_block(fold + (k - j) * block_size), fold + j * block_size));
        }
    }
}

/// Scratch is room for a number to reduce, then the records of the places.
class BlockRing final : public FoldingRing {
public:
    BlockRing(Span<const Modulus> moduli, std::size_t blocks)
        : FoldingRing(moduli, 2 * blocks, blocks * (2 * block_size + place::size) / slots, 0,
                      block_radix),
          table_((1 + blocks + (blocks - 1) * (blocks - 2) / 2) * block_size) {
        Limb* const quotient_factor = table_.data();
        Limb* const fold = quotient_factor + block_size;
        Limb* const fold_pairs = fold + blocks * block_size;
        for (std::size_t lane = 0; lane < slots; ++lane) {
            InversePowers power(moduli[lane]);
            quotient_factor[lane] = power.step(block_radix.even);
            quotient_factor[slots + lane] = power.step(block_radix.odd);
            put(fold, lane, power.value());
        }
        sum_pairs(fold_pairs, fold, blocks - 1);
        reducer_ = {blocks, modulus_digits(), fold, quotient_factor, fold_pairs};
    }

    void multiply(Limb* out, const Limb* a, const Limb* b, Limb* scratch) const override {
        reduce(out, Multiplying{a, b}, scratch);
    }

    void square(Limb* out, const Limb* a, std::size_t times, Limb* scratch) const override {
        for (; times > 0; --times, a = out) reduce(out, Squaring{a}, scratch);
    }

    void square_and_select(Limb* out, const Limb* a, std::size_t times, Limb* scratch,
                           const Lookup& lookup) const override {
        static constexpr auto by_length =
            scanning_squares(std::make_index_sequence<most_blocks - least_blocks + 1>());
        BlockScan scan(*this, lookup, times);
        for (; times > 0 && !scan.done(); --times, a = out) {
            by_length[reducer_.blocks - least_blocks](out, a, records(scratch), reducer_, scan);
        }
        square(out, a, times, scratch);
    }

private:
    void reduce_digits(Limb* out, Limb* scratch) const noexcept override {
        reduce(out, Given{scratch}, scratch);
    }

    template <class Source>
    void reduce(Limb* out, Source source, Limb* scratch) const noexcept {
        reduce_blocks(out, source, records(scratch), reducer_);
    }

    Limb* records(Limb* scratch) const noexcept { return scratch + 2 * layout().element_limbs; }

    LimbBuffer table_;
    BlockReducer reducer_{};
};

}  // namespace

std::unique_ptr<TunedRing> make_block_ring(Span<const Modulus> moduli) {
    return std::make_unique<BlockRing>(moduli, blocks_for(longest_bits(moduli)));
}

}  // namespace rsakit::mod::ifma

#endif
