#include "rsa/key/public_state.hpp"

#include <array>
#include <iterator>

#include <rsakit/error.hpp>

#include "num/limbs.hpp"
#include "rsa/padding/block.hpp"

namespace rsakit::rsa {
namespace {

/// A block as limbs, on the stack: a verification is short enough to notice an allocation.
class BlockLimbs {
public:
    explicit BlockLimbs(ByteView block) noexcept : size_(divide_up(block.size(), sizeof(Limb))) {
        limbs::from_bytes(limbs_.data(), size_, block);
    }
    LimbView view() const noexcept { return {limbs_.data(), size_}; }

private:
    std::array<Limb, limbs_for_bits(max_modulus_bits)> limbs_;
    std::size_t size_;
};

Modulus checked_modulus(ByteView bytes, PublicState::Role role) {
    const Nat n = Nat::from_bytes(bytes);
    if (n.bit_length() < min_modulus_bits || n.bit_length() > max_modulus_bits) {
        throw Error(ErrorCode::key, "the key has " + std::to_string(n.bit_length()) +
                                        " bits; keys of " + std::to_string(min_modulus_bits) +
                                        " to " + std::to_string(max_modulus_bits) +
                                        " bits are supported");
    }
    if (!n.is_odd()) throw Error(ErrorCode::key, "the key is damaged: its modulus is even");
    return role == PublicState::Role::alone ? Modulus::of_public(n) : Modulus(n);
}

}  // namespace

PublicState::PublicState(const KeyMaterial& material, const Options& options, Role role)
    : lanes(engine::Engine(options), {checked_modulus(material.n, role)}),
      e(Nat::from_bytes(material.e)),
      pss_only(material.pss_only),
      pss_limits(material.pss_limits) {
    if (!e.is_odd() || e < 3 || e >= Nat(LimbView(n()))) {
        throw Error(ErrorCode::key,
                    "the key is damaged: its public exponent must be odd, at least 3 and less than "
                    "the modulus");
    }
}

const engine::Exponents& PublicState::exponent() const {
    return exponent_.get([&] { return lanes.engine().plan_public(e); });
}

const engine::Exponents& PublicState::auxiliary_exponent() const {
    return auxiliary_exponent_.get([&] { return engine::Engine::plan_auxiliary(e); });
}

bool PublicState::in_range(ByteView block) const noexcept {
    return block.size() == bytes() && limbs::less(BlockLimbs(block).view(), n()).declassify();
}

std::vector<SecretNat> PublicState::raise(Span<const LimbView> values,
                                          const engine::Exponents& plan) const {
    std::vector<SecretNat> results;
    lanes.for_each_round(values.size(), [&](const Lanes::Round& round) {
        engine::Residues powers =
            round.moduli.load_reduced(values.subspan(round.first, round.count));
        powers.raise(plan);
        std::vector<SecretNat> stored = powers.store(round.count);
        if (round.first == 0) {
            results = std::move(stored);
        } else {
            std::move(stored.begin(), stored.end(), std::back_inserter(results));
        }
    });
    return results;
}

void PublicState::apply(std::uint8_t* out, ByteView block) const {
    const BlockLimbs value(block);
    const LimbView view = value.view();
    limbs::to_bytes(out, bytes(), raise({&view, 1}, exponent())[0]);
}

void PublicState::apply(const std::vector<ByteView>& blocks,
                        const std::function<void(std::size_t, ByteView)>& take) const {
    // A few rounds at a time, so that a long list needs no more memory than a short one.
    constexpr std::size_t chunk = 2 * max_lanes;
    const std::size_t size = n().size();
    SecretNat memory(chunk * size);
    std::array<LimbView, chunk> values;
    std::array<std::size_t, chunk> indices{};
    Block result(bytes());
    for (std::size_t next = 0; next < blocks.size();) {
        std::size_t count = 0;
        for (; next < blocks.size() && count < chunk; ++next) {
            if (blocks[next].size() != bytes()) continue;
            Limb* value = memory.data() + count * size;
            limbs::from_bytes(value, size, blocks[next]);
            values[count] = {value, size};
            indices[count] = next;
            if (limbs::less(values[count], n()).declassify()) ++count;  // As in_range.
        }
        const std::vector<SecretNat> powers = raise({values.data(), count}, exponent());
        for (std::size_t i = 0; i < count; ++i) {
            limbs::to_bytes(result.data(), result.size(), powers[i]);
            take(indices[i], result);
        }
    }
}

}  // namespace rsakit::rsa
