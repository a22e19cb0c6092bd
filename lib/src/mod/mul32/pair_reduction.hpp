// Montgomery reduction for a batch. It finds the quotient whole, so that no product waits for
// another:
//
//     t = sums mod R
//     q = t * (-1/m) mod R          the low half of one product
//     result = (sums + q m) / R     the high half of another
//
// The two halves have as many terms as the digit-by-digit form, and since one factor of each is
// fixed, HalfProduct does them in half the multiplications. The diagonal terms that it leaves out
// enter as running sums, in the passes that resolve the carries. With fewer lanes those passes cost
// more than is saved.
//
// With its product, each lane computes this, in the notation of docs/internals/kernels.md:
//
//     def multiply(a, b, m, n, B):
//         c, q = [0] * (2 * n), [0] * (2 * n)
//         for i in range(n):
//             add_row(c, i, b[i], a)
//         c[: n + 1] = carried(c[: n + 1], B)
//         for i in range(n):  # Only the low half of this is needed,
//             add_row(q, i, c[i], digits(pow(-m, -1, B**n), n, B))
//         for i, digit in enumerate(carried(q, B)[:n]):  # and only the high half of this.
//             add_row(c, i, digit, digits(m, n, B))
//         return carried(c, B)[n:]
#pragma once

#include "mod/digit_ring.hpp"
#include "mod/mul32/bounds.hpp"
#include "mod/mul32/half_product.hpp"

namespace rsakit::mod::MUL32 {

/// Turns the column sums of a batch into digits, from the low end.
class ExactCarries {
public:
    MUL32_INLINE explicit ExactCarries(std::size_t radix) noexcept
        : radix_(splat(radix)), mask_(splat(low_bits(radix))), pending_(zero()) {}

    MUL32_INLINE Vector digits(Vector columns) noexcept {
        const Vector total = add(columns, pending_);
        pending_ = shift_right(total, radix_);
        return bit_and(total, mask_);
    }
    MUL32_INLINE Vector pending() const noexcept { return pending_; }

private:
    Vector radix_;
    Vector mask_;
    Vector pending_;
};

class PairReduction {
public:
    static constexpr std::size_t lanes = slots;
    using Bounds = PairBounds;

    PairReduction(Span<const Modulus> moduli, std::size_t radix, std::size_t digits)
        : radix_(radix),
          n_(digits),
          constants_(constants_of(moduli)),
          low_half_(inverse(), digits - 1),
          high_half_(modulus() + (digits - 1) * lanes, digits) {}

    MUL32_TARGET void reduce(Limb* out, Limb* sums, Limb* digits) const noexcept {
        const std::size_t top = n_ - 1;
        take_low_half(digits, sums);
        const Vector top_of_t = load(digits, top);
        low_half_.add_to(sums, digits);
        const Vector diagonals = take_quotient(digits, sums);

        // Two columns below R are computed too. The low half adds up to a multiple of R, and what
        // is left out is worth less than n + 3 in its top digit, so rounding up gives its carry.
        // The lower of the two pairs the top digit with the zero before the number.
        store(sums, top - 1, diagonals);
        store(sums, top, add(add(diagonals, top_of_t), splat(low_bits(radix_))));
        high_half_.add_to(sums + 2 * top * lanes, digits + top * lanes);
        take_result(out, sums, diagonals);
    }

private:
    // Constants, in vectors:  | -1/m mod R | zero | m |
    const Limb* inverse() const noexcept { return constants_.data(); }
    const Limb* modulus() const noexcept { return inverse() + (n_ + 1) * lanes; }

    LimbBuffer constants_of(Span<const Modulus> moduli) const {
        LimbBuffer constants((2 * n_ + 1) * lanes);
        for (std::size_t lane = 0; lane < lanes; ++lane) {
            InversePowers powers(moduli[lane]);
            for (std::size_t k = 0; k < n_; ++k) constants[k * lanes + lane] = powers.step(radix_);
            to_digits(&constants[(n_ + 1) * lanes + lane], lanes, n_, radix_, moduli[lane]);
        }
        return constants;
    }

    /// Moves the low sums into t. They start again as the diagonals of t * (-1/m), of which column
    /// k has the first k + 1.
    MUL32_INLINE void take_low_half(Limb* t, Limb* sums) const noexcept {
        const std::size_t n = n_;
        const Limb* y = inverse();
        ExactCarries carries(radix_);
        Vector diagonals = zero();
        for (std::size_t k = 0; k < n; ++k) {
            const Vector digits = carries.digits(load(sums, k));
            store(t, k, digits);
            diagonals = multiply_add(diagonals, digits, load(y, k));
            store(sums, k, diagonals);
        }
        store(sums, n, add(load(sums, n), carries.pending()));
    }

    /// Moves the low sums into q. Column n + k of q * m has all the diagonals but the first k + 1,
    /// so those are subtracted here, and their total is returned for adding later.
    MUL32_INLINE Vector take_quotient(Limb* q, Limb* sums) const noexcept {
        const std::size_t n = n_;
        const Limb* y = modulus();
        ExactCarries carries(radix_);
        Vector diagonals = zero();
        for (std::size_t k = 0; k < n; ++k) {
            const Vector digits = carries.digits(take(sums, k));
            store(q, k, digits);
            diagonals = multiply_add(diagonals, digits, load(y, k));
            store(sums, n + k, subtract(load(sums, n + k), diagonals));
        }
        return diagonals;
    }

    MUL32_INLINE void take_result(Limb* out, Limb* sums, Vector diagonals) const noexcept {
        const std::size_t n = n_;
        ExactCarries carries(radix_);
        carries.digits(take(sums, n - 2));
        carries.digits(take(sums, n - 1));
        for (std::size_t k = 0; k < n; ++k) {
            store(out, k, carries.digits(pin(add(take(sums, n + k), diagonals))));
        }
    }

    std::size_t radix_;
    std::size_t n_;
    LimbBuffer constants_;
    HalfProduct<Direction::up> low_half_;
    HalfProduct<Direction::down> high_half_;
};

}  // namespace rsakit::mod::MUL32
