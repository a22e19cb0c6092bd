#include <algorithm>

#include <rsakit/arithmetic.hpp>

#include "engine/estimate.hpp"
#include "rsa/key/access.hpp"
#include "rsa/secret_scope.hpp"

namespace rsakit {
namespace {

using rsa::Access;

Arithmetic arithmetic_in(const rsa::Lanes& lanes, const engine::Exponents& exponents) {
    const engine::Moduli& single = lanes.prepared(engine::Packing::single);
    const std::size_t period = lanes.moduli().size();
    Arithmetic result{single.multiplier(), single.reduction(), exponents.strategy()};
    result.constant_time = lanes.engine().constant_time();
    result.crt = period > 1;
    result.batch_size = lanes.engine().batch_size(period);
    return result;
}

}  // namespace

bool is_constant_time(const Options& options) {
    return engine::Engine(options).constant_time();
}

Arithmetic arithmetic_of(const PublicKey& key) {
    const rsa::PublicState& state = Access::state(key);
    return arithmetic_in(state.lanes, state.exponent());
}

Arithmetic arithmetic_of(const PrivateKey& key) {
    const rsa::SecretScope scope;
    const rsa::PrivateState& state = Access::state(key);
    return arithmetic_in(state.lanes, state.exponents());
}

double estimate_seconds(const PublicKey& key) {
    const rsa::PublicState& state = Access::state(key);
    return engine::public_seconds(state.lanes.engine(), state.bits(), state.e);
}

double estimate_seconds(const PrivateKey& key) {
    const rsa::PrivateState& state = Access::state(key);
    return engine::private_seconds(state.lanes.engine(), key.bits(), state.crt(),
                                   state.numbers.primes.size());
}

double estimate_seconds(const KeySpec& spec, const Options& options) {
    const engine::Engine engine(options);
    engine.require_fit_for_secrets();
    const std::size_t bits = std::clamp(spec.bits, min_modulus_bits, max_modulus_bits);
    return engine::keygen_seconds(engine, bits,
                                  std::clamp<std::size_t>(spec.primes, 2, max_primes(bits)));
}

}  // namespace rsakit
