#include "engine/estimate.hpp"

#include <algorithm>
#include <cmath>
#include <ctime>
#include <vector>

#include "base/system.hpp"

namespace rsakit::engine {
namespace {

/// A square over a product. Reducing them costs the same.
constexpr double square_share = 2.0 / 3;
/// Handing a share of a product to one more thread and waiting for it. Threads that must share
/// cores cannot spin, so each hand-off then goes through the scheduler, there and back.
constexpr double hand_off_seconds = 1e-6;
constexpr double crowded_hand_off_seconds = 8e-6;

/// A sample must dwarf a reading of the clock; a product that takes as long is worth scaling up.
constexpr double sample_seconds = 50e-6;

/// The processor time of this thread, which a busy machine does not stretch.
double thread_seconds() noexcept {
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

double time_product(const mul::Multiplier& multiplier, std::size_t limbs) {
    // Any mixed bits will do: Big-ones does its work for each run of ones.
    std::vector<Limb> operand(limbs);
    for (std::size_t i = 0; i < limbs; ++i) operand[i] = (i + 1) * 0x9e3779b97f4a7c15;
    std::vector<Limb> out(2 * limbs);
    std::vector<Limb> scratch(multiplier.scratch_limbs(limbs));

    const auto time = [&](unsigned repeats) {
        const double start = thread_seconds();
        for (unsigned i = 0; i < repeats; ++i) {
            multiplier.multiply(out.data(), operand, operand, scratch.data());
        }
        return thread_seconds() - start;
    };
    for (unsigned repeats = 1;; repeats *= 2) {
        double spent = time(repeats);
        // Cold caches, or a virtual machine's host, may have stretched it a thousand times.
        if (spent >= sample_seconds) spent = std::min({spent, time(repeats), time(repeats)});
        if (spent >= sample_seconds || repeats >= 4096) return spent / repeats;
    }
}

double hand_offs_seconds(unsigned threads) noexcept {
    if (threads == 1) return 0;
    return (threads - 1) * (threads > core_count() ? crowded_hand_off_seconds : hand_off_seconds);
}

/// What a unit of the spec's work takes on one thread, in products of up to `limbs`.
double unit_seconds(Chosen<MultiplierSpec> choice, std::size_t limbs) {
    const MultiplierSpec& spec = choice.spec();
    if (spec.cost.unit_seconds != 0) return spec.cost.unit_seconds;

    if (choice.has("threads")) choice.set("threads", "1");
    const auto multiplier = spec.make(choice);
    for (std::size_t sample = 1;; sample = std::min(2 * sample, limbs)) {
        const double seconds = time_product(*multiplier, sample);
        const auto size = static_cast<double>(sample);
        if (sample == limbs || seconds >= sample_seconds) {
            return seconds / spec.cost.work(choice, size, size);
        }
    }
}

std::size_t limbs_of(std::size_t bits) noexcept {
    return std::max<std::size_t>(1, limbs_for_bits(bits));
}

/// Reducing one product, which itself took `product` seconds.
double reduction_seconds(const Engine& engine, std::size_t bits, bool odd, double product) {
    const bool tuned = engine.multiplier_choice().spec().kernel != nullptr;
    // A kernel reduces at the rate at which it multiplies.
    if (tuned && odd && bits <= mod::max_tuned_bits) return product;
    const ReductionSpec& spec = engine.reduction_for(Modulus(Nat(odd ? 3 : 2)));
    return spec.cost(static_cast<double>(limbs_of(bits)), product);
}

double seconds_for(Steps steps, const Engine& engine, std::size_t bits, bool odd = true) {
    const double product = product_seconds(engine, bits, bits);
    const double reduction = reduction_seconds(engine, bits, odd, product);
    return steps.squarings * (square_share * product + reduction) +
           steps.multiplications * (product + reduction);
}

Steps steps_in_power(const Engine& engine, double exponent_bits) {
    // A public exponent gets this from `auto`, and a secret one fixed windows, which cost the same.
    const auto strategy = engine.strategy_choice().value_or(choose_strategy("sliding-window"));
    return strategy.spec().cost.steps(strategy, exponent_bits);
}

double log2_of(const Nat& exponent) {
    if (exponent.size() > 1) return static_cast<double>(exponent.bit_length());
    return exponent.is_zero() ? 0 : std::log2(static_cast<double>(exponent.low()));
}

}  // namespace

double product_seconds(const Engine& engine, std::size_t a_bits, std::size_t b_bits) {
    const Chosen<MultiplierSpec>& choice = engine.multiplier_choice();
    const std::size_t shorter = limbs_of(std::min(a_bits, b_bits));
    const std::size_t longer = limbs_of(std::max(a_bits, b_bits));
    const double work =
        choice.spec().cost.work(choice, static_cast<double>(shorter), static_cast<double>(longer));
    return work * unit_seconds(choice, shorter) + hand_offs_seconds(choice.threads());
}

double planning_seconds(const Engine& engine, const Nat& exponent) {
    const auto& strategy = engine.strategy_choice();
    if (!strategy || strategy->spec().cost.search_seconds == nullptr) return 0;
    return strategy->spec().cost.search_seconds(*strategy, log2_of(exponent));
}

double modular_product_seconds(const Engine& engine, std::size_t modulus_bits) {
    return seconds_for({0, 1}, engine, modulus_bits);
}

double power_seconds(const Engine& engine, std::size_t modulus_bits, std::size_t exponent_bits) {
    return seconds_for(steps_in_power(engine, static_cast<double>(exponent_bits)), engine,
                       modulus_bits);
}

double power_seconds(const Engine& engine, const Modulus& modulus, const Nat& exponent) {
    return seconds_for(steps_in_power(engine, log2_of(exponent)), engine, modulus.bits(),
                       modulus.is_odd());
}

double public_seconds(const Engine& engine, std::size_t bits, const Nat& exponent) {
    return seconds_for(steps_in_power(engine, log2_of(exponent)), engine, bits);
}

// Blinding and the result check add a few dozen products to thousands.
double private_seconds(const Engine& engine, std::size_t bits, bool crt, std::size_t primes) {
    const std::size_t powers = crt ? primes : 1;
    return static_cast<double>(powers) * power_seconds(engine, bits / powers, bits / powers);
}

double keygen_seconds(const Engine& engine, std::size_t bits, std::size_t primes) {
    // After trial division, one candidate in about bits/28 is prime; confirming it takes a few
    // more.
    const std::size_t prime_bits = bits / primes;
    const double powers_per_prime = static_cast<double>(prime_bits) / 28 + 8;
    return static_cast<double>(primes) * powers_per_prime *
           power_seconds(engine, prime_bits, prime_bits);
}

}  // namespace rsakit::engine
