#include "rsa/key/private_state.hpp"

#include <rsakit/error.hpp>

#include "num/limbs.hpp"
#include "rsa/secret_scope.hpp"

namespace rsakit::rsa {
namespace {

std::shared_ptr<const PublicState> public_half_for_secrets(const KeyMaterial& material,
                                                           const Options& options) {
    auto state =
        std::make_shared<const PublicState>(material, options, PublicState::Role::in_private_key);
    state->lanes.engine().require_fit_for_secrets();
    return state;
}

std::vector<Modulus> values_of(const std::vector<Prime>& primes) {
    std::vector<Modulus> values;
    values.reserve(primes.size());
    for (const Prime& prime : primes) values.push_back(prime.value);
    return values;
}

}  // namespace

PrivateState::PrivateState(const KeyMaterial& material, const Options& options)
    : PrivateState(material, public_half_for_secrets(material, options), options.crt) {}

PrivateState::PrivateState(const KeyMaterial& material, std::shared_ptr<const PublicState> half,
                           bool by_crt)
    : public_half(std::move(half)),
      numbers(private_numbers(material, public_half->n(), public_half->e)),
      lanes(public_half->lanes.engine(),
            by_crt ? values_of(numbers.primes) : public_half->lanes.moduli()) {}

engine::Exponents PrivateState::make_exponents() const {
    std::vector<LimbView> values;
    values.reserve(numbers.primes.size());
    for (const Prime& prime : numbers.primes) values.emplace_back(prime.exponent);
    if (!crt()) values = {numbers.d};
    return lanes.engine().plan_secret(values, mod::longest_bits(lanes.moduli()));
}

PrivateState::Tables PrivateState::make_tables(const engine::Moduli& moduli) const {
    std::vector<LimbView> coefficients;
    while (crt() && coefficients.size() < moduli.lanes()) {
        for (const Prime& prime : numbers.primes) coefficients.emplace_back(prime.cofactor_inverse);
    }
    const std::size_t width = limbs_for_bits(mod::longest_bits(lanes.moduli()));
    return {moduli.load(coefficients),
            BlindingPool(moduli, width, public_half->auxiliary_exponent())};
}

const engine::Exponents& PrivateState::exponents() const {
    return exponents_.get([&] { return make_exponents(); });
}

const PrivateState::Tables& PrivateState::tables(engine::Packing packing) const {
    return tables_.get(packing, [&] { return make_tables(lanes.prepared(packing)); });
}

// Each part is m / cofactor modulo its prime, so the parts times their cofactors sum to m modulo n.
// Unlike Garner's form this needs no arithmetic modulo a prime outside the lanes, and does not care
// which prime is larger.
SecretNat PrivateState::recombine(Span<const SecretNat> parts) const {
    const Modulus& n = public_half->n();
    SecretNat sum(n.size());
    for (std::size_t i = 0; i < parts.size(); ++i) {
        const SecretNat term = secret::multiply(numbers.primes[i].cofactor, parts[i]);  // Below n.
        const Limb carry = limbs::add(sum.data(), sum, {term.data(), n.size()});
        limbs::reduce_once(sum.data(), carry, n);
    }
    return sum;
}

void PrivateState::raise(const Lanes::Round& round, const Tables& kept,
                         const engine::Exponents& powers, Span<const LimbView> inputs,
                         std::vector<SecretNat>& results) const {
    const std::size_t period = lanes.moduli().size();
    std::vector<LimbView> repeated;
    repeated.reserve(round.moduli.lanes());
    for (const LimbView input : inputs) repeated.insert(repeated.end(), period, input);

    std::unique_ptr<BlindingPair> blinding = kept.blinding.take();
    engine::Residues values = round.moduli.load(repeated);
    values.keep_first(repeated.size());
    values.multiply(blinding->factor);
    values.raise(powers);
    values.multiply(blinding->inverse);
    values.multiply(kept.coefficients);
    kept.blinding.give_back(std::move(blinding));

    std::vector<SecretNat> parts = values.store(repeated.size());
    for (std::size_t i = 0; i < inputs.size(); ++i) {
        results.push_back(crt() ? recombine({&parts[period * i], period}) : std::move(parts[i]));
    }
}

// A result that is wrong modulo one prime gives it away (Boneh, DeMillo and Lipton, "On the
// Importance of Checking Cryptographic Protocols for Faults"). Checking modulo n shares no table
// with the work that it checks.
ct::Mask PrivateState::check(Span<const LimbView> inputs,
                             const std::vector<SecretNat>& results) const {
    const PublicState& key = *public_half;
    const std::vector<SecretNat> undone = key.raise(views_of(results), key.auxiliary_exponent());
    ct::Mask sound = ct::Mask::yes();
    for (std::size_t i = 0; i < inputs.size(); ++i) {
        sound &= limbs::equal(undone[i], inputs[i]) & limbs::less(results[i], key.n());
    }
    return sound;
}

std::vector<SecretNat> PrivateState::apply(Span<const LimbView> inputs) const {
    for (const LimbView input : inputs) {
        // An input is a ciphertext or an encoded digest, which anyone may see.
        if (!limbs::less(input, public_half->n()).declassify()) {
            throw Error(ErrorCode::usage, "the block is not less than the key's modulus");
        }
    }
    const SecretScope scope;
    std::vector<SecretNat> results;
    results.reserve(inputs.size());
    lanes.for_each_round(inputs.size(), [&](const Lanes::Round& round) {
        const Span<const LimbView> some = inputs.subspan(round.first, round.count);
        if (round.kept) return raise(round, tables(round.packing), exponents(), some, results);
        const Tables passing = make_tables(round.moduli);
        // A schedule is written out at once, but a recoder may search for long.
        if (!lanes.engine().constant_time())
            return raise(round, passing, exponents(), some, results);
        raise(round, passing, make_exponents(), some, results);
    });
    if (check(inputs, results).declassify()) return results;  // It holds unless there was a fault.

    for (const auto packing : {engine::Packing::single, engine::Packing::batch}) {
        // The fault may be in a pair that would be used again.
        if (const Tables* kept = tables_.find(packing)) kept->blinding.clear();
    }
    throw Error(
        ErrorCode::self_check,
        "a private operation failed its check, so nothing was released; either this machine "
        "miscalculated or the key's factors are not prime");
}

}  // namespace rsakit::rsa
