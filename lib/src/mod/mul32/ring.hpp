// A ring of the avx2 or avx512 kernel: a product into column sums, and their reduction.
#pragma once

#include "mod/digit_ring.hpp"
#include "mod/mul32/bounds.hpp"
#include "mod/mul32/product.hpp"

namespace rsakit::mod::MUL32 {

/// A few vectors of a table look-up, gathered in registers from every entry.
struct SelectTile {
    Limb* out;
    const Limb* table;
    std::size_t entries;
    std::size_t entry_limbs;
    Vector wanted;

    template <std::size_t Width>
    MUL32_INLINE void run() const noexcept {
        Vector tile[Width] = {};
        Vector countdown = wanted;
        const Limb* entry = table;
        for (std::size_t i = 0; i < entries; ++i, entry += entry_limbs) {
            const Vector chosen = pin(ones_where_equal(countdown, zero()));
            countdown = subtract(countdown, splat(1));
#pragma GCC unroll 32
            for (std::size_t v = 0; v < Width; ++v)
                tile[v] = pin(bit_or(tile[v], bit_and(load(entry, v), chosen)));
        }
#pragma GCC unroll 32
        for (std::size_t v = 0; v < Width; ++v) store(out, v, tile[v]);
    }
};

/// `Reduction::reduce(out, sums, room)` sets out = sums / R and leaves the sums zero. Its room is
/// one number long, has a vector of zeros on either side, and may be `out`.
template <class Reduction>
class VectorRing final : public DigitRing {
public:
    explicit VectorRing(Span<const Modulus> moduli)
        : DigitRing(moduli, layout_for(longest_bits(moduli))),
          vectors_(layout().element_limbs / slots),
          strips_(vectors_, tiling.tallest_strip),
          select_tiles_(vectors_, tiling.widest_select),
          reduction_(moduli, digit_layout().radix.even, vectors_) {}

    MUL32_TARGET void multiply(Limb* out, const Limb* a, const Limb* b,
                               Limb* scratch) const override {
        copy(padded(scratch), a);
        add_product<lanes>(sums(scratch), padded(scratch), vectors_, b, strips_);
        reduction_.reduce(out, sums(scratch), padded(scratch));
    }

    MUL32_TARGET void square(Limb* out, const Limb* a, std::size_t times,
                             Limb* scratch) const override {
        copy(padded(scratch), a);
        for (; times > 0; --times) {
            add_square<lanes>(sums(scratch), padded(scratch), vectors_, strips_);
            reduction_.reduce(times > 1 ? padded(scratch) : out, sums(scratch), padded(scratch));
        }
    }

    MUL32_TARGET void select(const Lookup& lookup) const noexcept override {
        SelectTile tile = {lookup.out, lookup.table, lookup.entries, layout().element_limbs,
                           broadcast<lanes>(lookup.digits)};
        for (std::size_t i = 0; i < select_tiles_.count(); ++i) {
            run_with_size<shortest_strip, tiling.widest_select>(select_tiles_[i], tile);
            tile.out += select_tiles_[i] * slots;
            tile.table += select_tiles_[i] * slots;
        }
    }

private:
    static constexpr std::size_t lanes = Reduction::lanes;

    static DigitLayout layout_for(std::size_t bits) noexcept {
        const auto [radix, vectors] = shape_for<typename Reduction::Bounds>(bits, span<lanes>);
        return {radix, vectors * span<lanes>, vectors * slots, (3 * vectors + 2) * slots};
    }

    // Scratch, in vectors:  | zero | operand, later the reduction's room | zero | 2n sums |
    // The sums are zero between operations.
    static Limb* padded(Limb* scratch) noexcept { return scratch + slots; }
    Limb* sums(Limb* scratch) const noexcept { return scratch + (vectors_ + 2) * slots; }

    MUL32_INLINE void copy(Limb* out, const Limb* a) const noexcept {
#pragma GCC unroll 4
        for (std::size_t v = 0; v < vectors_; ++v) MUL32::store(out, v, pin(MUL32::load(a, v)));
    }

    std::size_t vectors_;
    EvenParts strips_;
    EvenParts select_tiles_;
    Reduction reduction_;
};

}  // namespace rsakit::mod::MUL32
