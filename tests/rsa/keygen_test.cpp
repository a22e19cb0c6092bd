
#include "rsa/key/keys.hpp"
#include "rsa/keygen/primality.hpp"
#include "rsa/keygen/prime_search.hpp"
#include "rsa/odd_part.hpp"
#include "support/catch.hpp"
#include "support/oracle.hpp"
#include "support/rsa_oracle.hpp"

namespace rsakit::test {
namespace {

/// The conditions of FIPS 186-5, A.1.1.
void check_generated(const KeySpec& spec) {
    const Nat e = Nat::from_bytes(spec.e);
    INFO(spec.bits << " bits, e = " << e.to_string());
    const rsa::KeyMaterial key = rsa::material_of(PrivateKey::from_spec(spec));
    const Nat p = Nat::from_bytes(key.p);
    const Nat q = Nat::from_bytes(key.q);
    REQUIRE(Nat::from_bytes(key.n).bit_length() == spec.bits);
    REQUIRE(Nat::from_bytes(key.e) == e);
    REQUIRE((p * p).bit_length() == 2 * (spec.bits - spec.bits / 2));
    REQUIRE((q * q).bit_length() == 2 * (spec.bits / 2));
    REQUIRE((p < q ? q - p : p - q) > Nat(1) << (spec.bits / 2 - 100));
    REQUIRE(Nat::from_bytes(key.d) == Nat::from_bytes(key_from_primes(p, q, e).d));
    REQUIRE(Nat::from_bytes(key.d) > Nat(1) << (spec.bits / 2));
    REQUIRE(oracle::Rsa(key).key_is_sound());
}

}  // namespace

TEST_CASE("a generated key has exactly the bits asked for, and is sound") {
    for (const std::size_t bits : {512U, 513U, 514U, 639U, 640U, 641U, 1023U, 2048U, 2049U}) {
        check_generated({bits});
    }
    for (const Nat& e : {Nat(3), Nat(3 * 5 * 7 * 11 * 13), (Nat(1) << 256) - 1}) {
        check_generated({600, e.to_bytes()});
    }
    check_generated({512, {3}, /*strong_primes=*/true});
    check_generated({1025, {1, 0, 1}, /*strong_primes=*/true});
    REQUIRE(PrivateKey::generate(512).to_der() != PrivateKey::generate(512).to_der());
}

TEST_CASE("key generation refuses what is out of range") {
    for (const std::size_t bits : {0U, 511U, 16385U}) {
        require_error(ErrorCode::usage, "512 to 16384", [&] { PrivateKey::generate(bits); });
    }
    for (const Nat& e : {Nat(0), Nat(1), Nat(65536), (Nat(1) << 256) + 1}) {
        require_error(ErrorCode::usage, "public exponent", [&] {
            PrivateKey::from_spec({512, e.to_bytes()});
        });
    }
}

TEST_CASE("key generation reports progress, and can be abandoned") {
    std::size_t candidates = 0;
    PrivateKey::from_spec({512, {1, 0, 1}, false, [&](std::size_t more) { candidates += more; }});
    REQUIRE(candidates >= 2);
    require_error(ErrorCode::io, "stop", [] {
        PrivateKey::from_spec(
            {512, {1, 0, 1}, false, [](const auto&) { throw Error(ErrorCode::io, "stop"); }});
    });
}

TEST_CASE("a strong prime has a large prime factor on either side") {
    for (const auto& [bits, factor_bits] :
         {std::pair<std::size_t, std::size_t>{256, 101}, {1024, 141}, {1536, 171}}) {
        const auto found = rsa::PrimeSearch(engine::Engine(), bits, 65537).next_strong();
        const Nat p = found.prime.declassify();
        REQUIRE((oracle::is_prime(p) && (p * p).bit_length() == 2 * bits));
        for (const auto& [neighbour, factor] :
             {std::pair{p - 1, found.below.declassify()}, {p + 1, found.above.declassify()}}) {
            REQUIRE((oracle::is_prime(factor) && factor.bit_length() == factor_bits));
            REQUIRE(oracle::remainder(neighbour, factor).is_zero());
        }
    }
}

TEST_CASE("trial division finds exactly the primes below its bound") {
    Seeded random(1);
    const rsa::TrialDivision division(3000);
    for (const Nat& large : {seeded_prime(random, 100), prime_from((Nat(1) << 512) - 5000)}) {
        REQUIRE_FALSE(division.finds_factor(large));
        for (Limb small = 3; small < 3100; small += 2) {
            INFO(small);
            REQUIRE(division.finds_factor(large * small) ==
                    (small < 3000 || !oracle::is_prime(small)));
        }
    }
}

TEST_CASE("the odd part hides the number of twos within 32") {
    Seeded random(2);
    for (const std::size_t twos : {1U, 2U, 31U, 32U, 33U, 63U, 64U, 65U, 128U, 191U, 700U}) {
        for (const Nat& odd : {Nat(1), random.odd_modulus(130)}) {
            const rsa::OddPart split = rsa::odd_part(odd << twos);
            REQUIRE(split.odd.declassify() == odd);
            REQUIRE(split.twos_bound == round_up(twos, 32));
        }
    }
}

TEST_CASE("Miller-Rabin stops the composites that fool Fermat's test") {
    const engine::Engine engine;
    // (6k + 1)(12k + 1)(18k + 1) is a Carmichael number when all three are prime.
    Nat k = Nat(1) << 80;
    while (!oracle::is_prime(k * 6 + 1) || !oracle::is_prime(k * 12 + 1) ||
           !oracle::is_prime(k * 18 + 1)) {
        k = k + 1;
    }
    const Modulus carmichael((k * 6 + 1) * (k * 12 + 1) * (k * 18 + 1));
    REQUIRE(rsa::pass_fermat(engine, {carmichael})[0]);
    REQUIRE_FALSE(rsa::passes_miller_rabin(engine, carmichael, 44));

    // 3215031751 is a strong pseudoprime to 2, 3, 5 and 7; a witness counts in any lane.
    const Modulus pseudoprime(Nat(3215031751));
    const Nat liar = 7;
    const Nat witness = 11;
    std::vector<LimbView> bases(11, liar);
    REQUIRE(rsa::passes_miller_rabin(engine, pseudoprime, bases));
    for (LimbView& base : bases) {
        base = witness;
        REQUIRE_FALSE(rsa::passes_miller_rabin(engine, pseudoprime, bases));
        base = liar;
    }
    for (const Nat& prime : {Nat(5), Nat(65537), (Nat(3) << 189) + 1, (Nat(1) << 521) - 1}) {
        REQUIRE(rsa::passes_miller_rabin(engine, Modulus(prime), 9));
    }
}

}  // namespace rsakit::test
