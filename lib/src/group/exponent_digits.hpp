#pragma once

#include "base/wiping.hpp"
#include "group/group.hpp"

namespace rsakit {

/// Reads the same window of a secret exponent in each lane.
///
/// It copies the exponents side by side and reads them as vectors. Read a limb at a time through a
/// list of pointers, sparse limbs are faster than others on a Zen 5 (docs/reference/security.md).
class ExponentDigits {
public:
    explicit ExponentDigits(Span<const LimbView> exponents);

    /// A digit for each lane, of fewer than 64 bits, which stays until the next call.
    const Limb* at(std::size_t position, std::size_t width) noexcept;

private:
    std::size_t lanes_;
    std::size_t longest_ = 0;
    /// Lines of max_lanes limbs: the digits, each limb of the exponents, and two of zeros.
    LimbBuffer lines_;
};

}  // namespace rsakit
