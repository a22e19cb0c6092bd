// Whole private operations on every kernel, in each packing that the engine asks of it. This
// program has the emulation in place of the ifma kernel, so all of it runs on any CPU.
#include <rsakit/arithmetic.hpp>

#include "engine/powers_of_two.hpp"
#include "support/catch.hpp"
#include "support/multi_prime.hpp"
#include "support/oracle.hpp"

namespace rsakit::mod {

const Kernel* emulated_ifma_kernel() noexcept;

// With this defined here, the linker leaves the library's own in its archive.
const Kernel* ifma_kernel() noexcept {
    return emulated_ifma_kernel();
}

}  // namespace rsakit::mod

namespace rsakit::test {
namespace {

void check_batches(const std::string& kernel, std::size_t bits, std::size_t primes,
                   const std::vector<std::size_t>& counts) {
    const rsa::KeyMaterial material = seeded_multi_prime_key(primes, bits, primes);
    const oracle::Rsa peer(material);
    const PrivateKey key = PrivateKey::from_numbers(material, {kernel});
    REQUIRE(arithmetic_of(key).mul == kernel);
    Seeded random(bits);
    for (const std::size_t count : counts) {
        CAPTURE(kernel, bits, primes, count);
        std::vector<Bytes> messages(count);
        std::vector<Bytes> expected;
        expected.reserve(count);
        for (Bytes& message : messages) expected.push_back(peer.sign(message = random.bytes(8)));
        REQUIRE(key.sign_batch({messages.begin(), messages.end()}) == expected);
    }
}

/// The rings that so many operations fill as batches, and the operations left to run singly.
std::pair<std::size_t, std::size_t> rings_and_singles(std::size_t operations, std::size_t primes) {
    const engine::Engine engine(Options{"ifma"});
    std::size_t rings = 0;
    while (const std::size_t batched = engine.worth_batching(operations, primes)) {
        rings += divide_up(batched * primes, engine.batch_lanes());
        operations -= batched;
    }
    return {rings, operations};
}

}  // namespace

TEST_CASE("batches of every size agree with OpenSSL, for any number of primes") {
    for (const engine::MultiplierSpec& spec : engine::multipliers()) {
        if (spec.kernel == nullptr || !engine::available(spec)) continue;
        for (std::size_t primes = 2; primes <= 5; ++primes) {
            check_batches(std::string(spec.name), 515, primes, {1, 2, 3, 4, 5, 6, 7, 8, 9, 11});
        }
    }
}

TEST_CASE("emulated: multi-prime keys of the usual sizes agree with OpenSSL") {
    check_batches("ifma", 2048, 3, {1, 2});
    check_batches("ifma", 3073, 3, {1, 2});
    check_batches("ifma", 4096, 4, {1, 2});
    check_batches("ifma", 2048, 2, {1, 8});
}

TEST_CASE("emulated: a generated multi-prime key is sound") {
    rsa::KeyMaterial key;
    static_cast<KeyNumbers&>(key) =
        PrivateKey::from_spec({1025, {1, 0, 1}, false, {}, 3}, {"ifma"}).to_numbers();
    REQUIRE(oracle::Rsa(key).key_is_sound());
}

TEST_CASE("powers of two need no table on any kernel") {
    Seeded random(2);
    for (const engine::MultiplierSpec& spec : engine::multipliers()) {
        if (spec.kernel == nullptr || !engine::available(spec)) continue;
        const engine::Engine engine(Options{std::string(spec.name)});
        for (const std::size_t bits : {255U, 256U, 257U, 511U, 512U, 576U, 683U, 1024U, 1037U}) {
            std::vector<Modulus> moduli;
            std::vector<Nat> exponents;
            while (moduli.size() < engine.batch_lanes()) {
                moduli.emplace_back(random.odd_modulus(bits));
                exponents.push_back(random.below(Nat(1) << bits));
            }
            const auto powers = engine::powers_of_two(
                engine, moduli, std::vector<LimbView>(exponents.begin(), exponents.end()));
            for (std::size_t i = 0; i < moduli.size(); ++i) {
                CAPTURE(spec.name, bits, exponents[i]);
                REQUIRE(powers[i].declassify() == oracle::mod_exp(2, exponents[i], Nat(moduli[i])));
            }
        }
    }
}

TEST_CASE("a long batch leaves no lane idle, and a short one runs no ring that it can spare") {
    using Packed = std::pair<std::size_t, std::size_t>;
    for (std::size_t primes = 1; primes <= 5; ++primes) {
        REQUIRE(rings_and_singles(64, primes) == Packed(8 * primes, 0));
    }
    for (std::size_t primes = 2; primes <= 5; ++primes) {
        REQUIRE(rings_and_singles(1, primes).first <= 1);
        for (std::size_t operations = 1; operations < 20; ++operations) {
            CAPTURE(primes, operations);
            const auto [rings, singles] = rings_and_singles(operations, primes);
            REQUIRE(rings == divide_up((operations - singles) * primes, 8));
            REQUIRE(singles * primes < 8);
        }
    }
}

}  // namespace rsakit::test
