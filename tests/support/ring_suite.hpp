// One suite for every ring, against the oracle.
#pragma once

#include <set>
#include <vector>

#include "mod/kernel.hpp"
#include "support/seeded.hpp"

namespace rsakit::test {

/// The numbers of lanes that the engine asks of a kernel at this length.
inline std::set<std::size_t> lane_counts(const mod::Kernel& kernel, std::size_t bits) {
    std::set<std::size_t> counts;
    for (std::size_t values = 1; values <= max_lanes; ++values) {
        counts.insert(kernel.lanes_for(values, bits));
    }
    return counts;
}

/// Checks each operation of a ring, in every lane, on carry-heavy operands.
void check_ring(const mod::Ring& ring, Seeded& random);

/// Checks a kernel's rings, in each number of lanes, for moduli of one length. In a second round
/// the odd lanes get shorter moduli.
void check_kernel_at(const mod::Kernel& kernel, std::size_t bits, Seeded& random);

void check_plain_products(const mul::Multiplier& multiplier, Seeded& random);

/// Checks a kernel's rings across sizes from 1 bit to the limit, and its plain products.
void check_kernel(const mod::Kernel& kernel);

}  // namespace rsakit::test
