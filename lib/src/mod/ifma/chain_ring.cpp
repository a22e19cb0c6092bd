// A ring with one chain for each lane, one after the other in an element. See chain.hpp first.
#include "mod/ifma/chain.hpp"

#if defined(RSAKIT_HAS_IFMA)

#include <array>
#include <vector>

#include "mod/ifma/scan.hpp"
#include "num/limbs.hpp"

namespace rsakit::mod::ifma {
namespace {

/// From the top weight of a table, finds each weight below by a Montgomery step, which keeps it at
/// most m. Then takes the products T0 T1 off the columns that a fold starts from.
template <class Chain>
IFMA_FUNCTION void complete_table(Limb* table, const Limb* modulus,
                                  const Limb* quotient_factor) noexcept {
    constexpr std::size_t V = Chain::vectors;
    Vector weight[V];
    Columns products[V];
    IFMA_UNROLL for (std::size_t v = 0; v < V; ++v) {
        weight[v] = load(table, Chain::weight_at(Chain::weights - 1) + v);
        products[v] = no_columns();
    }
    for (std::size_t r = Chain::weights - 1; r-- > 0;) {
        const Vector q = ChainCarry::digit(
            add_low_product(zero(), broadcast<1>(weight[0]), broadcast<1>(quotient_factor)));
        ChainCarry carry;
        Vector columns[V + 1];
        IFMA_UNROLL for (std::size_t v = 0; v < V; ++v) {
            Columns sum = {weight[v], zero()};
            sum.add_product(q, load(modulus, v));
            columns[v] = carry.whole(sum);
        }
        columns[V] = zero();
        IFMA_UNROLL for (std::size_t v = 0; v < V; ++v) {
            const Vector above = weight[v];
            weight[v] = add(ChainCarry::digit(moved_down<1>(columns[v], columns[v + 1])),
                            ChainCarry::carry(columns[v]));
            store(table, Chain::weight_at(r) + v, weight[v]);
            if (r % 2 == 0) products[v].add_product(weight[v], above);
        }
    }
    IFMA_UNROLL for (std::size_t v = 0; v < V; ++v) {
        const Vector bias =
            choose(places_below(Chain::weight_digits, v), splat(low_column_bias), zero());
        store(table, v, subtract(add_from(bias, table, v), products[v].low));
        store(table, V + v, subtract(load(table, V + v), products[v].high));
    }
}

/// Scratch is a product for each lane, then an element.
template <class Chain>
class ChainRing final : public TunedRing {
public:
    explicit ChainRing(Span<const Modulus> moduli)
        : TunedRing(moduli, moduli.size() * lane_size, moduli.size() * (product_size + lane_size)),
          tables_(moduli.size() * table_size) {
        for (std::size_t lane = 0; lane < moduli.size(); ++lane) {
            fill_table(tables_.data() + lane * table_size, moduli[lane]);
        }
    }

    void identity(Limb* out) const noexcept override {
        std::fill_n(out, layout().element_limbs, 0);
        for (std::size_t lane = 0; lane < layout().lanes; ++lane) out[lane * lane_size] = 1;
    }

    void load(Limb* out, const LimbView* values, Limb* /*scratch*/) const override {
        std::fill_n(out, layout().element_limbs, 0);
        for (std::size_t lane = 0; lane < layout().lanes; ++lane) {
            to_digits(out + lane * lane_size, 1, Chain::weight_digits, chain_radix_bits,
                      values[lane]);
        }
    }

    // Horner's rule on pieces of L digits. A fold takes its lowest columns from two factors, so a
    // piece is also given to it as itself times one.
    void load_any(Limb* out, const LimbView* values, Limb* scratch) const override {
        constexpr std::size_t L = Chain::digits;
        const std::size_t lanes = layout().lanes;
        std::size_t longest = 1;
        for (std::size_t i = 0; i < lanes; ++i) longest = std::max(longest, values[i].size());
        const std::size_t count = round_up(divide_up(longest * limb_bits, chain_radix_bits), L);
        LimbBuffer digits(lanes * count);
        for (std::size_t lane = 0; lane < lanes; ++lane) {
            to_digits(&digits[lane * count], 1, count, chain_radix_bits, values[lane]);
        }
        Limb* const one = scratch + lanes * product_size;
        identity(one);
        std::fill_n(out, layout().element_limbs, 0);
        for (std::size_t end = count; end > 0; end -= L) {
            for (std::size_t lane = 0; lane < lanes; ++lane) {
                const Limb* piece = &digits[lane * count + end - L];
                Limb* const above = std::copy_n(piece, L, scratch + lane * product_size);
                std::copy_n(out + lane * lane_size, L, above);
                std::copy_n(piece, L, out + lane * lane_size);
            }
            if (end != count) fold_lanes<false>(out, out, one, scratch);
        }
    }

    void store(Limb* values, const Limb* a, Limb* scratch) const override {
        constexpr std::size_t size = limbs_for_bits(Chain::digits * chain_radix_bits);
        static_assert(2 * size + 2 <= product_size);
        std::fill_n(values, layout().lanes * width(), 0);
        for (std::size_t lane = 0; lane < layout().lanes; ++lane) {
            from_digits(scratch, size, a + lane * lane_size, 1, Chain::digits, chain_radix_bits);
            modulus(lane).remainder(values + lane * width(), {scratch, size}, scratch + size);
        }
    }

    void multiply(Limb* out, const Limb* a, const Limb* b, Limb* scratch) const override {
        multiply_lanes<false>(scratch, a, b);
        fold_lanes<false>(out, a, b, scratch);
    }

    void square(Limb* out, const Limb* a, std::size_t times, Limb* scratch) const override {
        for (; times > 0; --times, a = out) {
            multiply_lanes<true>(scratch, a, a);
            fold_lanes<true>(out, a, a, scratch);
        }
    }

    void select(const Lookup& lookup) const noexcept override {
        static constexpr std::array by_lanes = {select_lanes<1>, select_lanes<2>, select_lanes<3>,
                                                select_lanes<most_chains>};
        by_lanes[layout().lanes - 1](lookup);
    }

private:
    static constexpr std::size_t lane_size = Chain::vectors * slots;
    static constexpr std::size_t product_size = Chain::product_vectors * slots;
    static constexpr std::size_t table_size = Chain::table_vectors * slots;

    /// A chain holds a residue as itself.
    std::size_t r_bits() const noexcept override { return 0; }

    void put_bits(Limb* element, const Limb* positions) const noexcept override {
        for (std::size_t lane = 0; lane < layout().lanes; ++lane) {
            put_bit(element + lane * lane_size, 1, lane_size, chain_radix_bits, positions[lane]);
        }
    }

    template <bool Square>
    IFMA_FUNCTION void multiply_lanes(Limb* products, const Limb* a, const Limb* b) const noexcept {
        for (std::size_t at = 0; at < layout().element_limbs; at += lane_size) {
            Chain::template multiply<Square>(afresh(products), afresh(a + at), b + at);
            products += product_size;
        }
    }

    template <bool Square>
    IFMA_FUNCTION void fold_lanes(Limb* out, const Limb* a, const Limb* b,
                                  const Limb* products) const noexcept {
        const Limb* table = tables_.data();
        for (std::size_t at = 0; at < layout().element_limbs; at += lane_size) {
            Chain::template fold<Square>(out + at, afresh(products), afresh(a + at), b + at,
                                         afresh(table));
            products += product_size;
            table += table_size;
        }
    }

    /// All at once: one lane alone would wait for each merge before the next.
    template <std::size_t Lanes>
    IFMA_FUNCTION static void select_lanes(const Lookup& lookup) noexcept {
        Vector wanted[Lanes];
        IFMA_UNROLL for (std::size_t lane = 0; lane < Lanes; ++lane) {
            wanted[lane] = broadcast<1>(lookup.digits + lane);
        }
        scan<Chain::vectors>(lookup.out, lookup.table, lookup.entries, Lanes * lane_size, wanted);
    }

    /// A fold starts from the biases, and from what makes them up to a multiple of m.
    static void fill_table(Limb* table, const Modulus& m) {
        const auto put = [](Limb* out, LimbView value) {
            to_digits(out, 1, Chain::weight_digits, chain_radix_bits, value);
        };
        table[lane_size + Chain::weight_digits - 1] = top_column_bias;
        std::vector<Limb> columns(Chain::weight_digits, low_column_bias);
        columns.push_back(top_column_bias << (radix_bits - chain_radix_bits));
        std::vector<Limb> bias(limbs_for_bits(Chain::digits * chain_radix_bits));
        from_digits(bias.data(), bias.size(), columns.data(), 1, columns.size(), chain_radix_bits);
        SecretNat rest = m.remainder(bias);
        limbs::subtract(rest.data(), m, rest);
        put(table, rest);

        put(table + Chain::weight_at(Chain::weights - 1) * slots,
            m.power_of_two((2 * Chain::digits - 1) * chain_radix_bits));
        LimbBuffer digits(lane_size + 1);
        put(digits.data(), m);
        const Limb factor = limbs::negated_inverse(m.data()[0]);
        to_digits(&digits[lane_size], 1, 1, chain_radix_bits, {&factor, 1});
        complete_table<Chain>(table, digits.data(), &digits[lane_size]);
    }

    LimbBuffer tables_;
};

/// The first of these chains that the moduli fit.
template <class Chain, class... Longer>
std::unique_ptr<TunedRing> make_shortest(Span<const Modulus> moduli) {
    if constexpr (sizeof...(Longer) > 0) {
        if (longest_bits(moduli) > chain_bits(Chain::digits))
            return make_shortest<Longer...>(moduli);
    }
    return std::make_unique<ChainRing<Chain>>(moduli);
}

}  // namespace

// The counts of late vectors are those that are fastest on a Zen 5.
std::unique_ptr<TunedRing> make_chain_ring(Span<const Modulus> moduli) {
    return make_shortest<Chain<chain_sizes[0], 1>, Chain<chain_sizes[1], 1>,
                         Chain<chain_sizes[2], 3>, Chain<chain_sizes[3], 4>>(moduli);
}

}  // namespace rsakit::mod::ifma

#endif
