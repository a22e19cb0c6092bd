// The rings of the neon kernel: getting values in and out of signed digits, and the table look-up.
// An element has a limb for each place. Its last lane is in the upper halves of the limbs, and
// with two lanes the first is in the lower.
#include "mod/kernel.hpp"
#include "mod/neon/vector.hpp"

#if defined(RSAKIT_HAS_NEON)

#include <algorithm>

#include "base/ct.hpp"
#include "mod/digits.hpp"
#include "mod/neon/multiplier.hpp"
#include "mod/neon/product.hpp"
#include "mod/tuned_ring.hpp"
#include "num/limbs.hpp"

namespace rsakit::mod {
namespace neon {
namespace {

/// Gathers `Count` registers of the wanted entries, reading them from every entry.
template <std::size_t Count>
void select_part(const Lookup& lookup, std::size_t entry_limbs, std::size_t start,
                 Limb wanted) noexcept {
    Digits part[Count] = {};
    Digits countdown = repeat(wanted);
    const Limb* entry = lookup.table + start;
    for (std::size_t i = 0; i < lookup.entries; ++i, entry += entry_limbs) {
        const Digits chosen = ones_where_equal(countdown, Digits{});
        countdown = subtract(countdown, repeat(Limb{1} << slot_bits | 1));
#pragma GCC unroll 18
        for (std::size_t v = 0; v < Count; ++v) {
            part[v] = choose(chosen, load(entry + 2 * v), part[v]);
        }
    }
#pragma GCC unroll 18
    for (std::size_t v = 0; v < Count; ++v) store(lookup.out + start + 2 * v, part[v]);
}

class SignedRing final : public TunedRing {
public:
    SignedRing(Span<const Modulus> moduli, Shape shape)
        : TunedRing(moduli, shape.digits(), 3 * shape.digits()),
          constants_(constant_count * shape.digits() + 1),
          reduction_{shape, constant(modulus_index), constant(constant_count)} {
        const auto writable = [&](Constant index) { return &constants_[index * digits()]; };
        for (std::size_t lane = 0; lane < moduli.size(); ++lane) {
            const Modulus& m = moduli[lane];
            put(writable(modulus_index), lane, m);
            put(writable(r_index), lane, m.power_of_two(r_bits()));
            put(writable(r_squared_index), lane, m.power_of_two(2 * r_bits()));
            *writable(unit_index) |= in_lane(1, lane);
            *writable(constant_count) |=
                in_lane(limbs::negated_inverse(m.data()[0]) << (slot_bits - radix()), lane);
        }
    }

    void identity(Limb* out) const noexcept override {
        std::copy_n(constant(r_index), digits(), out);
    }

    void load(Limb* out, const LimbView* values, Limb* scratch) const override {
        std::fill_n(out, digits(), 0);
        for (std::size_t lane = 0; lane < lanes(); ++lane) put(out, lane, values[lane]);
        multiply(out, out, constant(r_squared_index), scratch);
    }

    // The product with 1 is less than the modulus in size. So with the modulus added it is
    // positive, and at most one subtraction from the least residue.
    void store(Limb* values, const Limb* a, Limb* scratch) const override {
        Limb* const element = scratch + 2 * digits();
        multiply(element, a, constant(unit_index), scratch);
        Limb* const unsigned_digits = scratch;
        Limb* const value = scratch + digits();
        for (std::size_t lane = 0; lane < lanes(); ++lane, values += width()) {
            std::int64_t carry = 0;
            for (std::size_t i = 0; i < digits(); ++i, carry >>= radix()) {
                carry += digit_of(element[i], lane) + digit_of(reduction_.moduli[i], lane);
                unsigned_digits[i] = static_cast<Limb>(carry) & low_bits(radix());
            }
            const Modulus& m = modulus(lane);
            from_digits(value, m.size() + 1, unsigned_digits, 1, digits(), radix());
            limbs::reduce_once(value, value[m.size()], m);
            limbs::assign(values, width(), {value, m.size()});
        }
    }

    void multiply(Limb* out, const Limb* a, const Limb* b, Limb* scratch) const override {
        (lanes() == 2 ? multiply_two_lanes : multiply_one_lane)(reduction_, out, a, b, scratch);
    }

    void square(Limb* out, const Limb* a, std::size_t times, Limb* scratch) const override {
        for (; times > 0; --times, a = out) {
            if (lanes() == 2) {
                square_two_lanes(reduction_, out, a, scratch);
            } else {
                multiply_one_lane(reduction_, out, a, a, scratch);
            }
        }
    }

    void select(const Lookup& lookup) const noexcept override {
        Limb wanted = 0;
        for (std::size_t lane = 0; lane < lanes(); ++lane) {
            wanted |= in_lane(lookup.digits[lane], lane);
        }
        constexpr std::size_t wide = 3 * segment_digits;
        std::size_t done = 0;
        for (; done + wide <= digits(); done += wide) {
            select_part<wide / 2>(lookup, digits(), done, wanted);
        }
        for (; done < digits(); done += segment_digits) {
            select_part<segment_digits / 2>(lookup, digits(), done, wanted);
        }
    }

private:
    /// The quotient's factors follow them.
    enum Constant { modulus_index, r_index, r_squared_index, unit_index, constant_count };

    std::size_t lanes() const noexcept { return layout().lanes; }
    std::size_t digits() const noexcept { return layout().element_limbs; }
    std::size_t radix() const noexcept { return reduction_.shape.radix; }
    std::size_t r_bits() const noexcept override { return digits() * radix(); }
    const Limb* constant(Constant index) const noexcept {
        return constants_.data() + index * digits();
    }

    std::size_t shift_of(std::size_t lane) const noexcept {
        return lane + 1 == lanes() ? slot_bits : 0;
    }
    Limb in_lane(Limb digit, std::size_t lane) const noexcept {
        return (digit & low_bits(slot_bits)) << shift_of(lane);
    }
    std::int64_t digit_of(Limb place, std::size_t lane) const noexcept {
        return static_cast<std::int32_t>(place >> shift_of(lane));
    }

    /// Writes `value` into a lane that is zero. A digit in the upper half of the radix becomes
    /// negative, and carries.
    void put(Limb* element, std::size_t lane, LimbView value) const noexcept {
        Limb carry = 0;
        for (std::size_t i = 0; i < digits(); ++i) {
            const Limb digit = limbs::bits_at(value, i * radix(), radix()) + carry;
            carry = (digit + (Limb{1} << (radix() - 1))) >> radix();
            element[i] |= in_lane(digit - (carry << radix()), lane);
        }
    }

    void put_bits(Limb* element, const Limb* positions) const noexcept override {
        std::fill_n(element, digits(), 0);
        for (std::size_t lane = 0; lane < lanes(); ++lane) {
            Limb position = positions[lane];
            for (std::size_t i = 0; i < digits(); ++i, position -= radix()) {
                const Limb here = ct::less(position, radix()).bits() & 1;
                element[i] |= in_lane(here << (position % limb_bits), lane);
            }
        }
    }

    LimbBuffer constants_;
    Reduction reduction_;
};

std::unique_ptr<TunedRing> make_ring(Span<const Modulus> moduli) {
    return std::make_unique<SignedRing>(moduli, shape_for(longest_bits(moduli)));
}

}  // namespace
}  // namespace neon

// Two lanes fill the registers, so a batch is the ring of a single operation.
const Kernel* neon_kernel() noexcept {
    static constexpr Kernel kernel = {2, 2, 2, neon::make_ring, neon::make_multiplier};
    return &kernel;
}

}  // namespace rsakit::mod

#else

const rsakit::mod::Kernel* rsakit::mod::neon_kernel() noexcept {
    return nullptr;
}

#endif
