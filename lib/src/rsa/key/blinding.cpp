#include "rsa/key/blinding.hpp"

#include <vector>

#include "base/host.hpp"
#include "rsa/random.hpp"

namespace rsakit::rsa {
namespace {

/// Only a tiny prime divides a random r: with p = 3 in four lanes, one try in five succeeds.
constexpr unsigned max_tries = 256;

constexpr std::size_t pairs_per_inversion = 8;

}  // namespace

engine::Residues BlindingPool::random_residues() const {
    const std::size_t limbs = width_ + 1;
    const SecretNat random = random_number(limbs * moduli_.lanes());
    std::vector<LimbView> values;
    values.reserve(moduli_.lanes());
    for (std::size_t lane = 0; lane < moduli_.lanes(); ++lane) {
        values.push_back(LimbView(random).subspan(lane * limbs, limbs));
    }
    return moduli_.load(values);
}

// Montgomery's trick: invert the product of them all, then take the factors out one by one. Until
// then each pair's `inverse` is the product of the factors before it. The first pair has none, so
// its own holds the running product, and a single pair costs only the inversion.
std::unique_ptr<BlindingPair> BlindingPool::try_fresh(std::size_t count) const {
    const auto make_pair = [&](const engine::Residues* product) {
        engine::Residues factor = random_residues();
        engine::Residues inverse = (product != nullptr ? *product : factor).clone();
        return std::make_unique<BlindingPair>(
            BlindingPair{std::move(factor), std::move(inverse), 0, fork_generation()});
    };
    std::unique_ptr<BlindingPair> first = make_pair(nullptr);
    engine::Residues& product = first->inverse;
    std::vector<std::unique_ptr<BlindingPair>> spares;
    while (spares.size() + 1 < count) {
        spares.push_back(make_pair(&product));
        product.multiply(spares.back()->factor);
    }
    if (!product.invert()) return nullptr;
    for (; !spares.empty(); spares.pop_back()) {
        BlindingPair& spare = *spares.back();
        spare.inverse.multiply(product);
        product.multiply(spare.factor);
        spare.factor.raise(e_);
        keep(std::move(spares.back()));
    }
    first->factor.raise(e_);
    return first;
}

std::unique_ptr<BlindingPair> BlindingPool::fresh() const {
    // A key that is used once needs no spares, and one with a tiny prime would seldom get them.
    std::size_t count = used_.exchange(true) ? pairs_per_inversion : 1;
    for (unsigned tries = 0; tries < max_tries; ++tries, count = 1) {
        if (auto pair = try_fresh(count)) return pair;
    }
    throw_random_source_stuck();
}

std::unique_ptr<BlindingPair> BlindingPool::take() const {
    for (auto& place : idle_) {
        if (place.load(std::memory_order_relaxed) == nullptr) continue;
        std::unique_ptr<BlindingPair> pair(place.exchange(nullptr));
        if (pair && pair->fork_generation == fork_generation()) return pair;
    }
    return fresh();
}

void BlindingPool::give_back(std::unique_ptr<BlindingPair> pair) const {
    if (++pair->uses == uses_per_pair) return;
    pair->factor.square();
    pair->inverse.square();
    keep(std::move(pair));
}

void BlindingPool::keep(std::unique_ptr<BlindingPair> pair) const noexcept {
    BlindingPair* const spare = pair.release();
    for (auto& place : idle_) {
        BlindingPair* empty = nullptr;
        if (place.compare_exchange_strong(empty, spare)) return;
    }
    delete spare;
}

void BlindingPool::clear() const noexcept {
    for (auto& place : idle_) delete place.exchange(nullptr);
}

}  // namespace rsakit::rsa
