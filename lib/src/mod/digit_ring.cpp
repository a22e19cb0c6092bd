#include "mod/digit_ring.hpp"

#include <algorithm>

#include "num/limbs.hpp"

namespace rsakit::mod {
namespace {

// After the kernel's own scratch come one element, one value of width + 1 limbs, and room to
// divide that value.
std::size_t element_offset(const DigitLayout& digits) noexcept {
    return round_up(digits.scratch_limbs, line_limbs);
}

std::size_t total_scratch(const DigitLayout& digits, std::size_t bits) noexcept {
    return element_offset(digits) + digits.element_limbs + 2 * limbs_for_bits(bits) + 4;
}

}  // namespace

DigitRing::DigitRing(Span<const Modulus> moduli, const DigitLayout& digits)
    : TunedRing(moduli, digits.element_limbs, total_scratch(digits, longest_bits(moduli))),
      digits_(digits),
      constants_(offset(constant_count) + line_limbs) {
    Limb* constants = constants_.data();
    for (std::size_t lane = 0; lane < moduli.size(); ++lane) {
        put(constants + offset(modulus_index), lane, moduli[lane]);
        put(constants + offset(r_index), lane, moduli[lane].power_of_two(r_bits()));
        put(constants + offset(r_squared_index), lane,
            moduli[lane].power_of_two(r_bits() + (r_bits() >> digits.squarings_owed)));
        constants[offset(unit_index) + lane] = 1;
        const Limb factor = limbs::negated_inverse(moduli[lane].data()[0]);
        for (std::size_t i = lane; i < line_limbs; i += moduli.size()) {
            to_digits(constants + offset(constant_count) + i, 1, 1, digits.radix, {&factor, 1});
        }
    }
}

void DigitRing::complete_r_squared(Limb* scratch) {
    Limb* const power = constants_.data() + offset(r_squared_index);
    square(power, power, digits_.squarings_owed, scratch);
}

void DigitRing::put(Limb* element, std::size_t lane, LimbView value) const noexcept {
    to_digits(element + lane, layout().lanes, digits_.digits, digits_.radix, value);
}

void DigitRing::identity(Limb* out) const noexcept {
    std::copy_n(constant(r_index), digits_.element_limbs, out);
}

void DigitRing::load(Limb* out, const LimbView* values, Limb* scratch) const {
    std::fill(out + digits_.digits * layout().lanes, out + digits_.element_limbs, 0);
    for (std::size_t lane = 0; lane < layout().lanes; ++lane) put(out, lane, values[lane]);
    multiply(out, out, r_squared(), scratch);
}

bool DigitRing::divide_by_r(Limb* out, const Limb* a, Limb* scratch) const {
    multiply(out, a, constant(unit_index), scratch);
    return false;
}

void DigitRing::store(Limb* values, const Limb* a, Limb* scratch) const {
    Limb* element = scratch + element_offset(digits_);
    Limb* value = element + digits_.element_limbs;
    const bool reduced = divide_by_r(element, a, scratch);
    const std::size_t size = reduced ? width() : width() + 1;
    for (std::size_t lane = 0; lane < layout().lanes; ++lane, values += width()) {
        from_digits(reduced ? values : value, size, element + lane, layout().lanes, digits_.digits,
                    digits_.radix);
        if (reduced) continue;
        const Modulus& m = modulus(lane);
        m.short_remainder(values, {value, size}, value + size);
        std::fill(values + m.size(), values + width(), 0);
    }
}

}  // namespace rsakit::mod
