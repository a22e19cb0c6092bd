// The whole kernel, at the width of the source file that includes it.
#pragma once

#include "mod/kernel.hpp"
#include "mod/mul32/vector.hpp"

#if defined(RSAKIT_HAS_MUL32)

#include "mod/mul32/fold.hpp"
#include "mod/mul32/pair_reduction.hpp"
#include "mod/mul32/ring.hpp"

namespace rsakit::mod::MUL32 {

inline std::unique_ptr<TunedRing> make_ring(Span<const Modulus> moduli) {
    if (moduli.size() == 1) return std::make_unique<VectorRing<FoldReduction<1>>>(moduli);
    if (moduli.size() == 2) return std::make_unique<VectorRing<FoldReduction<2>>>(moduli);
    return std::make_unique<VectorRing<PairReduction>>(moduli);
}

/// Plain products: the ring's strips, between conversions to and from the reduced radix.
class PlainMultiplier final : public mul::Multiplier {
public:
    std::size_t scratch_limbs(std::size_t operand_limbs) const noexcept override {
        return (4 * vectors_for(operand_limbs, radix_for_limbs(operand_limbs)) + 2) * slots;
    }

    void multiply(Limb* out, LimbView a, LimbView b, Limb* scratch) const override {
        product(out, a, b, scratch, false);
    }

    void square(Limb* out, LimbView a, Limb* scratch) const override {
        product(out, a, a, scratch, true);
    }

private:
    static std::size_t vectors_for(std::size_t limbs, std::size_t radix) noexcept {
        return mul32::vectors_for(limbs * limb_bits, radix, slots);
    }

    // Scratch:  | zero vector | a | zero vector | sums | b |
    static void product(Limb* out, LimbView a, LimbView b, Limb* scratch, bool square) noexcept {
        const std::size_t radix = radix_for_limbs(std::min(a.size(), b.size()));
        const std::size_t a_vectors = vectors_for(a.size(), radix);
        const std::size_t b_vectors = vectors_for(b.size(), radix);
        const std::size_t columns = (a_vectors + b_vectors) * slots;
        Limb* a_digits = scratch + slots;
        Limb* sums = a_digits + (a_vectors + 1) * slots;
        Limb* b_digits = sums + columns;

        std::fill(scratch, b_digits, 0);
        to_digits(a_digits, 1, a_vectors * slots, radix, a);
        const EvenParts strips(b_vectors, tiling.tallest_strip);
        if (square) {
            add_square<1>(sums, a_digits, a_vectors, strips);
        } else {
            to_digits(b_digits, 1, b_vectors * slots, radix, b);
            add_product<1>(sums, a_digits, a_vectors, b_digits, strips);
        }
        from_digits(out, a.size() + b.size(), sums, 1, columns, radix);
    }
};

inline std::unique_ptr<mul::Multiplier> make_multiplier() {
    return std::make_unique<PlainMultiplier>();
}

inline const Kernel* kernel() noexcept {
    static constexpr Kernel value = {2, slots, tiling.batch_threshold, make_ring, make_multiplier};
    return available() ? &value : nullptr;
}

}  // namespace rsakit::mod::MUL32

#endif
