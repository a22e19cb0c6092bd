// Each check of the kernel runs twice: emulated on any CPU, and native where the CPU has IFMA.
#include <algorithm>
#include <set>
#include <tuple>
#include <vector>

#include "mod/ifma/blocks.hpp"
#include "mod/ifma/columns.hpp"
#include "support/catch.hpp"
#include "support/oracle.hpp"
#include "support/ring_suite.hpp"

namespace rsakit::mod {
const Kernel* emulated_ifma_kernel() noexcept;
}  // namespace rsakit::mod

namespace rsakit::test {
namespace {

namespace ifma = mod::ifma;
using ifma::max_digit;
using ifma::radix_bits;

/// What the kernel's sources promise for a number of lanes.
struct Promise {
    std::size_t lanes;
    std::size_t spare_bits;
    Limb bound;  ///< Elements stay below this many times the modulus.
    mod::Radix radix = radix_bits;
};
constexpr Promise promises[] = {{1, ifma::single_bound.spare_bits, ifma::single_bound.limit},
                                {2, ifma::single_bound.spare_bits, ifma::single_bound.limit},
                                {8, ifma::batch_bound.spare_bits, ifma::batch_bound.limit}};

using Values = std::vector<Nat>;

/// A ring whose elements are written and read as bare digits. Going through `load` would scramble
/// the digits of a carry-heavy operand, and would never give the largest ones that are allowed.
class BareRing {
public:
    BareRing(const mod::Kernel& kernel, const Promise& promise, const Values& moduli)
        : promise_(promise),
          moduli_(moduli),
          ring_(kernel.make_ring(std::vector<Modulus>(moduli.begin(), moduli.end()))),
          digits_(ring_->layout().element_limbs / promise.lanes),
          scratch_(ring_->layout().scratch_limbs) {}

    void check_multiply(const Values& a, const Values& b) {
        LimbBuffer out = element(a);
        ring_->multiply(out.data(), out.data(), element(b).data(), scratch_.data());
        require(
            out, [&](std::size_t lane) { return oracle::multiply(a[lane], b[lane]); }, 1);
    }

    void check_square(const Values& a, std::size_t times) {
        LimbBuffer out(ring_->layout().element_limbs);
        ring_->square(out.data(), element(a).data(), times, scratch_.data());
        const Nat exponent = Nat(1) << times;
        const auto power = [&](std::size_t i) {
            return oracle::mod_exp(a[i], exponent, moduli_[i]);
        };
        require(out, power, exponent - 1);
    }

    Nat r() const { return Nat(1) << promise_.radix.bits_in(digits_); }

private:
    LimbBuffer element(const Values& values) const {
        LimbBuffer out(ring_->layout().element_limbs);
        for (std::size_t lane = 0; lane < promise_.lanes; ++lane) {
            mod::to_digits(&out[lane], promise_.lanes, digits_, promise_.radix, values[lane]);
        }
        return out;
    }

    /// Requires proper digits, the bound, and out * R^reductions = expected(lane).
    template <class Expected>
    void require(const LimbBuffer& out, Expected expected, const Nat& reductions) const {
        Values values;
        for (std::size_t lane = 0; lane < promise_.lanes; ++lane) {
            const Nat& m = moduli_[lane];
            std::vector<Limb> limbs(digits_);
            mod::from_digits(limbs.data(), digits_, out.data() + lane, promise_.lanes, digits_,
                             promise_.radix);
            const Nat value{LimbView(limbs)};
            values.push_back(value);
            CAPTURE(promise_.lanes, digits_, lane, m);
            REQUIRE(value < m * promise_.bound);
            REQUIRE(oracle::mod_multiply(value, oracle::mod_exp(r(), reductions, m), m) ==
                    oracle::remainder(expected(lane), m));
        }
        REQUIRE(std::equal(out.data(), out.data() + out.size(), element(values).data()));
    }

    Promise promise_;
    Values moduli_;
    std::unique_ptr<mod::Ring> ring_;
    std::size_t digits_;
    LimbBuffer scratch_;
};

template <class Make>
Values each_lane(const Promise& promise, Make make) {
    Values values;
    for (std::size_t lane = 0; lane < promise.lanes; ++lane) values.push_back(make(lane));
    return values;
}

/// The lengths whose rings hold whole digits, and which must cover each such form. The
/// rest are chains and blocks, which have checks of their own.
std::vector<std::size_t> in_whole_digits(const Promise& promise, std::vector<std::size_t> lengths) {
    using ifma::Form;
    const auto has_own_check = [&](std::size_t bits) {
        const Form form = ifma::form_for(promise.lanes, bits);
        return form == Form::chains || form == Form::blocks;
    };
    lengths.erase(std::remove_if(lengths.begin(), lengths.end(), has_own_check), lengths.end());
    std::set<Form> forms;
    for (const std::size_t bits : lengths) forms.insert(ifma::form_for(promise.lanes, bits));
    const std::set<Form> expected = promise.lanes == 1   ? std::set{Form::looped}
                                    : promise.lanes == 2 ? std::set{Form::unrolled, Form::looped}
                                                         : std::set{Form::strips};
    CAPTURE(promise.lanes);
    REQUIRE(forms == expected);
    return lengths;
}

void check_bare_digits(const mod::Kernel& kernel, const Promise& promise, std::size_t bits,
                       Seeded& random) {
    const Values moduli = each_lane(promise, [&](std::size_t) { return random.odd_modulus(bits); });
    BareRing ring(kernel, promise, moduli);
    const auto limit = [&](std::size_t lane) { return moduli[lane] * promise.bound; };
    const auto any = [&](std::size_t lane) { return random.below(limit(lane)); };
    const Values largest = each_lane(promise, [&](std::size_t lane) { return limit(lane) - 1; });
    ring.check_multiply(largest, largest);
    ring.check_square(largest, 2);
    ring.check_square(each_lane(promise, any), 1);
    ring.check_multiply(each_lane(promise, any), each_lane(promise, any));
    // Long runs times R come out as long runs, plus a small multiple of the modulus.
    const auto one = [&](std::size_t lane) { return oracle::remainder(ring.r(), moduli[lane]); };
    ring.check_multiply(each_lane(promise, [&](std::size_t) { return random.runs(bits); }),
                        each_lane(promise, one));
}

/// The longest modulus of each digit count leaves no bit to spare, and the next is a new shape.
void check_size_boundaries(const mod::Kernel& kernel) {
    Seeded random(52);
    for (const Promise& promise : promises) {
        std::vector<std::size_t> lengths;
        for (std::size_t digits = 1; digits <= 84; digits += digits < 44 ? 1 : 4) {
            const std::size_t bits = digits * radix_bits - promise.spare_bits;
            lengths.insert(lengths.end(), {bits, bits + 1});
        }
        for (const std::size_t bits : in_whole_digits(promise, lengths))
            check_bare_digits(kernel, promise, bits, random);
    }
}

void check_many_squarings(const mod::Kernel& kernel) {
    Seeded random(53);
    for (const Promise& promise : promises) {
        std::vector<std::size_t> lengths = {8, 20, 30, 32, 40, 48, 60, 84};
        for (std::size_t& length : lengths) length = length * radix_bits - promise.spare_bits;
        for (const std::size_t bits : in_whole_digits(promise, lengths)) {
            const Values m =
                each_lane(promise, [&](std::size_t) { return random.odd_modulus(bits); });
            const Values a = each_lane(promise, [&](std::size_t) { return random.number(bits); });
            BareRing(kernel, promise, m).check_square(a, 100);
        }
    }
}

/// All ones fill every column to its bound, here for the longest factors that are taken whole.
void check_fullest_columns(const mod::Kernel& kernel) {
    const Nat ones = (Nat(1) << mod::max_tuned_bits) - 1;
    for (const Promise& promise : promises) {
        const Values moduli(promise.lanes, ones - 2);
        const Values a(promise.lanes, ones);
        BareRing ring(kernel, promise, moduli);
        ring.check_multiply(a, a);
        ring.check_square(a, 1);
    }
}

/// Scratch starts at every alignment, and the limbs around it and the product must not change.
void check_product(const mul::Multiplier& multiplier, const Nat& a, const Nat& b) {
    constexpr Limb guard = 0x5a5a5a5a5a5a5a5a;
    const std::size_t size = a.size() + b.size();
    const std::size_t scratch_size = multiplier.scratch_limbs(std::max(a.size(), b.size()));
    const std::size_t skew = 1 + size / 2 % line_limbs;
    std::vector<Limb> memory(skew + scratch_size + 1 + size + 1, guard);
    Limb* out = &memory[skew + scratch_size + 1];
    if (&a == &b) {
        multiplier.square(out, a, &memory[skew]);
    } else {
        multiplier.multiply(out, a, b, &memory[skew]);
    }
    CAPTURE(a.size(), b.size());
    REQUIRE(Nat(LimbView(out, size)) == oracle::multiply(a, b));
    REQUIRE((memory[skew - 1] == guard && out[-1] == guard && out[size] == guard));
}

void check_plain_lengths(const mod::Kernel& kernel) {
    Seeded random(54);
    const auto multiplier = kernel.make_multiplier();
    const auto awkward = [&](std::size_t limbs) { return random.awkward(limbs * limb_bits); };
    for (std::size_t n = 1; n <= 28; ++n) {
        for (std::size_t k = 1; k <= 28; ++k) check_product(*multiplier, awkward(n), awkward(k));
    }
    for (const std::size_t n : {1U, 6U, 7U, 13U, 14U, 255U, 256U, 257U, 511U, 512U, 513U, 1100U}) {
        const Nat ones = (Nat(1) << (n * limb_bits)) - 1;
        const Nat runs = random.runs(n * limb_bits);
        check_product(*multiplier, ones, ones);
        check_product(*multiplier, runs, runs);
        check_product(*multiplier, ones, Nat(ones));
        check_product(*multiplier, ones, ones + 2);
        check_product(*multiplier, awkward(random.between(1, n)), runs);
    }
    check_product(*multiplier, awkward(16384), awkward(300));
}

void check_digits(const mod::Kernel& kernel) {
    check_size_boundaries(kernel);
    check_many_squarings(kernel);
    check_fullest_columns(kernel);
}

void check_blocks(const mod::Kernel& kernel) {
    const Promise promise = {8, ifma::batch_bound.spare_bits, ifma::batch_bound.limit,
                             ifma::block_radix};
    Seeded random(56);
    for (std::size_t blocks = ifma::least_blocks; blocks <= ifma::most_blocks; ++blocks) {
        const std::size_t longest = blocks * ifma::block_bits - promise.spare_bits;
        const auto is_blocks = [](std::size_t bits) {
            return ifma::form_for(ifma::slots, bits) == ifma::Form::blocks;
        };
        REQUIRE(is_blocks(longest));
        std::size_t shortest = longest + 1 - ifma::block_bits;
        while (!is_blocks(shortest)) ++shortest;
        check_bare_digits(kernel, promise, longest, random);
        check_bare_digits(kernel, promise, longest - radix_bits / 2, random);
        check_bare_digits(kernel, promise, shortest, random);
        const Nat ones = (Nat(1) << longest) - 1;
        BareRing(kernel, promise, Values(8, ones - 2)).check_square(Values(8, ones), 20);
    }
}

/// Every digit at its largest, which only carrying once can leave, or all but a few at zero.
void check_chain(const mod::Kernel& kernel, std::size_t digits, const Nat& m, Seeded& random) {
    const auto ring = kernel.make_ring(std::vector<Modulus>{Modulus(m)});
    LimbBuffer a(ring->layout().element_limbs);
    LimbBuffer scratch(ring->layout().scratch_limbs);
    const auto value = [&] {
        Nat sum;
        for (std::size_t i = a.size(); i-- > 0;) sum = (sum << ifma::chain_radix_bits) + a[i];
        return sum;
    };
    for (std::size_t round = 0; round < 12; ++round) {
        for (std::size_t i = 0; i < digits; ++i) {
            const Limb most =
                i + 1 < digits ? ifma::max_chain_digit : ifma::max_chain_digit / 4 * 3;
            a[i] = random.between(0, round / 2) == 0 ? most : 0;
        }
        const Nat expected = oracle::mod_multiply(value(), value(), m);
        if (round % 2 == 0) {
            ring->square(a.data(), a.data(), 1, scratch.data());
        } else {
            ring->multiply(a.data(), a.data(), a.data(), scratch.data());
        }
        CAPTURE(digits, m, round);
        REQUIRE(*std::max_element(a.data(), a.data() + a.size()) <= ifma::max_chain_digit);
        REQUIRE(value().bit_length() <= digits * ifma::chain_radix_bits);
        REQUIRE(oracle::remainder(value(), m) == expected);
    }
}

void check_chains(const mod::Kernel& kernel) {
    Seeded random(57);
    for (const std::size_t digits : ifma::chain_sizes) {
        const std::size_t bits = ifma::chain_bits(digits);
        check_chain(kernel, digits, (Nat(1) << bits) - 1, random);
        check_chain(kernel, digits, (Nat(1) << (bits - 1)) + 1, random);
        for (std::size_t shorter = 0; shorter < 80; shorter += 10) {
            check_chain(kernel, digits, random.odd_modulus(bits - shorter), random);
        }
    }
}

void check_changes_of_form(const mod::Kernel& kernel) {
    Seeded random(58);
    const auto forms = [](std::size_t bits) {
        return std::tuple(ifma::form_for(1, bits), ifma::form_for(2, bits),
                          ifma::form_for(8, bits));
    };
    for (std::size_t bits = 1; bits < mod::max_tuned_bits; ++bits) {
        if (forms(bits) == forms(bits + 1)) continue;
        check_kernel_at(kernel, bits, random);
        check_kernel_at(kernel, bits + 1, random);
    }
}

/// Every way for the slots of a vector to absorb, pass on or generate a carry, after each other.
template <std::size_t Lanes, std::size_t Count>
void check_every_ripple() {
    constexpr std::size_t patterns = 6561;  // 3^8
    constexpr Limb sums[] = {max_digit - 1, max_digit, max_digit + 1};
    ifma::Ripple<Lanes> ripple;
    Limb carries[Lanes] = {};
    Seeded random(55);
    std::size_t wrong = 0;
    for (std::size_t round = 0; round < 16 * patterns; ++round) {
        ifma::Vector digits[Count] = {};
        ifma::Vector expected[Count] = {};
        for (std::size_t v = 0; v < Count; ++v) {
            const bool in_order = round % 2 == 0 && round / 2 / patterns % Count == v;
            std::size_t pattern = in_order ? round / 2 : random.between(0, patterns - 1);
            for (std::size_t i = 0; i < ifma::slots; ++i, pattern /= 3) {
                digits[v].slot[i] = sums[pattern % 3];
                const Limb sum = sums[pattern % 3] + carries[i % Lanes];
                expected[v].slot[i] = sum & max_digit;
                carries[i % Lanes] = sum >> radix_bits;
            }
        }
        ripple.template finish<Count>(digits);
        for (std::size_t v = 0; v < Count; ++v) {
            wrong += ifma::where_equal(digits[v], expected[v]).bits != 0xff;
        }
    }
    REQUIRE(wrong == 0);
}

#define BOTH_WAYS(name, check)                                           \
    TEST_CASE("emulated: " name) {                                       \
        check(*mod::emulated_ifma_kernel());                             \
    }                                                                    \
    TEST_CASE("native: " name) {                                         \
        SKIP_UNLESS(mod::ifma_kernel(), "this CPU has no AVX-512 IFMA"); \
        check(*mod::ifma_kernel());                                      \
    }

BOTH_WAYS("rings and products agree with the oracle", check_kernel)
BOTH_WAYS("digits keep their bounds at every size", check_digits)
BOTH_WAYS("plain products of any lengths stay within their memory", check_plain_lengths)
BOTH_WAYS("the rings on both sides of each change of form agree with the oracle",
          check_changes_of_form)
BOTH_WAYS("blocks keep their bounds at every size", check_blocks)
BOTH_WAYS("chains keep their bounds at every size", check_chains)

TEST_CASE("a ripple is exact in one lane and in two") {
    check_every_ripple<1, 1>();
    check_every_ripple<1, 2>();
    check_every_ripple<2, 1>();
    check_every_ripple<2, 2>();
}

}  // namespace
}  // namespace rsakit::test
