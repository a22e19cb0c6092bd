// The ifma kernel: delayed carry on AVX-512's 52-bit multiply-add.
//
// A number is a list of digits in radix B = 2^52, each in a 64-bit slot. One instruction adds the
// low halves of eight digit products to eight columns, another adds the high halves. The spare bits
// let a signed column take 2048 halves before anything has to be carried.
//
//     block_ring.cpp   eight lanes, one in each slot, in blocks of two digits: the usual key sizes
//     strip_ring.cpp   the same in strips of single digits: any size
//     chain_ring.cpp   one to four lanes, each along vectors of its own: up to about 2048 bits
//     unrolled.cpp     two lanes that share their vectors, in registers
//     looped.cpp       one or two lanes in memory: any size
//     multiplier.cpp   plain products
//     forms.hpp        which ring takes which moduli
//     vector.hpp       the instructions
//     bounds.hpp       why nothing overflows
//
// Montgomery reduction is slow on a wide machine, because each quotient digit waits for the one
// before. So all the rings *fold* instead. To clear a low digit x, they add x times the residue
// of B^-k to the columns k places higher, which leaves the value the same modulo m. Those residues
// come from a table, and x is ready as it stands. Only the last digit takes a Montgomery step.
// Chains fold the high digits down, and need none.
//
// Blocks and chains also get two terms from one multiply, at the price of additions.
//
// No branch or address depends on a digit, and carries are exact: there is no rare slow path.
#pragma once

#include "mod/ifma/vector.hpp"

#if defined(RSAKIT_HAS_IFMA)

#include <memory>

#include "mod/digit_ring.hpp"
#include "mod/ifma/forms.hpp"
#include "mul/multiplier.hpp"

namespace rsakit::mod::ifma {

IFMA_INLINE Vector digit_of(Vector column) noexcept {
    return bit_and(column, splat(max_digit));
}
IFMA_INLINE Vector carry_of(Vector column) noexcept {
    return shift_right_signed<radix_bits>(column);
}

/// What a reduction reads. All of it is as secret as the moduli.
struct Reducer {
    std::size_t vectors;  ///< In an element.
    const Limb* modulus;
    const Limb* quotient_factors;
    /// Each weight is at most the modulus. Of n weights, vector v of weight r is at v * n + r.
    const Limb* fold_table;
};

/// The part that the rings in Montgomery form share. Elements are whole vectors, and digits are
/// below B.
class FoldingRing : public DigitRing {
public:
    void load_any(Limb* out, const LimbView* values, Limb* scratch) const final;
    void select(const Lookup& lookup) const noexcept final;

protected:
    /// The derived ring fills the fold table.
    FoldingRing(Span<const Modulus> moduli, std::size_t vectors, std::size_t scratch_vectors,
                std::size_t fold_weights, Radix radix = radix_bits, std::size_t squarings_owed = 0);

    const Reducer& reducer() const noexcept { return reducer_; }
    Limb* fold_table() noexcept { return fold_table_.data(); }
    /// The last weight becomes 2^-last_bits, and each of the others 2^-step_bits times the next.
    void fill_fold_table(std::size_t last_bits, std::size_t step_bits);

private:
    void put_bits(Limb* element, const Limb* positions) const noexcept final;
    bool divide_by_r(Limb* out, const Limb* a, Limb* scratch) const final;

    /// out = x / R, for the digits of x at the start of scratch, twice as many as an element has.
    /// If x is below R^2 / 2, then out is below R.
    virtual void reduce_digits(Limb* out, Limb* scratch) const noexcept = 0;

    std::size_t fold_weights_;
    LimbBuffer fold_table_;
    Reducer reducer_;
};

// Each takes the moduli that form_for gives it.
std::unique_ptr<TunedRing> make_strip_ring(Span<const Modulus> moduli);
std::unique_ptr<TunedRing> make_block_ring(Span<const Modulus> moduli);
std::unique_ptr<TunedRing> make_chain_ring(Span<const Modulus> moduli);
std::unique_ptr<TunedRing> make_unrolled_ring(Span<const Modulus> moduli);
std::unique_ptr<TunedRing> make_looped_ring(Span<const Modulus> moduli);
std::unique_ptr<mul::Multiplier> make_multiplier();

}  // namespace rsakit::mod::ifma

#endif
