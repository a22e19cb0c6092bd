// The ring of eight lanes. See strips.hpp and strip_reduction.hpp first. Each lane computes this,
// in the notation of docs/internals/kernels.md:
//
//     def multiply(a, b, m, L, B):
//         c = [0] * (2 * L + 1)
//         for i in range(L):
//             add_halves(c, i, a[i], b, B)
//         for i in range(L - 1):  # Fold each low digit one place up.
//             add_halves(c, i + 1, c[i] % B, digits(pow(B, -1, m), L, B), B)
//             c[i + 1] += c[i] // B
//         q = c[L - 1] * pow(-m, -1, B) % B  # The last takes a Montgomery step.
//         add_halves(c, L - 1, q, digits(m, L, B), B)
//         return carried(c[L - 1 :], B)[1 : L + 1]
#include "mod/ifma/strip_reduction.hpp"

#if defined(RSAKIT_HAS_IFMA)

#include <algorithm>

namespace rsakit::mod::ifma {
namespace {

// One level of Karatsuba. With halves of h digits, a = a0 + a1 B^h, the middle of the product is
// (a0 + a1)(b0 + b1) - a0 b0 - a1 b1. The subtraction is done on columns, so some go negative.

/// The sums of halves are h digits each, and one bit that did not fit.
struct HalfSums {
    Vector a_bit;
    Vector b_bit;
};

/// Writes the digits of a0 + a1, then those of b0 + b1. `sums` may be a factor.
IFMA_INLINE HalfSums add_halves(Limb* sums, const Limb* a, const Limb* b, std::size_t h) noexcept {
    Carry a_sum{{sums}, zero()};
    Carry b_sum{{sums + h * slots}, zero()};
    for (std::size_t i = 0; i < h; ++i) {
        const Vector x = add(load(a, i), load(a, h + i));
        const Vector y = add(load(b, i), load(b, h + i));
        a_sum(0, x);
        b_sum(0, y);
    }
    return {a_sum.carry, b_sum.carry};
}

/// `columns` holds a0 b0 and a1 b1, and `middle` the product of the sums without their top bits.
IFMA_INLINE void add_middle(Limb* columns, const Limb* middle, const Limb* sums,
                            const HalfSums& top, std::size_t h) noexcept {
    for (std::size_t i = 0; i < h; ++i) {
        const Vector inner = subtract(load(columns, h + i), load(columns, 2 * h + i));
        const Vector lower = subtract(load(middle, i), load(columns, i));
        Vector upper = subtract(load(middle, h + i), load(columns, 3 * h + i));
        upper = add_low_product(upper, top.a_bit, load(sums, h + i));
        upper = add_low_product(upper, top.b_bit, load(sums, i));
        store(columns, h + i, add(lower, inner));
        store(columns, 2 * h + i, subtract(upper, inner));
    }
    store(columns, 3 * h, add_low_product(load(columns, 3 * h), top.a_bit, top.b_bit));
}

template <std::size_t H>
void product(Limb* columns, const Limb* a, const Limb* b, std::size_t digits) noexcept {
    if (a == b) return square_strips<H>(columns, a, digits * slots);
    multiply_strips<H>(columns, a, b, digits * slots);
}

/// `sums` and `middle` are scratch, each as long as an element. `sums` may be a factor.
template <std::size_t H>
IFMA_FUNCTION void karatsuba(Limb* columns, const Limb* a, const Limb* b, std::size_t h, Limb* sums,
                             Limb* middle) noexcept {
    const std::size_t half = h * slots;
    product<H>(columns, a, b, h);
    product<H>(columns + 2 * half, a + half, b + half, h);
    const HalfSums top = add_halves(sums, a, b, h);
    product<H>(middle, sums, a == b ? sums : sums + half, h);
    add_middle(columns, middle, sums, top, h);
}

/// As many entries in a pass as leave the multipliers busy, and their masks in registers.
using StripScan = Scan<3>;

/// Scratch is the 2L + 1 columns, then Karatsuba's middle product.
template <std::size_t H>
class BatchRing final : public FoldingRing {
public:
    BatchRing(Span<const Modulus> moduli, std::size_t digits)
        : FoldingRing(moduli, digits, (halves(digits) ? 3 : 2) * digits + 1, 1),
          upper_modulus_(digits * slots) {
        fill_fold_table(radix_bits, radix_bits);
        std::copy_n(modulus_digits() + slots, (digits - 1) * slots, upper_modulus_.data());
    }

    void multiply(Limb* out, const Limb* a, const Limb* b, Limb* scratch) const override {
        form_product(out, a, b, scratch);
        reduce_digits(out, scratch);
    }

    void square(Limb* out, const Limb* a, std::size_t times, Limb* scratch) const override {
        for (; times > 0; --times, a = out) multiply(out, a, a, scratch);
    }

    void square_and_select(Limb* out, const Limb* a, std::size_t times, Limb* scratch,
                           const Lookup& lookup) const override {
        StripScan scan(*this, lookup, times * (reducer().vectors / H));
        for (; times > 0 && !scan.done(); --times, a = out) {
            form_product(out, a, a, scratch);
            reduce_strips<H>(out, scratch, reducer(), upper_modulus_.data(), scan);
        }
        square(out, a, times, scratch);
    }

private:
    /// Whether Karatsuba pays: from 40 digits, if each half is whole strips.
    static constexpr bool halves(std::size_t digits) noexcept {
        return digits >= 40 && digits % (2 * H) == 0;
    }

    /// Leaves the columns in `scratch`. `spare` is an element to work in, and may be a factor.
    void form_product(Limb* spare, const Limb* a, const Limb* b, Limb* scratch) const noexcept {
        const std::size_t digits = reducer().vectors;
        if (!halves(digits)) return product<H>(scratch, a, b, digits);
        karatsuba<H>(scratch, a, b, digits / 2, spare, scratch + (2 * digits + 1) * slots);
    }

    // In this layout, digits are columns as they stand.
    void reduce_digits(Limb* out, Limb* columns) const noexcept override {
        NoScan no_scan;
        reduce_strips<H>(out, columns, reducer(), upper_modulus_.data(), no_scan);
    }

    LimbBuffer upper_modulus_;
};

/// The relative time of a product padded to whole strips. A step costs about half a row more than
/// its multiply-adds, which favours tall strips.
constexpr std::size_t cost(std::size_t digits, std::size_t height) noexcept {
    const std::size_t padded = round_up(digits, height);
    return padded * (padded / height) * (2 * height + 1);
}

/// The ring with the cheapest of these heights.
template <std::size_t H, std::size_t... Others>
std::unique_ptr<TunedRing> make_cheapest(Span<const Modulus> moduli, std::size_t digits) {
    if constexpr (sizeof...(Others) > 0) {
        if (((cost(digits, Others) < cost(digits, H)) || ...)) {
            return make_cheapest<Others...>(moduli, digits);
        }
    }
    return std::make_unique<BatchRing<H>>(moduli, round_up(digits, H));
}

}  // namespace

std::unique_ptr<TunedRing> make_strip_ring(Span<const Modulus> moduli) {
    const std::size_t digits = batch_bound.digits_for(longest_bits(moduli));
    return make_cheapest<max_height, 9, 8, 7, 5>(moduli, digits);
}

}  // namespace rsakit::mod::ifma

#endif
