#include <rsakit/error.hpp>
#include <rsakit/modexp.hpp>

#include "base/steady_timing.hpp"
#include "engine/engine.hpp"
#include "num/limbs.hpp"

namespace rsakit {

SecretBytes mod_exp(ByteView base, ByteView exponent, ByteView modulus, const Options& options) {
    const engine::Engine engine(options);
    engine.require_fit_for_secrets();
    const SteadyTiming steady;
    const SecretNat modulus_value = SecretNat::from_bytes(modulus);
    // The modulus's bit length is public by this function's contract.
    const std::size_t bits = modulus_value.declassify_bit_length();
    if (bits == 0) throw Error(ErrorCode::usage, "the modulus is zero; it must be at least 1");
    if (bits > engine::max_bits || exponent.size() > engine::max_bits / 8) {
        throw Error(ErrorCode::usage, "the modulus and the exponent may have at most " +
                                          std::to_string(engine::max_bits) + " bits");
    }
    const Modulus m(modulus_value);
    if (!m.is_odd() && !options.allow_variable_time) {
        throw Error(ErrorCode::usage,
                    "an even modulus takes a path that is not checked for constant time; set "
                    "Options::allow_variable_time to use one");
    }

    const SecretNat base_value = SecretNat::from_bytes(base);
    const SecretNat exponent_value = SecretNat::from_bytes(exponent);
    const LimbView bases[] = {base_value};
    const LimbView exponents[] = {exponent_value};
    const engine::Moduli moduli = engine.prepare({&m, 1});
    engine::Residues power = moduli.load({bases, 1});
    power.raise(engine.plan_secret({exponents, 1}, 8 * exponent.size()));
    SecretBytes result = power.store(1)[0].to_bytes(modulus.size());
    wipe_stack();
    return result;
}

}  // namespace rsakit
