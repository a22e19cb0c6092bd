// What the ifma rings share: the fold table, the ways in and out, and reading a table of powers.
#include "mod/ifma/scan.hpp"

#if defined(RSAKIT_HAS_IFMA)

#include <algorithm>
#include <vector>

#include "num/limbs.hpp"

namespace rsakit::mod::ifma {
namespace {

IFMA_FUNCTION void put_weight(Limb* table, std::size_t weights, const Limb* weight,
                              std::size_t vectors) noexcept {
    for (std::size_t v = 0; v < vectors; ++v) store(table, v * weights, load(weight, v));
}

/// Scans `Width` vectors at a time, for as long as that many are left.
template <std::size_t Width>
IFMA_INLINE void scan_by(Limb* out, const Limb* table, std::size_t entries, std::size_t vectors,
                         Vector wanted, std::size_t& done) noexcept {
    for (; done + Width <= vectors; done += Width) {
        scan<Width>(out + done * slots, table + done * slots, entries, vectors * slots, {wanted});
    }
}

IFMA_FUNCTION void select_entry(Limb* out, const Limb* table, std::size_t entries,
                                std::size_t vectors, LimbView digits) noexcept {
    const Vector wanted = digits.size() == 1   ? broadcast<1>(digits.data())
                          : digits.size() == 2 ? broadcast<2>(digits.data())
                                               : load_unaligned(digits.data());
    std::size_t done = 0;
    scan_by<10>(out, table, entries, vectors, wanted, done);
    scan_by<8>(out, table, entries, vectors, wanted, done);
    scan_by<5>(out, table, entries, vectors, wanted, done);
    scan_by<3>(out, table, entries, vectors, wanted, done);
    scan_by<1>(out, table, entries, vectors, wanted, done);
}

/// Eight lanes. Those of `value` that are at least the modulus lose it once. `difference` is
/// scratch.
IFMA_FUNCTION void reduce_once(Limb* value, Limb* difference, const Reducer& reducer,
                               Radix radix) noexcept {
    Vector borrow = zero();
    for (std::size_t i = 0; i < reducer.vectors; ++i, radix = radix.next()) {
        const Vector column = add(subtract(load(value, i), load(reducer.modulus, i)), borrow);
        store(difference, i, bit_and(column, splat(low_bits(radix.even))));
        borrow = shift_right_signed<limb_bits - 1>(column);
    }
    const Slots too_large = where_equal(borrow, zero());
    for (std::size_t i = 0; i < reducer.vectors; ++i) {
        store(value, i, choose(too_large, load(difference, i), load(value, i)));
    }
}

/// A negative distance counts as a long one, and shifts the bit out.
IFMA_FUNCTION void put_bit_in_each_lane(Limb* element, std::size_t digits, Radix radix,
                                        const Limb* positions) noexcept {
    Vector distance = load_unaligned(positions);
    for (std::size_t i = 0; i < digits; ++i, radix = radix.next()) {
        store(element, i, bit_and(shift_left(splat(1), distance), splat(low_bits(radix.even))));
        distance = subtract(distance, splat(radix.even));
    }
}

}  // namespace

FoldingRing::FoldingRing(Span<const Modulus> moduli, std::size_t vectors,
                         std::size_t scratch_vectors, std::size_t fold_weights, Radix radix,
                         std::size_t squarings_owed)
    : DigitRing(moduli, {radix, vectors * slots / moduli.size(), vectors * slots,
                         scratch_vectors * slots, squarings_owed}),
      fold_weights_(fold_weights),
      fold_table_(fold_weights * vectors * slots),
      reducer_{vectors, modulus_digits(), quotient_factors(), fold_table_.data()} {}

void FoldingRing::fill_fold_table(std::size_t last_bits, std::size_t step_bits) {
    const std::size_t lanes = layout().lanes;
    std::vector<InversePowers> powers;
    powers.reserve(lanes);
    for (std::size_t lane = 0; lane < lanes; ++lane) powers.emplace_back(modulus(lane));
    LimbBuffer weight(layout().element_limbs);
    for (std::size_t r = fold_weights_; r-- > 0;) {
        for (std::size_t lane = 0; lane < lanes; ++lane) {
            powers[lane].step(r + 1 == fold_weights_ ? last_bits : step_bits);
            put(weight.data(), lane, powers[lane].value());
        }
        put_weight(fold_table() + r * slots, fold_weights_, weight.data(), reducer_.vectors);
    }
}

// Horner's rule in base R. A reduction divides by R, and a product with R^2 multiplies by it, so
// the two together leave the residue of the digits so far. That is below R / 2, as the next
// reduction needs.
void FoldingRing::load_any(Limb* out, const LimbView* values, Limb* scratch) const {
    const std::size_t lanes = layout().lanes;
    const std::size_t size = layout().element_limbs;
    const DigitLayout& form = digit_layout();
    std::size_t pieces = 2;
    for (std::size_t lane = 0; lane < lanes; ++lane) {
        const std::size_t bits = values[lane].size() * limb_bits;
        while (pieces * form.radix.bits_in(form.digits) <= bits) ++pieces;
    }
    LimbBuffer digits(pieces * size);
    for (std::size_t lane = 0; lane < lanes; ++lane) {
        to_digits(&digits[lane], lanes, pieces * form.digits, form.radix, values[lane]);
    }
    std::copy_n(&digits[--pieces * size], size, out);
    while (pieces-- > 0) {
        std::copy_n(out, size, std::copy_n(&digits[pieces * size], size, scratch));
        reduce_digits(out, scratch);
        multiply(out, out, r_squared(), scratch);
    }
    multiply(out, out, r_squared(), scratch);
}

void FoldingRing::put_bits(Limb* element, const Limb* positions) const noexcept {
    if (layout().lanes < slots) return DigitRing::put_bits(element, positions);
    put_bit_in_each_lane(element, reducer_.vectors, digit_layout().radix, positions);
}

// With no product to add, the reduction of eight lanes leaves less than 2m.
bool FoldingRing::divide_by_r(Limb* out, const Limb* a, Limb* scratch) const {
    limbs::assign(scratch, 2 * layout().element_limbs, {a, layout().element_limbs});
    reduce_digits(out, scratch);
    if (layout().lanes < slots) return false;
    reduce_once(out, scratch, reducer_, digit_layout().radix);
    return true;
}

void FoldingRing::select(const Lookup& lookup) const noexcept {
    select_entry(lookup.out, lookup.table, lookup.entries, reducer_.vectors,
                 {lookup.digits, layout().lanes});
}

}  // namespace rsakit::mod::ifma

#endif
