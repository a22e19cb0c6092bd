#include "engine/powers_of_two.hpp"

#include "mod/tuned_ring.hpp"

namespace rsakit::engine {
namespace {

bool needs_no_table(const Engine& engine, Span<const Modulus> moduli) {
    const std::size_t bits = moduli[0].bits();
    return engine.multiplier_choice().spec().kernel != nullptr && !engine.strategy_choice() &&
           moduli.size() == engine.batch_lanes() &&
           bits >= mod::TunedRing::least_bits_to_raise_two && bits <= mod::max_tuned_bits;
}

}  // namespace

std::vector<SecretNat> powers_of_two(const Engine& engine, Span<const Modulus> moduli,
                                     Span<const LimbView> exponents) {
    if (!needs_no_table(engine, moduli)) {
        const Nat two = 2;
        const Moduli prepared = engine.prepare(moduli, Packing::batch);
        Residues powers = prepared.load(std::vector<LimbView>(moduli.size(), two));
        powers.raise(engine.plan_secret(exponents, moduli[0].bits(), {}, Planning::quick));
        return powers.store(moduli.size());
    }
    const auto ring = engine.multiplier_choice().spec().kernel()->make_ring(moduli);
    const SecretNat lanes = ring->raise_two(exponents.data());
    std::vector<SecretNat> powers;
    powers.reserve(moduli.size());
    for (std::size_t lane = 0; lane < moduli.size(); ++lane) {
        powers.emplace_back(LimbView(lanes).subspan(lane * ring->width(), ring->width()));
    }
    return powers;
}

}  // namespace rsakit::engine
