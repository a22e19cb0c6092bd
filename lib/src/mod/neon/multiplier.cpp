// The lanes take the lower and the upper half of the longer factor, and each multiplies its half by
// the whole of the shorter.
#include "mod/neon/multiplier.hpp"

#include "mod/neon/vector.hpp"

#if defined(RSAKIT_HAS_NEON)

#include <utility>

#include "mod/digits.hpp"
#include "mod/neon/product.hpp"
#include "num/limbs.hpp"

namespace rsakit::mod::neon {
namespace {

class PlainMultiplier final : public mul::Multiplier {
public:
    std::size_t scratch_limbs(std::size_t operand_limbs) const noexcept override {
        const std::size_t radix = radix_for_limbs(operand_limbs);
        return 6 * segments_for(operand_limbs * limb_bits, radix) * segment_digits;
    }

    // Scratch:  | x | y | two sums for each place of x and of y |
    void multiply(Limb* out, LimbView a, LimbView b, Limb* scratch) const override {
        if (a.size() < b.size()) std::swap(a, b);
        const std::size_t radix = radix_for_limbs(b.size());
        const std::size_t half = a.size() - a.size() / 2;
        const std::size_t x_segments = segments_for(half * limb_bits, radix);
        const std::size_t y_segments = segments_for(b.size() * limb_bits, radix);
        const std::size_t columns = (x_segments + y_segments) * segment_digits;
        Limb* const x = scratch;
        Limb* const y = x + x_segments * segment_digits;
        Limb* const sums = scratch + columns;

        const LimbView upper = a.subspan(half, a.size() - half);
        put_lanes(x, x_segments, radix, a.subspan(0, half), upper, sums);
        put_lanes(y, y_segments, radix, b, b, sums);
        sum_columns(sums, x, x_segments, y, y_segments);

        const std::size_t upper_limbs = upper.size() + b.size();
        from_digits(out, a.size() + b.size(), sums, 2, columns, radix);
        from_digits(scratch, upper_limbs, sums + 1, 2, columns, radix);
        limbs::add(out + half, {out + half, upper_limbs}, {scratch, upper_limbs});
    }

    void square(Limb* out, LimbView a, Limb* scratch) const override {
        multiply(out, a, a, scratch);
    }

private:
    static void put_lanes(Limb* places, std::size_t segments, std::size_t radix, LimbView first,
                          LimbView second, Limb* scratch) noexcept {
        const std::size_t count = segments * segment_digits;
        to_digits(places, 1, count, radix, first);
        to_digits(scratch, 1, count, radix, second);
        for (std::size_t i = 0; i < count; ++i) {
            places[i] = (places[i] & low_bits(slot_bits)) | scratch[i] << slot_bits;
        }
    }
};

}  // namespace

std::unique_ptr<mul::Multiplier> make_multiplier() {
    return std::make_unique<PlainMultiplier>();
}

}  // namespace rsakit::mod::neon

#endif
