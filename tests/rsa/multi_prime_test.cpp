// Keys of more than two primes: their numbers, and their generation.
#include <algorithm>

#include <rsakit/arithmetic.hpp>

#include "rsa/key/keys.hpp"
#include "rsa/keygen/prime_search.hpp"
#include "support/catch.hpp"
#include "support/multi_prime.hpp"
#include "support/oracle.hpp"

namespace rsakit::test {
namespace {

using rsa::KeyMaterial;

std::vector<Nat> primes_of(const KeyNumbers& key) {
    std::vector<Nat> primes = {Nat::from_bytes(key.p), Nat::from_bytes(key.q)};
    for (const OtherPrime& other : key.other_primes) primes.push_back(Nat::from_bytes(other.prime));
    return primes;
}

std::vector<Nat> every_number(const KeyNumbers& key) {
    std::vector<Nat> numbers = primes_of(key);
    for (const ByteView bytes : {ByteView(key.n), ByteView(key.e), ByteView(key.d),
                                 ByteView(key.dp), ByteView(key.dq), ByteView(key.qinv)}) {
        numbers.push_back(Nat::from_bytes(bytes));
    }
    for (const OtherPrime& other : key.other_primes) {
        numbers.push_back(Nat::from_bytes(other.exponent));
        numbers.push_back(Nat::from_bytes(other.coefficient));
    }
    return numbers;
}

std::vector<Nat> restored(const KeyNumbers& key) {
    return every_number(PrivateKey::from_numbers(key).to_numbers());
}

KeyNumbers without_primes(const KeyNumbers& key) {
    return {key.n, key.e, key.d};
}

void check_generated(std::size_t bits, std::size_t count, const Nat& e = 65537,
                     bool strong = false) {
    INFO(bits << " bits, " << count << " primes");
    const KeyMaterial key =
        rsa::material_of(PrivateKey::from_spec({bits, e.to_bytes(), strong, {}, count}));
    const std::vector<Nat> primes = primes_of(key);
    REQUIRE(Nat::from_bytes(key.n).bit_length() == bits);
    REQUIRE(primes.size() == count);
    for (const Nat& prime : primes) REQUIRE(prime.bit_length() - bits / count <= 1);
    REQUIRE(every_number(key) == every_number(multi_prime_key(primes, e)));
    REQUIRE(oracle::Rsa(key).key_is_sound());
}

}  // namespace

TEST_CASE("the missing numbers of a multi-prime key are derived") {
    for (std::size_t count = 3; count <= 5; ++count) {
        std::vector<Nat> primes = primes_of(seeded_multi_prime_key(count, 766 + count, count));
        const KeyMaterial whole = multi_prime_key(primes);
        KeyNumbers partial = whole;
        REQUIRE(restored(partial) == every_number(whole));
        partial.dp = partial.qinv = {};
        for (OtherPrime& other : partial.other_primes) {
            other.coefficient.clear();
            REQUIRE(restored(partial) == every_number(whole));
            other.exponent = {0, 0};
            REQUIRE(restored(partial) == every_number(whole));
        }
        std::sort(primes.rbegin(), primes.rend());
        for (int bases = 0; bases < 10; ++bases) {
            REQUIRE(restored(without_primes(whole)) == every_number(multi_prime_key(primes)));
        }
    }
}

TEST_CASE("a damaged multi-prime key is refused, with the reason") {
    const KeyMaterial sound = seeded_multi_prime_key(1, 640, 4);
    const auto refused = [&](const std::string& phrase, auto damage) {
        KeyNumbers key = sound;
        damage(key);
        require_error(ErrorCode::key, phrase, [&] { PrivateKey::from_numbers(key); });
    };
    for (std::size_t i = 0; i < 2; ++i) {
        refused("do not multiply", [&](KeyNumbers& key) { key.other_primes[i].prime[9] ^= 4; });
        refused("CRT exponent", [&](KeyNumbers& key) { key.other_primes[i].exponent[9] ^= 4; });
        refused("CRT coefficient",
                [&](KeyNumbers& key) { key.other_primes[i].coefficient[9] ^= 4; });
    }
    refused("do not multiply", [](KeyNumbers& key) { key.other_primes.pop_back(); });
    refused("CRT coefficient",
            [](KeyNumbers& key) { std::swap(key.other_primes[0], key.other_primes[1]); });
    refused("under 16 bits", [](KeyNumbers& key) { key.other_primes.push_back({{1}}); });
    refused("more primes than the modulus", [](KeyNumbers& key) { key.other_primes.resize(3); });
    refused("does not undo", [](KeyNumbers& key) {
        key = without_primes(key);
        key.d[9] ^= 4;
    });
    refused("share a factor", [](KeyNumbers& key) {
        const Nat p = Nat::from_bytes(key.p);
        key.n = (Nat::from_bytes(key.n) * p).to_bytes();
        key.other_primes.push_back({key.p});
    });

    const KeyMaterial six = seeded_multi_prime_key(2, 768, 6);
    refused("2 to 5 primes", [&](KeyNumbers& key) { key = six; });
    refused("2 to 5 primes", [&](KeyNumbers& key) { key = without_primes(six); });
}

TEST_CASE("a generated multi-prime key has exactly the bits asked for, and is sound") {
    for (const std::size_t bits : {1024U, 1025U, 1026U, 1153U, 2048U}) check_generated(bits, 3);
    check_generated(1027, 3, 3);
    check_generated(1028, 3, 65537, /*strong=*/true);
    check_generated(4099, 4);
}

TEST_CASE("the lengths of the primes of a key add up in their product") {
    for (std::size_t count = 2; count <= 5; ++count) {
        rsa::PrimeSearch search(engine::Engine(), 65, 1, {}, count);
        Nat least = Nat(1) << 65;
        for (int i = 0; i < 100; ++i) least = std::min(least, search.next().declassify());
        Nat power = 1;
        for (std::size_t i = 0; i < count; ++i) power = power * least;
        REQUIRE(power.bit_length() == 65 * count);
    }
}

TEST_CASE("key generation refuses too many primes for the size") {
    for (const auto& [bits, count] : {std::pair<std::size_t, std::size_t>{2048, 0},
                                      {2048, 1},
                                      {1023, 3},
                                      {4095, 4},
                                      {8191, 5},
                                      {16384, 6}}) {
        const KeySpec spec{bits, {1, 0, 1}, false, {}, count};
        require_error(ErrorCode::usage, "at most", [&] { PrivateKey::from_spec(spec); });
    }
}

TEST_CASE("more primes are estimated to be faster") {
    const auto signing = [](std::size_t count) {
        return estimate_seconds(PrivateKey::from_numbers(seeded_multi_prime_key(3, 1024, count)));
    };
    REQUIRE(signing(4) < signing(2) / 2);
    REQUIRE(estimate_seconds({4096, {3}, false, {}, 4}, {}) < estimate_seconds({4096}, {}) / 2);
}

}  // namespace rsakit::test
