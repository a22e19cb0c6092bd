// The bounds of the vector kernels, for all inputs. Each ring runs once on unknown moduli and
// operands as large as its bounds allow. No factor may be too wide and no column overflow, and the
// result must be within the same bounds, so that any number of operations can follow.
#include <algorithm>
#include <set>
#include <tuple>
#include <typeindex>
#include <vector>

#include "base/wiping.hpp"
#include "bounds/unknown.hpp"
#include "mod/ifma/forms.hpp"
#include "mod/kernel.hpp"
#include "mod/mul32/bounds.hpp"
#include "support/catch.hpp"

namespace rsakit::mod {
const Kernel* emulated_avx2_kernel() noexcept;
const Kernel* emulated_avx512_kernel() noexcept;
const Kernel* emulated_ifma_kernel() noexcept;
}  // namespace rsakit::mod

namespace rsakit::test::bounds {
namespace {

namespace ifma = mod::ifma;
namespace mul32 = mod::mul32;

constexpr const char* none = "";  ///< No fault.

/// What a kernel's bounds.hpp says of the elements of one ring.
struct Promise {
    const mod::Kernel& kernel;
    std::size_t lanes;
    std::size_t radix;
    Limb max_digit;
    /// Elements are below limit * 2^bits. With 0, only their digits are checked.
    Limb limit;
    /// Lengths that share both of these run the same steps, so the longest covers the others.
    std::size_t size;
    std::size_t table_size = 0;
    /// Digits at odd places are narrower by so many bits.
    std::size_t odd_narrowing = 0;

    Limb max_digit_at(std::size_t place) const { return max_digit >> place % 2 * odd_narrowing; }
};
using Promiser = Promise (*)(std::size_t bits);

template <std::size_t Slots, std::size_t Lanes>
Promise mul32_ring(std::size_t bits) {
    using Bounds = std::conditional_t<Lanes == Slots, mul32::PairBounds, mul32::FoldBounds>;
    const mod::Kernel* kernel =
        Slots == 4 ? mod::emulated_avx2_kernel() : mod::emulated_avx512_kernel();
    const auto [r, vectors] = mul32::shape_for<Bounds>(bits, Slots / Lanes);
    const std::size_t weight_vectors =
        Lanes < Slots ? mul32::vectors_for(bits, r, Slots / Lanes) : 0;
    return {*kernel, Lanes,         r, Bounds::max_digit(r), Limb{1} << Bounds::excess_bits(r),
            vectors, weight_vectors};
}

// A batch's limit has no slack, and ranges overshoot it by a few units of the top digit, since they
// take both halves of a product for their largest at once. So it runs on whole digits, whatever
// their value, and its limit rests on ValueBound::holds.
//
// Chains share nothing but their code, so one does for any number.
template <std::size_t Lanes>
Promise ifma_ring(std::size_t bits) {
    const ifma::ValueBound bound = Lanes == 8 ? ifma::batch_bound : ifma::single_bound;
    const mod::Kernel& kernel = *mod::emulated_ifma_kernel();
    const ifma::Form form = ifma::form_for(Lanes, bits);
    if (form == ifma::Form::chains) {
        return {kernel,
                1,
                ifma::chain_radix_bits,
                ifma::max_chain_digit,
                Limb{1} << ifma::chain_spare_bits,
                divide_up(bits + ifma::chain_spare_bits, ifma::chain_radix_bits)};
    }
    Promise promise{kernel,
                    Lanes,
                    ifma::radix_bits,
                    ifma::max_digit,
                    Lanes == 8 ? 0 : bound.limit,
                    bound.digits_for(bits)};
    if (form == ifma::Form::blocks) {
        promise.size = promise.table_size = ifma::blocks_for(bits);
        promise.odd_narrowing = 2 * ifma::radix_bits - ifma::block_bits;
    }
    return promise;
}

constexpr Promiser avx2_rings[] = {mul32_ring<4, 1>, mul32_ring<4, 2>, mul32_ring<4, 4>};
constexpr Promiser avx512_rings[] = {mul32_ring<8, 1>, mul32_ring<8, 2>, mul32_ring<8, 8>};
constexpr Promiser ifma_rings[] = {ifma_ring<1>, ifma_ring<2>, ifma_ring<8>};

/// The largest shape has room for a little more than max_tuned_bits. A ripple may add one to any
/// digit, for all that ranges can tell, so the value is bounded only if it reaches the top digit.
constexpr std::size_t longest_ifma =
    ifma::most_digits * ifma::radix_bits - ifma::single_bound.spare_bits;

/// A ring modulo any numbers of up to `bits` bits. Only one can be in use at a time.
class UnknownRing {
public:
    UnknownRing(Promiser promiser, std::size_t bits) : promise_(promiser(bits)) {
        start(bits);
        const Nat modulus = (Nat(1) << bits) - 1;
        ring_ = promise_.kernel.make_ring(std::vector<Modulus>(promise_.lanes, Modulus(modulus)));
        digits_ = ring_->layout().element_limbs / promise_.lanes;
        scratch_ = LimbBuffer(ring_->layout().scratch_limbs);
        limit_ = Nat(promise_.limit) << bits;
    }

    const Promise& promise() const { return promise_; }
    std::size_t digits() const { return digits_; }
    auto shape() const {
        const mod::Ring& ring = *ring_;
        return std::tuple(std::type_index(typeid(ring)), promise_.radix, digits_,
                          promise_.table_size);
    }

    /// Any element within the promise. In a batch no instruction crosses lanes, so one does for
    /// all.
    LimbBuffer any_element() const {
        LimbBuffer element(ring_->layout().element_limbs);
        for (std::size_t i = 0; i < digits_; ++i) {
            Nat most = promise_.max_digit_at(i);
            if (promise_.limit != 0) most = std::min(most, (limit_ - 1) >> (promise_.radix * i));
            for (std::size_t lane = 0; lane < (promise_.lanes > 2 ? 1 : promise_.lanes); ++lane) {
                element[i * promise_.lanes + lane] = unknown({0, most.low()});
            }
        }
        return element;
    }

    /// These return the first fault so far.
    std::string multiply(LimbBuffer a) {
        ring_->multiply(a.data(), a.data(), any_element().data(), scratch_.data());
        return fault_in(a);
    }
    std::string square(LimbBuffer a) {
        ring_->square(a.data(), a.data(), 1, scratch_.data());
        return fault_in(a);
    }
    /// Loads a value that fills two steps of Horner's rule, and stores any element.
    std::string load_and_store() {
        const std::size_t bits = 3 * digits_ * (2 * promise_.radix - promise_.odd_narrowing) / 2;
        const std::vector<Limb> value((bits - 1) / limb_bits, ~Limb{0});
        const std::vector<LimbView> values(promise_.lanes, value);
        LimbBuffer element = any_element();
        LimbBuffer stored(promise_.lanes * ring_->width());
        ring_->store(stored.data(), element.data(), scratch_.data());
        ring_->load_any(element.data(), values.data(), scratch_.data());
        return fault_in(element);
    }

private:
    std::string fault_in(const LimbBuffer& result) const {
        for (std::size_t lane = 0; lane < promise_.lanes; ++lane) {
            Nat largest;
            for (std::size_t i = digits_; i-- > 0;) {
                const Range digit =
                    read(result.data()[i * promise_.lanes + lane], {0, promise_.max_digit_at(i)},
                         "a digit of the result is too wide");
                largest = (largest << promise_.radix) + static_cast<Limb>(digit.high);
            }
            require(promise_.limit == 0 || largest < limit_, "the result is too large");
        }
        return first_fault();
    }

    Promise promise_;
    std::unique_ptr<mod::Ring> ring_;
    std::size_t digits_;
    LimbBuffer scratch_;
    Nat limit_;
};

/// Checks each shape of ring at the longest modulus that it takes. Above `all_up_to` bits, it
/// checks only the longest of each radix, whose columns are the fullest.
void check_rings(Promiser promiser, std::size_t longest, std::size_t all_up_to) {
    std::set<decltype(std::declval<UnknownRing>().shape())> shapes;
    for (std::size_t bits = longest; bits > 0; --bits) {
        const Promise here = promiser(bits);
        const Promise longer = promiser(bits + 1);
        const bool same_steps = here.size == longer.size && here.table_size == longer.table_size;
        if (bits < longest && here.radix == longer.radix && (same_steps || bits > all_up_to))
            continue;
        UnknownRing ring(promiser, bits);
        if (!shapes.insert(ring.shape()).second) continue;
        CAPTURE(ring.promise().lanes, bits, ring.promise().radix, ring.digits());
        REQUIRE(ring.multiply(ring.any_element()) == none);
        REQUIRE(ring.square(ring.any_element()) == none);
        // The ways in and out of an avx2 or avx512 ring are products too.
        if (ring.promise().radix >= ifma::chain_radix_bits) REQUIRE(ring.load_and_store() == none);
    }
    std::printf("%zu shapes\n", shapes.size());
}

void check_plain_product(const mod::Kernel& kernel, std::size_t limbs, std::size_t other_limbs) {
    const auto multiplier = kernel.make_multiplier();
    const std::vector<Limb> a(limbs, ~Limb{0});
    const std::vector<Limb> b(other_limbs, ~Limb{0});
    std::vector<Limb> out(limbs + other_limbs);
    std::vector<Limb> scratch(multiplier->scratch_limbs(other_limbs));
    start();
    multiplier->multiply(out.data(), a, b, scratch.data());
    multiplier->square(out.data(), a, scratch.data());
    CAPTURE(limbs);
    REQUIRE(first_fault() == none);
}

/// The columns of a plain product grow with its shorter factor, so they are fullest at the longest
/// of each radix, and at a whole block.
void check_plain_products(std::size_t most_limbs) {
    std::size_t shapes = 1;
    for (std::size_t limbs = 1; limbs <= most_limbs; ++limbs) {
        if (limbs < most_limbs &&
            mul32::radix_for_limbs(limbs) == mul32::radix_for_limbs(limbs + 1))
            continue;
        check_plain_product(*mod::emulated_avx2_kernel(), limbs, limbs + 8);
        check_plain_product(*mod::emulated_avx512_kernel(), limbs, limbs + 8);
        shapes += 2;
    }
    check_plain_product(*mod::emulated_ifma_kernel(), ifma::piece_limbs, ifma::piece_limbs);
    std::printf("%zu shapes\n", shapes);
}

/// The fault that one digit of a factor causes when it may be `extra_bits` wider than promised.
std::string fault_of_wider_digit(Promiser promiser, std::size_t bits, std::size_t digit,
                                 std::size_t extra_bits) {
    UnknownRing ring(promiser, bits);
    LimbBuffer element = ring.any_element();
    Limb& widened = element[digit * ring.promise().lanes];
    widened = unknown({0, ((range_of(widened).high + 1) << extra_bits) - 1});
    return ring.square(std::move(element));
}

}  // namespace

TEST_CASE("ifma keeps its bounds on all inputs") {
    for (const Promiser ring : ifma_rings) check_rings(ring, longest_ifma, 4200);
}

TEST_CASE("avx2 keeps its bounds on all inputs") {
    for (const Promiser ring : avx2_rings) check_rings(ring, mod::max_tuned_bits, 1600);
}

TEST_CASE("avx512 keeps its bounds on all inputs") {
    for (const Promiser ring : avx512_rings) check_rings(ring, 4096, 1100);
}

TEST_CASE("plain products keep their bounds on all inputs") {
    check_plain_products(170);
}

// scripts/audit runs these.
TEST_CASE("ifma keeps its bounds at every size", "[.][ifma]") {
    for (const Promiser ring : ifma_rings) check_rings(ring, longest_ifma, longest_ifma);
}

TEST_CASE("avx2 keeps its bounds at every size of one or two lanes", "[.][avx2-fold]") {
    for (const Promiser ring : {avx2_rings[0], avx2_rings[1]}) {
        check_rings(ring, mod::max_tuned_bits, mod::max_tuned_bits);
    }
}

TEST_CASE("avx2 keeps its bounds at every size of four lanes", "[.][avx2-pairs]") {
    check_rings(avx2_rings[2], mod::max_tuned_bits, mod::max_tuned_bits);
}

TEST_CASE("avx512 keeps its bounds at every size of one or two lanes", "[.][avx512-fold]") {
    for (const Promiser ring : {avx512_rings[0], avx512_rings[1]}) {
        check_rings(ring, mod::max_tuned_bits, mod::max_tuned_bits);
    }
}

TEST_CASE("avx512 keeps its bounds at every size of eight lanes", "[.][avx512-pairs]") {
    check_rings(avx512_rings[2], mod::max_tuned_bits, mod::max_tuned_bits);
}

TEST_CASE("plain products keep their bounds up to 65536 bits", "[.][products]") {
    check_plain_products(1024);
}

TEST_CASE("the check fails when one digit is widened") {
    for (const Promiser ring : ifma_rings) {
        REQUIRE(fault_of_wider_digit(ring, 2488, 7, 0) == none);
        REQUIRE(fault_of_wider_digit(ring, 2488, 7, 1) == "a factor is too wide");
    }
    REQUIRE(fault_of_wider_digit(ifma_ring<2>, 1240, 7, 0) == none);
    REQUIRE(fault_of_wider_digit(ifma_ring<2>, 1240, 7, 1) == "a factor is too wide");
    REQUIRE(fault_of_wider_digit(ifma_ring<2>, 1240, 23, 1) == "the result is too large");
    REQUIRE(fault_of_wider_digit(ifma_ring<8>, 1027, 7, 0) == none);
    REQUIRE(fault_of_wider_digit(ifma_ring<8>, 1027, 7, 1) == "a factor is too wide");
    REQUIRE(fault_of_wider_digit(ifma_ring<1>, 1044, 7, 0) == none);
    REQUIRE(fault_of_wider_digit(ifma_ring<1>, 1044, 7, 1) == "a factor is too wide");

    // At 897 bits, a batch has 31 digits of 29 bits, and a column has 62 of the 64 terms that
    // fit.
    for (const Promiser ring : {avx2_rings[2], avx512_rings[2]}) {
        REQUIRE(fault_of_wider_digit(ring, 897, 7, 0) == none);
        REQUIRE(fault_of_wider_digit(ring, 897, 7, 2) == "a column overflows");
        REQUIRE(fault_of_wider_digit(ring, 897, 30, 1) == "the result is too large");
    }
    for (const Promiser ring : {avx2_rings[0], avx2_rings[1], avx512_rings[0], avx512_rings[1]}) {
        REQUIRE(fault_of_wider_digit(ring, 1024, 7, 0) == none);
        REQUIRE(fault_of_wider_digit(ring, 1024, 7, 4) == "a factor is too wide");
    }
}

TEST_CASE("terms that cancel do not count, and those that do not, do") {
    start();
    const Limb x = unknown({0, 9});
    const Limb y = unknown({0, 5});
    const Limb difference = subtract(x, y);
    // (x - y)(y - x) + x^2 + y^2 = 2xy
    const Limb sum =
        add_product(add_product(add_product(0, difference, subtract(y, x)), x, x), y, y);
    REQUIRE((range_of(sum).low < 0));
    REQUIRE(static_cast<int>(read(sum, {0, 90}, "wrong").high) == 90);
    REQUIRE(first_fault() == none);
    read(sum, {0, 89}, "caught");
    REQUIRE(first_fault() == "caught");
}

}  // namespace rsakit::test::bounds
