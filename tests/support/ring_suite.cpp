#include "support/ring_suite.hpp"

#include "support/catch.hpp"
#include "support/oracle.hpp"

namespace rsakit::test {
namespace {

using Values = std::vector<Nat>;

/// A ring with registers, which takes and gives plain numbers.
class Bench {
public:
    static constexpr std::size_t registers = 34;

    explicit Bench(const mod::Ring& ring)
        : ring_(ring),
          elements_(registers * ring.layout().element_limbs),
          scratch_(ring.layout().scratch_limbs) {}

    Limb* operator[](std::size_t index) {
        return elements_.data() + index * ring_.layout().element_limbs;
    }
    Limb* scratch() { return scratch_.data(); }

    void load(std::size_t index, const Values& values) {
        const std::vector<LimbView> views(values.begin(), values.end());
        ring_.load((*this)[index], views.data(), scratch());
    }

    void load_any(std::size_t index, const Values& values) {
        const std::vector<LimbView> views(values.begin(), values.end());
        ring_.load_any((*this)[index], views.data(), scratch());
    }

    /// Requires each lane of a register to hold expected(lane, modulus).
    template <class Expected>
    void require(std::size_t index, const char* operation, Expected expected) {
        const std::size_t width = ring_.width();
        std::vector<Limb> stored(ring_.layout().lanes * width, ~Limb{0});
        ring_.store(stored.data(), (*this)[index], scratch());
        for (std::size_t lane = 0; lane < ring_.layout().lanes; ++lane) {
            const Nat modulus(ring_.modulus(lane));
            CAPTURE(operation, lane, ring_.layout().lanes, ring_.bits(), modulus);
            REQUIRE(Nat(LimbView(&stored[lane * width], width)) == expected(lane, modulus));
        }
    }

private:
    const mod::Ring& ring_;
    LimbBuffer elements_;
    LimbBuffer scratch_;
};

Values residues(const mod::Ring& ring, Seeded& random) {
    Values values;
    for (std::size_t lane = 0; lane < ring.layout().lanes; ++lane) {
        values.push_back(random.below(Nat(ring.modulus(lane))));
    }
    return values;
}

void check_products(const mod::Ring& ring, Seeded& random) {
    Bench bench(ring);
    const Values a = residues(ring, random);
    const Values b = residues(ring, random);
    bench.load(0, a);
    bench.load(1, b);
    bench.require(0, "load", [&](std::size_t lane, const Nat&) { return a[lane]; });

    ring.multiply(bench[2], bench[0], bench[1], bench.scratch());
    bench.require(2, "multiply", [&](std::size_t lane, const Nat& m) {
        return oracle::mod_multiply(a[lane], b[lane], m);
    });

    // A chain in place, so that partly reduced results are fed back in.
    const std::size_t times = random.between(1, 6);
    ring.square(bench[3], bench[0], times, bench.scratch());
    ring.multiply(bench[3], bench[1], bench[3], bench.scratch());
    ring.square(bench[3], bench[3], 1, bench.scratch());
    ring.multiply(bench[3], bench[3], bench[3], bench.scratch());
    bench.require(3, "chain", [&](std::size_t lane, const Nat& m) {
        const Nat power = oracle::mod_exp(a[lane], Nat(1) << times, m);
        return oracle::mod_exp(oracle::multiply(power, b[lane]), 4, m);
    });
}

void check_long_values(const mod::Ring& ring, Seeded& random) {
    Bench bench(ring);
    for (const std::size_t limbs : {2 * ring.width(), random.between(1, 5 * ring.width() + 20)}) {
        Values values = {(Nat(1) << limbs * limb_bits) - 1};
        while (values.size() < ring.layout().lanes) {
            values.push_back(random.awkward(limbs * limb_bits));
        }
        bench.load_any(0, values);
        ring.square(bench[0], bench[0], 1, bench.scratch());
        bench.require(0, "load_any", [&](std::size_t lane, const Nat& m) {
            return oracle::mod_multiply(values[lane], values[lane], m);
        });
    }
}

void check_identity_and_select(const mod::Ring& ring, Seeded& random) {
    Bench bench(ring);
    ring.identity(bench[0]);
    bench.require(0, "identity", [](std::size_t, const Nat& m) { return Nat(m == 1 ? 0 : 1); });

    const std::size_t entries = std::size_t{1} << random.between(1, ring.bits() <= 2100 ? 5 : 2);
    std::vector<Values> table;
    for (std::size_t entry = 0; entry < entries; ++entry) {
        table.push_back(residues(ring, random));
        bench.load(2 + entry, table.back());
    }
    Limb digits[max_lanes] = {};
    for (Limb& digit : digits) digit = random.between(0, entries - 1);
    digits[3] = 0;
    digits[4] = entries - 1;
    const auto selected = [&](std::size_t lane, const Nat&) { return table[digits[lane]][lane]; };
    ring.select({bench[0], bench[2], entries, digits});
    bench.require(0, "select", selected);

    // From too few squarings to hide the whole scan, to more than it needs.
    const std::size_t times = random.between(1, 6);
    CAPTURE(entries, times);
    ring.identity(bench[1]);
    ring.square_and_select(bench[0], bench[0], times, bench.scratch(),
                           {bench[1], bench[2], entries, digits});
    bench.require(1, "select while squaring", selected);
    bench.require(0, "square while selecting", [&](std::size_t lane, const Nat& m) {
        return oracle::mod_exp(selected(lane, m), Nat(1) << times, m);
    });
}

void check_powers_of_two(const mod::TunedRing& ring, Seeded& random) {
    Values exponents = {(Nat(1) << ring.bits()) - 1};
    while (exponents.size() < ring.layout().lanes) exponents.push_back(random.awkward(ring.bits()));
    const std::vector<LimbView> views(exponents.begin(), exponents.end());
    const SecretNat powers = ring.raise_two(views.data());
    for (std::size_t lane = 0; lane < exponents.size(); ++lane) {
        CAPTURE(lane);
        REQUIRE(Nat(LimbView(powers).subspan(lane * ring.width(), ring.width())) ==
                oracle::mod_exp(2, exponents[lane], Nat(LimbView(ring.modulus(lane)))));
    }
}

}  // namespace

void check_plain_products(const mul::Multiplier& multiplier, Seeded& random) {
    for (const std::size_t longest : {1U, 2U, 3U, 7U, 16U, 17U, 32U, 33U, 64U, 128U, 300U, 1500U}) {
        for (const std::size_t other : {longest, random.between(1, longest)}) {
            CAPTURE(longest, other);
            const Nat a = random.awkward(longest * limb_bits);
            const Nat b = random.awkward(other * limb_bits);
            std::vector<Limb> scratch(multiplier.scratch_limbs(longest), ~Limb{0});
            std::vector<Limb> product(longest + other, ~Limb{0});
            multiplier.multiply(product.data(), a, b, scratch.data());
            REQUIRE(Nat(LimbView(product)) == oracle::multiply(a, b));
            multiplier.multiply(product.data(), b, a, scratch.data());
            REQUIRE(Nat(LimbView(product)) == oracle::multiply(a, b));
            product.resize(2 * longest);
            multiplier.square(product.data(), a, scratch.data());
            REQUIRE(Nat(LimbView(product)) == oracle::multiply(a, a));
        }
    }
}

void check_ring(const mod::Ring& ring, Seeded& random) {
    for (int round = 0; round < (ring.bits() <= 4200 ? 3 : 1); ++round)
        check_products(ring, random);
    check_long_values(ring, random);
    check_identity_and_select(ring, random);
}

void check_kernel_at(const mod::Kernel& kernel, std::size_t bits, Seeded& random) {
    for (const std::size_t lanes : lane_counts(kernel, bits)) {
        for (const bool unequal : {false, true}) {
            std::vector<Modulus> moduli;
            for (std::size_t lane = 0; lane < lanes; ++lane) {
                const bool shorter = unequal && lane % 2 == 1;
                moduli.emplace_back(random.odd_modulus(shorter ? random.between(1, bits) : bits));
            }
            const auto ring = kernel.make_ring(moduli);
            check_ring(*ring, random);
            // A whole power is slow on a twin, so one length stands for all.
            if (!unequal && bits == ring->least_bits_to_raise_two)
                check_powers_of_two(*ring, random);
        }
    }
}

void check_kernel(const mod::Kernel& kernel) {
    Seeded random(2013);
    for (const std::size_t bits :
         {1U,    2U,    63U,   64U,   65U,   256U,  512U,  768U,  1023U, 1024U,
          1025U, 1280U, 1536U, 2048U, 2049U, 3072U, 4096U, 6144U, 8192U, 16384U}) {
        check_kernel_at(kernel, bits, random);
    }
    // Steps shorter than any digit at first, so that every small digit count is met.
    for (std::size_t bits = 3; bits < mod::max_tuned_bits; bits += bits < 2200 ? 23 : bits / 7) {
        check_kernel_at(kernel, bits, random);
    }
    check_plain_products(*kernel.make_multiplier(), random);
}

}  // namespace rsakit::test
