// Private operations against libcrypto's, on keys of many sizes and carry-heavy inputs.
#include <algorithm>
#include <set>

#include "audit/entropy.hpp"
#include "audit/sabotage.hpp"
#include "audit/shipped.hpp"
#include "rsa/key/keys.hpp"
#include "support/multi_prime.hpp"
#include "support/raw_rsa.hpp"

namespace rsakit::audit {
namespace {

/// Every other key has a size with code of its own; the rest have any size up to 4200 bits.
std::size_t size_of_key(std::size_t index, test::Seeded& random) {
    constexpr std::size_t usual[] = {2048, 1024, 3072, 1024, 4096, 2048, 1536, 1024, 2049, 2560};
    if (index % 200 == 199) return index % 400 == 199 ? 6144 : 8192;
    if (index % 2 == 0) return usual[index / 2 % std::size(usual)];
    return random.between(512, index % 4 == 1 ? 1200 : 4200);
}

/// Every third key has 3, 4 or 5 primes. If that is more than we generate at its size, the oracle
/// makes it.
PrivateKey make_key(std::size_t index, std::size_t bits, const Options& options,
                    test::Seeded& random) {
    const std::size_t primes = index % 3 == 1 ? 3 + index / 3 % 3 : 2;
    if (primes > max_primes(bits)) {
        return rsa::make_private_key(test::seeded_multi_prime_key(random.limb(), bits, primes),
                                     options);
    }
    const Bytes e = index % 7 == 3 ? Bytes{3} : Bytes{1, 0, 1};
    return PrivateKey::from_spec({bits, e, false, {}, primes}, options);
}

/// Large keys get fewer, so that they take their share of the time and no more.
std::size_t operations_for(std::size_t bits) {
    return std::clamp<std::size_t>((std::size_t{1} << 31) / (bits * bits), 32, 2048);
}

/// Half of the inputs are awkward themselves, and half have awkward results.
std::vector<Bytes> draw_inputs(const PrivateKey& key, const Nat& n, test::Seeded& random) {
    std::vector<Bytes> inputs(random.between(0, 1) == 0 ? 1 : random.between(2, 11));
    for (Bytes& input : inputs) {
        input = random.below(n).to_bytes(divide_up(key.bits(), 8));
        if (random.between(0, 1) == 0) input = key.public_key().encrypt(input, Raw{});
    }
    return inputs;
}

}  // namespace

std::string soak(const Request& request) {
    const std::size_t wanted = request.numbers.at(0);
    const std::uint64_t seed = request.kernel->batch_lanes;  // Other keys for each kernel.
    set_entropy(Entropy::seeded, ~seed);
    test::Seeded random(seed);
    std::set<std::size_t> sizes;
    std::size_t done = 0;
    std::size_t keys = 0;
    std::size_t multi_prime_keys = 0;
    for (; done < wanted; ++keys) {
        const std::size_t bits = size_of_key(keys, random);
        const PrivateKey key = make_key(keys, bits, request.options(), random);
        const rsa::KeyMaterial material = rsa::material_of(key);
        if (!material.other_primes.empty()) ++multi_prime_keys;
        const test::oracle::Rsa peer(material);
        sizes.insert(bits);
        if (request.control == "unchecked-fault") {
            sabotage::skip_checks = true;
            sabotage::after_power = [](const auto&, const mod::Ring& ring, Limb* element) {
                sabotage::flip_lane(ring, element, 0, 100);
            };
        }
        for (const std::size_t end = done + operations_for(bits); done < end;) {
            const std::vector<Bytes> inputs = draw_inputs(key, Nat::from_bytes(material.n), random);
            const auto results = test::raw_private(key, {inputs.begin(), inputs.end()});
            for (std::size_t i = 0; i < inputs.size(); ++i, ++done) {
                if (test::plain_bytes(results[i]) == peer.decrypt(inputs[i], Raw{})) continue;
                report("operation " + std::to_string(done) + " differs from OpenSSL's, at " +
                       std::to_string(bits) + " bits");
            }
        }
    }
    return std::to_string(done) + " operations, " + std::to_string(keys) + " keys (" +
           std::to_string(multi_prime_keys) + " multi-prime), " + std::to_string(sizes.size()) +
           " sizes";
}

}  // namespace rsakit::audit
