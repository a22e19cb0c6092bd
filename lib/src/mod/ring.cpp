#include "mod/ring.hpp"

#include <algorithm>
#include <array>

#include "num/inverse.hpp"
#include "num/limbs.hpp"

namespace rsakit::mod {

std::size_t longest_bits(Span<const Modulus> moduli) noexcept {
    std::size_t bits = 0;
    for (const Modulus& modulus : moduli) bits = std::max(bits, modulus.bits());
    return bits;
}

Ring::Ring(Span<const Modulus> moduli, std::size_t element_limbs, std::size_t scratch_limbs)
    : Group({element_limbs, scratch_limbs, moduli.size()}),
      moduli_(moduli.begin(), moduli.end()),
      bits_(longest_bits(moduli)) {
    assert(moduli.size() <= max_lanes);
}

void Ring::load_any(Limb* out, const LimbView* values, Limb* scratch) const {
    const std::size_t lanes = moduli_.size();
    std::size_t longest = width();
    for (std::size_t lane = 0; lane < lanes; ++lane) {
        longest = std::max(longest, values[lane].size());
    }
    SecretNat memory(lanes * width() + longest + 2);
    std::array<LimbView, max_lanes> remainders;
    for (std::size_t lane = 0; lane < lanes; ++lane) {
        Limb* remainder = memory.data() + lane * width();
        moduli_[lane].remainder(remainder, values[lane], memory.data() + lanes * width());
        remainders[lane] = {remainder, width()};
    }
    load(out, remainders.data(), scratch);
}

bool Ring::invert(Limb* out, const Limb* a, Limb* scratch) const {
    SecretNat values(moduli_.size() * width());
    store(values.data(), a, scratch);
    std::array<LimbView, max_lanes> lanes;
    for (std::size_t lane = 0; lane < moduli_.size(); ++lane) {
        Limb* value = values.data() + lane * width();
        lanes[lane] = {value, width()};
        const std::optional<SecretNat> inverse = secret::inverse(lanes[lane], moduli_[lane]);
        if (!inverse) return false;
        limbs::assign(value, width(), *inverse);
    }
    load(out, lanes.data(), scratch);
    return true;
}

Field::Field(const Modulus& modulus, std::size_t scratch_limbs)
    : Ring({&modulus, 1}, modulus.size(), scratch_limbs) {}

void Field::add(Limb* out, const Limb* a, const Limb* b) const noexcept {
    const Limb carry = limbs::add(out, {a, width()}, {b, width()});
    limbs::reduce_once(out, carry, modulus(0));
}

void Field::subtract(Limb* out, const Limb* a, const Limb* b) const noexcept {
    const Limb borrow = limbs::subtract(out, {a, width()}, {b, width()});
    limbs::add_if(ct::Mask::from_bit(borrow), out, modulus(0));
}

}  // namespace rsakit::mod
