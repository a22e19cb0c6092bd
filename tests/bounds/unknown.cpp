#include "bounds/unknown.hpp"

#include <algorithm>
#include <vector>

namespace rsakit::test::bounds {
namespace {

/// base + x * y, or with y = 0 an unknown in its own right.
struct Node {
    Range range;
    Limb base, x, y;
    bool high_half = false;  ///< Only floor(x * y / 2^half_bits) is added.
};

std::vector<Node> nodes;
std::string fault_found;
std::size_t bits_of_modulus = 0;

Limb keep(const Node& node) {
    nodes.push_back(node);
    return tag << 32 | (nodes.size() - 1);
}

const Node& node_of(Limb handle) {
    return nodes[handle & low_bits(32)];
}

bool is_sum(Limb value) {
    return !is_plain(value) && node_of(value).y != 0;
}

bool is_linear_sum(Limb value) {
    return is_sum(value) && is_plain(node_of(value).y) && !node_of(value).high_half;
}

Wide as_signed(Limb value) {
    return static_cast<std::int64_t>(value);
}

Range operator+(Range a, Range b) {
    return {a.low + b.low, a.high + b.high};
}

Range operator*(Range a, Range b) {
    if (a.low >= 0 && b.low >= 0) return {a.low * b.low, a.high * b.high};
    const auto corners = {a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high};
    return {std::min(corners), std::max(corners)};
}

Range exactly(Wide value) {
    return {value, value};
}

Range high_half_of(Range range) {
    return {range.low >> half_bits, range.high >> half_bits};
}

bool within(Range range, Range allowed) {
    return range.low >= allowed.low && range.high <= allowed.high;
}

/// A sum of terms coefficient * x * y, where either of x and y may be 1. Like terms meet in a hash
/// table, since a ring of the largest size adds millions.
class Polynomial {
public:
    void add(Limb x, Limb y, std::int64_t coefficient) {
        if (x > y) std::swap(x, y);
        std::size_t slot =
            (x * 0x9e3779b97f4a7c15 + y) * 0xc2b2ae3d27d4eb4f >> (limb_bits - table_bits);
        while (table_[slot].x != 0 && (table_[slot].x != x || table_[slot].y != y)) {
            slot = (slot + 1) & low_bits(table_bits);
        }
        Term& term = table_[slot];
        if (term.x == 0) {
            if (used_.size() == low_bits(table_bits)) return require(false, "too many terms");
            used_.push_back(&term);
        }
        term = {x, y, term.coefficient + coefficient};
    }

    /// Leaves the polynomial zero.
    Range take_range() {
        Range total = {0, 0};
        for (Term* term : used_) {
            total = total + range_of(term->x) * range_of(term->y) * exactly(term->coefficient);
            *term = {};
        }
        used_.clear();
        return total;
    }

private:
    static constexpr std::size_t table_bits = 13;

    struct Term {
        Limb x, y;
        std::int64_t coefficient;
    };

    std::vector<Term> table_ = std::vector<Term>(std::size_t{1} << table_bits);
    std::vector<Term*> used_;
};

std::int64_t scaled(std::int64_t coefficient, Limb plain_factor) {
    const Wide product = coefficient * as_signed(plain_factor);
    require(within({product, product}, signed_bits(48)), "a coefficient is too large to follow");
    return static_cast<std::int64_t>(product);
}

/// Calls visit(x, coefficient) for the terms of the first degree that sum to coefficient * value.
/// The x of a plain number is 1. A product of unknowns is left whole.
template <class Visit>
void for_each_linear_term(Limb value, std::int64_t coefficient, const Visit& visit) {
    for (; is_linear_sum(value); value = node_of(value).base) {
        for_each_linear_term(node_of(value).x, scaled(coefficient, node_of(value).y), visit);
    }
    if (!is_plain(value)) return visit(value, coefficient);
    if (value != 0) visit(1, scaled(coefficient, value));
}

/// A value multiplied out: whole + high / 2^half_bits + rounding.
struct Expansion {
    Polynomial whole;
    Polynomial high;
    Range rounding = {0, 0};
};

/// Adds the terms of coefficient * value, up to the second degree.
void expand(Limb value, std::int64_t coefficient, Expansion& sum) {
    for (; is_sum(value); value = node_of(value).base) {
        const Node& node = node_of(value);
        if (is_linear_sum(value)) {
            expand(node.x, scaled(coefficient, node.y), sum);
            continue;
        }
        if (node.high_half) sum.rounding = sum.rounding + Range{-1, 0} * exactly(coefficient);
        Polynomial& terms = node.high_half ? sum.high : sum.whole;
        for_each_linear_term(node.x, coefficient, [&](Limb x, std::int64_t of_x) {
            for_each_linear_term(node.y, of_x,
                                 [&](Limb y, std::int64_t of_both) { terms.add(x, y, of_both); });
        });
    }
    for_each_linear_term(value, coefficient,
                         [&](Limb x, std::int64_t of_x) { sum.whole.add(1, x, of_x); });
}

}  // namespace

// The value is a whole number, so both ends may be rounded down.
Range range_multiplied_out(Limb value) {
    static Expansion sum;
    sum.rounding = {0, 0};
    expand(value, 1, sum);
    return sum.whole.take_range() + high_half_of(sum.high.take_range()) + sum.rounding;
}

void start(std::size_t modulus_bits) {
    nodes.assign(1, Node{});  // Index 0 is for the half that stands for zero.
    fault_found.clear();
    bits_of_modulus = modulus_bits;
}

std::size_t modulus_bits() {
    return bits_of_modulus;
}

const std::string& first_fault() {
    return fault_found;
}

void fail(const char* fault) {
    if (fault_found.empty()) fault_found = fault;
}

Limb unknown(Range range) {
    return range.low == 0 && range.high == 0 ? 0 : keep({range, 0, 0, 0});
}

Limb plain(Limb value) {
    require(is_plain(value), "a shift, mask or index depends on the input");
    return is_plain(value) ? value : 0;
}

Range range_of(Limb value) {
    return is_plain(value) ? Range{as_signed(value), as_signed(value)} : node_of(value).range;
}

Limb add_product(Limb base, Limb x, Limb y) {
    if (x == 0 || y == 0) return base;
    if (base == 0 && y == 1) return x;
    const Range range = range_of(base) + range_of(x) * range_of(y);
    if (is_plain(base) && is_plain(x) && is_plain(y) && within(range, signed_bits(62))) {
        return static_cast<Limb>(range.low);
    }
    return keep({range, base, x, y});
}

Limb add_high_half(Limb base, Limb x, Limb y) {
    const Range half = high_half_of(range_of(x) * range_of(y));
    return half.high == 0 ? base : keep({range_of(base) + half, base, x, y, true});
}

Range read(Limb value, Range allowed, const char* fault) {
    const Range rough = range_of(value);
    if (within(rough, allowed)) return rough;
    const Range close = range_multiplied_out(value);
    require(within(close, allowed), fault);
    if (!within(close, allowed)) return allowed;
    if (!is_plain(value)) nodes[value & low_bits(32)].range = close;
    return close;
}

Limb shifted_right(Limb value, Limb bits, Range allowed) {
    const Range range = read(value, allowed, "a column overflows");
    return unknown({range.low >> plain(bits), range.high >> plain(bits)});
}

Limb masked(Limb value, Limb mask) {
    require((plain(mask) & (mask + 1)) == 0, "a mask is not of low bits");
    if (is_plain(value)) return value & mask;
    const Range range = range_of(value);
    return unknown(within(range, {0, mask}) ? range : Range{0, mask});
}

Limb either(Limb a, Limb b) {
    const Range x = range_of(a);
    const Range y = range_of(b);
    return unknown({std::min(x.low, y.low), std::max(x.high, y.high)});
}

Limb to_half(Limb value) {
    return (is_plain(value) && value != 0 ? unknown(range_of(value)) : value) & low_bits(32);
}

Limb from_half(Limb half) {
    return half == 0 ? 0 : tag << 32 | half;
}

}  // namespace rsakit::test::bounds
