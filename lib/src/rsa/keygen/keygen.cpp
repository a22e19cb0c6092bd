// FIPS 186-5, A.1.1 and A.1.3, extended to any size and to more primes. Bits that do not share out
// evenly go to the first primes.
#include <rsakit/error.hpp>
#include <rsakit/rsa.hpp>

#include "num/limbs.hpp"
#include "rsa/key/keys.hpp"
#include "rsa/key/private_exponent.hpp"
#include "rsa/keygen/prime_search.hpp"
#include "rsa/random.hpp"
#include "rsa/secret_scope.hpp"

namespace rsakit::rsa {
namespace {

constexpr std::size_t max_e_bits = 256;
/// A set of primes is unfit less than once in 2^90.
constexpr unsigned max_sets = 4;

void require_in_range(const KeySpec& spec) {
    if (spec.bits < min_modulus_bits || spec.bits > max_modulus_bits) {
        throw Error(ErrorCode::usage, "a key has " + std::to_string(min_modulus_bits) + " to " +
                                          std::to_string(max_modulus_bits) + " bits, not " +
                                          std::to_string(spec.bits));
    }
    if (spec.primes < 2 || spec.primes > max_primes(spec.bits)) {
        throw Error(ErrorCode::usage, "a key of " + std::to_string(spec.bits) +
                                          " bits has at least 2 primes and at most " +
                                          std::to_string(max_primes(spec.bits)) + ", not " +
                                          std::to_string(spec.primes));
    }
    const Nat e = Nat::from_bytes(spec.e);
    if (!e.is_odd() || e < 3 || e.bit_length() > max_e_bits) {
        throw Error(ErrorCode::usage,
                    "the public exponent must be odd, at least 3 and below 2^256; 65537 is usual");
    }
}

/// Close primes fall to Fermat's factoring method.
ct::Mask far_apart(const std::vector<SecretNat>& primes, std::size_t bits) {
    const Nat margin = Nat(1) << (divide_up(bits, primes.size()) - 100);
    ct::Mask apart = ct::Mask::yes();
    for (auto p = primes.begin(); p != primes.end(); ++p) {
        for (auto q = p + 1; q != primes.end(); ++q) {
            apart &=
                limbs::less(secret::add(*p, margin), *q) | limbs::less(secret::add(*q, margin), *p);
        }
    }
    return apart;
}

/// Empty if the primes are too close, or give a d small enough for Wiener's attack.
std::optional<KeyMaterial> assemble(const std::vector<SecretNat>& primes, std::size_t bits,
                                    const Nat& e) {
    const SecretNat d = private_exponent(primes, e).value();
    const ct::Mask large_d = limbs::less(Nat(1) << divide_up(bits, 2), d);
    // Every key that is kept passes.
    if (!(far_apart(primes, bits) & large_d).declassify()) return std::nullopt;

    SecretNat n(Nat(1));
    for (const SecretNat& prime : primes) n = secret::multiply(n, prime);
    const auto bytes_of = [&](std::size_t i) {
        return primes[i].to_bytes(primes[i].size() * sizeof(Limb));
    };
    KeyMaterial material;
    material.n = n.declassify().to_bytes();  // The public modulus.
    material.e = e.to_bytes();
    material.d = d.to_bytes(material.n.size());
    material.p = bytes_of(0);
    material.q = bytes_of(1);
    for (std::size_t i = 2; i < primes.size(); ++i) material.other_primes.push_back({bytes_of(i)});
    return material;
}

[[gnu::noinline]] KeyMaterial search(const KeySpec& spec, const engine::Engine& engine) {
    const Nat e = Nat::from_bytes(spec.e);
    const OnTested report = [&](std::size_t tested) {
        if (spec.progress) spec.progress(tested);
    };
    const auto next_from = [&](PrimeSearch& primes) {
        return spec.strong_primes ? primes.next_strong().prime : primes.next();
    };

    const std::size_t prime_bits = spec.bits / spec.primes;
    const std::size_t extra_bits = spec.bits % spec.primes;
    PrimeSearch shorter(engine, prime_bits, e, report, spec.primes);
    std::optional<PrimeSearch> longer;
    if (extra_bits != 0) longer.emplace(engine, prime_bits + 1, e, report, spec.primes);
    for (unsigned sets = 0; sets < max_sets; ++sets) {
        std::vector<SecretNat> primes;
        while (primes.size() < spec.primes) {
            primes.push_back(next_from(primes.size() < extra_bits ? *longer : shorter));
        }
        if (auto material = assemble(primes, spec.bits, e)) return std::move(*material);
    }
    throw_random_source_stuck();
}

}  // namespace

}  // namespace rsakit::rsa

namespace rsakit {

PrivateKey PrivateKey::from_spec(const KeySpec& spec, const Options& options) {
    rsa::require_in_range(spec);
    const engine::Engine engine(options);
    engine.require_fit_for_secrets();
    const rsa::SecretScope scope;
    return rsa::make_private_key(rsa::search(spec, engine), options);
}

}  // namespace rsakit
