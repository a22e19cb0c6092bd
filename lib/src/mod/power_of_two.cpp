// Powers of two with no table, for the Fermat test of key generation.
//
// The entry of a window is 2^k, a single bit, so it can be written straight into digits. With no
// table to build or scan, windows can be as wide as keeps 2^k below the modulus: ten bits for a
// prime of 1024, where a table allows five.
//
// Written without its factor R = 2^r_bits, the entry stands for 2^(k - r_bits). Adding r_bits to
// every window of the exponent beforehand makes up for that.
#include "mod/digit_ring.hpp"

#include <array>

#include "base/ct.hpp"
#include "group/exponent_digits.hpp"

namespace rsakit::mod {

SecretNat TunedRing::raise_two(const LimbView* exponents) const {
    assert(bits() >= least_bits_to_raise_two);
    const std::size_t lanes = layout().lanes;
    std::size_t window = 1;
    while (std::size_t{2} << window <= bits()) ++window;
    std::size_t position = 0;
    std::vector<Limb> ones(width());
    for (; position < bits(); position += window) {
        ones[position / limb_bits] |= Limb{1} << (position % limb_bits);
    }
    const Limb owed = r_bits();
    const SecretNat make_up = secret::multiply(ones, {&owed, 1});

    // What a sum has above its windows is at most 1 + r_bits / (2^window - 1), which is small.
    std::vector<SecretNat> sums;
    sums.reserve(lanes);
    while (sums.size() < lanes) sums.push_back(secret::add(exponents[sums.size()], make_up));
    ExponentDigits digits(std::vector<LimbView>(sums.begin(), sums.end()));
    const Limb* const top_digits = digits.at(position, 6);
    SecretNat tops(lanes);
    std::array<LimbView, max_lanes> top_views;
    for (std::size_t lane = 0; lane < lanes; ++lane) {
        tops.data()[lane] = Limb{1} << top_digits[lane];
        top_views[lane] = {tops.data() + lane, 1};
    }

    LimbBuffer power(layout().element_limbs);
    LimbBuffer entry(layout().element_limbs);
    LimbBuffer scratch(layout().scratch_limbs);
    load(power.data(), top_views.data(), scratch.data());
    while (position > 0) {
        position -= window;
        put_bits(entry.data(), digits.at(position, window));
        square(power.data(), power.data(), window, scratch.data());
        multiply(power.data(), power.data(), entry.data(), scratch.data());
    }
    SecretNat values(lanes * width());
    store(values.data(), power.data(), scratch.data());
    return values;
}

// Not in digits.cpp, which the bounds check replaces as a whole.
void put_bit(Limb* out, std::size_t stride, std::size_t count, Radix radix,
             Limb position) noexcept {
    for (std::size_t i = 0; i < count; ++i, radix = radix.next()) {
        // Only in the bit's own digit is the position neither negative nor past the radix.
        const Limb here = ct::barrier((~position & (position - radix.even)) >> 63);
        out[i * stride] = here << (position % limb_bits);
        position -= radix.even;
    }
}

void DigitRing::put_bits(Limb* element, const Limb* positions) const noexcept {
    const std::size_t lanes = layout().lanes;
    for (std::size_t lane = 0; lane < lanes; ++lane) {
        put_bit(element + lane, lanes, digits_.digits, digits_.radix, positions[lane]);
    }
}

}  // namespace rsakit::mod
