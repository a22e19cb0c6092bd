// The portable kernel: Comba's column order with a delayed carry, fused with Montgomery reduction.
//
//     column k  =  sum over i + j = k of (a[i] b[j] + q[i] m[j])  +  carry
//
// Quotient digit q[k] is chosen to clear column k, and the columns from n up are the result.
// Spare bits let Karatsuba's identity work on single digits, which halves the multiplications:
//
//     x[i] y[j] + x[j] y[i]  =  (x[i] - x[j]) (y[j] - y[i])  +  x[i] y[i]  +  x[j] y[j]
//
// A column's x[i] y[i] terms run over a range of i that only grows or shrinks by one, so they are
// kept as a running sum. A square needs no such help: it doubles a[i] a[j].
//
// Without that identity it computes this, in the notation of docs/internals/kernels.md:
//
//     def multiply(a, b, m, n, B):
//         M, q, out, column = digits(m, n, B), [0] * n, [], 0
//         for k in range(2 * n):
//             column += sum(a[i] * b[k - i] + q[i] * M[k - i] for i in range(n) if 0 <= k - i < n)
//             if k < n:
//                 q[k] = column * pow(-m, -1, B) % B
//                 column += q[k] * M[0]
//             column, digit = divmod(column, B)
//             out.append(digit)
//         return out[n:]
#include <algorithm>

#include "mod/digit_ring.hpp"
#include "mod/kernel.hpp"
#include "mod/portable/bounds.hpp"
#include "mod/portable/column.hpp"
#include "mod/portable/multiplier.hpp"

namespace rsakit::mod {
namespace portable {
namespace {

/// All that belongs to one digit position, together, so that a column needs only two pointers.
struct [[gnu::may_alias]] Place {
    Limb a;
    Limb b;  ///< Twice `a`, in a square.
    Limb q;
    Limb m;
    Column diagonal;  ///< q * m, plus a * b in a product.
};

/// Calls visit(count - 1) down to visit(0). The last calls are straight code that is entered part
/// way, so their indices are constants, and all columns share it. `count` is public.
template <class Visit>
[[gnu::always_inline]] inline void count_down(std::size_t count, Visit visit) noexcept {
    // clang-format off
#define RSAKIT_RUNG(n) case n: visit((n) - 1); [[fallthrough]];
    switch (count) {
        default:
            while (count > 17) visit(--count);
            [[fallthrough]];
        RSAKIT_RUNG(17) RSAKIT_RUNG(16) RSAKIT_RUNG(15) RSAKIT_RUNG(14) RSAKIT_RUNG(13)
        RSAKIT_RUNG(12) RSAKIT_RUNG(11) RSAKIT_RUNG(10) RSAKIT_RUNG(9) RSAKIT_RUNG(8)
        RSAKIT_RUNG(7) RSAKIT_RUNG(6) RSAKIT_RUNG(5) RSAKIT_RUNG(4) RSAKIT_RUNG(3)
        RSAKIT_RUNG(2) RSAKIT_RUNG(1)
        case 0:
            break;
    }
#undef RSAKIT_RUNG
    // clang-format on
}

/// One Montgomery product, a = a * b / R, in place.
template <std::size_t Radix, bool Square>
class Product {
public:
    Product(Place* places, const Limb* modulus_gaps, Limb quotient_factor) noexcept
        : places_(places), gaps_(modulus_gaps), quotient_factor_(quotient_factor) {}

    /// Column k < n, which is summed with q[k] = 0 and then decides q[k].
    [[gnu::always_inline]] void clear_column(std::size_t k) noexcept {
        Place& place = places_[k];
        place.q = 0;
        Column diagonal;
        Column sum = diagonals_;
        if constexpr (!Square) {
            diagonal = Column::product(place.a, place.b);
            sum.add(diagonal);
        }
        add_pairs(sum, 0, k);

        const Limb q = (sum.low * quotient_factor_) & low_bits(Radix);
        sum.add_product(q, places_[0].m);
        carry_ = sum.carry(Radix);
        if constexpr (Square) {
            diagonal = Column::product(q, place.m);
        } else {
            diagonal.add_product(q, place.m);
        }
        diagonals_.add(diagonal);
        place.q = q;
        place.diagonal = diagonal;
    }

    /// Column n + k, which is digit k of the result. No later column reads place k.
    [[gnu::always_inline]] void emit_column(std::size_t k, std::size_t n) noexcept {
        diagonals_.subtract(places_[k].diagonal);
        Column sum = diagonals_;
        add_pairs(sum, k + 1, n - 1);
        carry_ = sum.carry(Radix);
        places_[k].a = sum.low & low_bits(Radix);
        if constexpr (Square) places_[k].b = 2 * places_[k].a;
    }

private:
    /// Pair i is the places i steps in from the two ends. The work goes outwards, and takes the
    /// carry last, so that it can start before the column below ends.
    [[gnu::always_inline]] void add_pairs(Column& sum, std::size_t first,
                                          std::size_t last) noexcept {
        // Digits stay in memory: kept in registers from column to column, they would only spill.
        asm volatile("" ::: "memory");
        const Place* low = places_ + first;
        const Place* high = places_ + last;
        const std::size_t count = last + 1 - first;
        const std::size_t pairs = count / 2;
        if (Square && count % 2 != 0) sum.add_product(low[pairs].a, low[pairs].a);

        Column reduction;  // Summed apart, since two short runs of additions beat one long one.
        const auto add_pair = [&](std::size_t i) __attribute__((always_inline)) {
            const Place& x = low[i];
            const Place& y = *(high - i);
            if constexpr (Square) {
                sum.add_product(x.a, y.b);
            } else {
                sum.add_product(x.a - y.a, y.b - x.b);
            }
            reduction.add_product(x.q - y.q, gaps_[i]);
        };
        count_down(pairs, add_pair);
        gaps_ += pairs;
        sum.add(reduction);
        sum.add(carry_);
    }

    Place* places_;
    const Limb* gaps_;  ///< Those of the next column.
    Limb quotient_factor_;
    Column diagonals_;
    Column carry_;
};

/// `Digits` is zero for a ring whose length is known only at run time.
template <std::size_t Radix, std::size_t Digits = 0>
class PortableRing final : public DigitRing {
public:
    explicit PortableRing(Span<const Modulus> moduli, std::size_t digits = Digits)
        : DigitRing(moduli, {Radix, digits, round_up(digits, 2), digits * place_limbs}) {
        // m[j] - m[i] for i < j, column by column.
        const Limb* m = modulus_digits();
        modulus_gaps_.reserve(digits * digits / 2);
        for (std::size_t column = 0; column < 2 * digits; ++column) {
            for (std::size_t j = std::min(column, digits - 1); 2 * j > column; --j) {
                modulus_gaps_.push_back(m[j] - m[column - j]);
            }
        }
    }

    void multiply(Limb* out, const Limb* a, const Limb* b, Limb* scratch) const override {
        auto* places = reinterpret_cast<Place*>(scratch);
        for (std::size_t i = 0; i < digits(); ++i) set(places, i, a[i], b[i]);
        product<false>(places);
        for (std::size_t i = 0; i < digits(); ++i) out[i] = places[i].a;
    }

    void square(Limb* out, const Limb* a, std::size_t times, Limb* scratch) const override {
        auto* places = reinterpret_cast<Place*>(scratch);
        for (std::size_t i = 0; i < digits(); ++i) set(places, i, a[i], 2 * a[i]);
        for (; times > 0; --times) product<true>(places);
        for (std::size_t i = 0; i < digits(); ++i) out[i] = places[i].a;
    }

private:
    static constexpr std::size_t place_limbs = sizeof(Place) / sizeof(Limb);

    std::size_t digits() const noexcept { return Digits != 0 ? Digits : digit_layout().digits; }

    void set(Place* places, std::size_t i, Limb a, Limb b) const noexcept {
        places[i].a = a;
        places[i].b = b;
        places[i].m = modulus_digits()[i];
    }

    template <bool Square>
    void product(Place* places) const noexcept {
        Product<Radix, Square> columns(places, modulus_gaps_.data(), quotient_factors()[0]);
        if constexpr (Digits != 0) {
#pragma GCC unroll 64
            for (std::size_t k = 0; k < Digits; ++k) columns.clear_column(k);
#pragma GCC unroll 64
            for (std::size_t k = 0; k < Digits; ++k) columns.emit_column(k, Digits);
        } else {
            const std::size_t n = digits();
            for (std::size_t k = 0; k < n; ++k) columns.clear_column(k);
            for (std::size_t k = 0; k < n; ++k) columns.emit_column(k, n);
        }
    }

    WipedVector<Limb> modulus_gaps_;
};

/// The primes of a 2048-bit key have their columns unrolled. Longer ones would outgrow the CPU's
/// cache of decoded instructions, and lose.
constexpr std::size_t unrolled_digits = digits_for(1024, 61);
static_assert(radix_for_bits(unrolled_digits * 61) == 61);

std::unique_ptr<TunedRing> make_ring(Span<const Modulus> moduli) {
    const std::size_t radix = radix_for_bits(moduli[0].bits());
    const std::size_t digits = digits_for(moduli[0].bits(), radix);
    if (digits == unrolled_digits) {
        return std::make_unique<PortableRing<61, unrolled_digits>>(moduli);
    }
    static_assert(radix_for_bits(1) == 61 && radix_for_bits(max_tuned_bits) == 59);
    if (radix == 61) return std::make_unique<PortableRing<61>>(moduli, digits);
    if (radix == 60) return std::make_unique<PortableRing<60>>(moduli, digits);
    return std::make_unique<PortableRing<59>>(moduli, digits);
}

}  // namespace
}  // namespace portable

const Kernel* portable_kernel() noexcept {
    static constexpr Kernel kernel = {1, 1, 1, portable::make_ring, portable::make_multiplier};
    return &kernel;
}

}  // namespace rsakit::mod
