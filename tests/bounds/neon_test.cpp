// The bounds of the neon kernel, for all inputs: its products run once on unknown moduli and
// operands. A ring's conversions are scalar code, so the products are called directly.
#include <algorithm>
#include <cstdio>
#include <vector>

#include "bounds/unknown.hpp"
#include "mod/kernel.hpp"
#include "mod/neon/multiplier.hpp"
#include "mod/neon/product.hpp"
#include "mod/neon/vector.hpp"
#include "support/catch.hpp"

namespace rsakit::mod::neon::slot {

namespace bounds = test::bounds;

namespace {

Digit in_slot(Limb value) {
    return static_cast<Digit>(bounds::to_half(value));
}

Limb factor(Digit digit) {
    const Limb value = bounds::from_half(digit);
    bounds::read(value, bounds::signed_bits(slot_bits), "a factor is too wide");
    return value;
}

bounds::Range range_of_column(Limb column) {
    bounds::read(column, bounds::signed_bits(limb_bits), "a column overflows");
    return bounds::range_multiplied_out(column);
}

}  // namespace

Digit add(Digit a, Digit b, int sign) {
    return in_slot(
        bounds::add_product(bounds::from_half(a), bounds::from_half(b), static_cast<Limb>(sign)));
}

Limb add(Limb a, Limb b) {
    return bounds::add(a, b);
}

Limb add_product(Limb sum, Digit a, Digit b, int sign) {
    return bounds::add_product(sum, sign > 0 ? factor(a) : bounds::subtract(0, factor(a)),
                               factor(b));
}

Digit digit(Limb column, std::size_t r) {
    const bounds::Range range = range_of_column(column);
    const bounds::Range any = bounds::signed_bits(r);
    const bool uncut = range.low >= any.low && range.high <= any.high;
    return in_slot(bounds::unknown(uncut ? range : any));
}

Limb carry(Limb column, std::size_t r, bool rounded) {
    const auto [low, high] = range_of_column(column);
    const bounds::Wide half = rounded ? max_digit(r) : 0;
    return bounds::unknown({(low + half) >> r, (high + half) >> r});
}

Digit digit_of_product(Limb /*column*/, Digit factor, std::size_t r) {
    return factor == 0 ? 0 : in_slot(bounds::unknown(bounds::signed_bits(r)));
}

}  // namespace rsakit::mod::neon::slot

namespace rsakit::test::bounds {
namespace {

namespace kernel = mod::neon;

using Element = std::vector<Limb>;
enum class Job { square, multiply, one_lane };
constexpr Job jobs[] = {Job::square, Job::multiply, Job::one_lane};

Limb any_place(Job job, std::int64_t most) {
    const auto any_digit = [&] { return to_half(unknown({-most, most})); };
    return (job == Job::one_lane ? 0 : any_digit()) | any_digit() << kernel::slot_bits;
}

Element any_number(Job job, kernel::Shape shape, std::int64_t max_top_digit) {
    Element number(shape.digits());
    for (Limb& place : number) place = any_place(job, kernel::max_digit(shape.radix));
    number.back() = any_place(job, max_top_digit);
    return number;
}

/// The first fault of one product, when one digit of a factor is `extra_bits` wider than promised.
/// A carry out of the top digit would be lost, but leaves that digit any size, and so is a fault.
std::string fault_of(Job job, kernel::Shape shape, std::size_t digit = 0,
                     std::size_t extra_bits = 0) {
    start();
    const std::int64_t max_digit = kernel::max_digit(shape.radix);
    const std::int64_t max_top_digit = kernel::max_top_digit(shape.radix);
    const Element moduli = any_number(job, shape, 2 * max_digit >> kernel::spare_bits);
    const Limb factors = any_place(job, 1);
    const kernel::Reduction reduction = {shape, moduli.data(), &factors};
    Element a = any_number(job, shape, max_top_digit);
    const Element b = any_number(job, shape, max_top_digit);
    a[digit] = any_place(job, (digit + 1 < a.size() ? max_digit : max_top_digit) << extra_bits);

    Element scratch(2 * shape.digits());
    if (job == Job::square) {
        kernel::square_two_lanes(reduction, a.data(), a.data(), scratch.data());
    } else {
        (job == Job::multiply ? kernel::multiply_two_lanes : kernel::multiply_one_lane)(
            reduction, a.data(), a.data(), b.data(), scratch.data());
    }
    for (std::size_t i = 0; i < a.size(); ++i) {
        const std::int64_t most = i + 1 < a.size() ? max_digit : max_top_digit;
        const std::int64_t first = job == Job::one_lane ? 0 : most;
        read(from_half(a[i] & low_bits(kernel::slot_bits)), {-first, first},
             "the result is too large");
        read(from_half(a[i] >> kernel::slot_bits), {-most, most}, "the result is too large");
    }
    return first_fault();
}

/// Above `all_up_to` bits, only the longest shape of each radix, whose columns are the fullest.
std::size_t check_rings(std::size_t all_up_to) {
    std::size_t shapes = 0;
    for (std::size_t bits = 1; bits <= mod::max_tuned_bits; ++bits) {
        const kernel::Shape here = kernel::shape_for(bits);
        const kernel::Shape next = kernel::shape_for(bits + 1);
        if (bits < mod::max_tuned_bits && here.radix == next.radix &&
            (here.segments == next.segments || bits > all_up_to)) {
            continue;
        }
        CAPTURE(bits);
        for (const Job job : jobs) REQUIRE(fault_of(job, here).empty());
        shapes += 2;
    }
    return shapes;
}

/// Each lane takes half of the longer factor, so its columns are full when that is twice as long.
std::size_t check_plain_products(std::size_t most_limbs) {
    const auto multiplier = kernel::make_multiplier();
    std::size_t shapes = 0;
    for (std::size_t limbs = 1; limbs <= most_limbs; ++limbs) {
        if (limbs < most_limbs &&
            kernel::radix_for_limbs(limbs) == kernel::radix_for_limbs(limbs + 1)) {
            continue;
        }
        const Element shorter(limbs, ~Limb{0});
        const Element longer(2 * limbs + 2, ~Limb{0});
        Element out(shorter.size() + longer.size());
        Element scratch(multiplier->scratch_limbs(longer.size()));
        start();
        multiplier->multiply(out.data(), shorter, longer, scratch.data());
        CAPTURE(limbs);
        REQUIRE(first_fault().empty());
        ++shapes;
    }
    return shapes;
}

}  // namespace

TEST_CASE("neon keeps its bounds on all inputs") {
    check_rings(2100);
    check_plain_products(128);
}

// scripts/audit runs this, and the control after it.
TEST_CASE("neon keeps its bounds at every size", "[.][neon]") {
    std::printf("%zu shapes\n", check_rings(mod::max_tuned_bits) + check_plain_products(1024));
}

TEST_CASE("the check of neon fails when a digit or the radix is widened", "[neon]") {
    for (const Job job : jobs) {
        CHECK(fault_of(job, {29, 10}, 7, 0).empty());
        CHECK(fault_of(job, {29, 10}, 7, 3) == "a factor is too wide");
        CHECK(fault_of(job, {29, 10}, 59, 2) == "the result is too large");
        CHECK(fault_of(job, {29, 11}) == "a column overflows");
    }
}

}  // namespace rsakit::test::bounds
