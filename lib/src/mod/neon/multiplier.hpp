#pragma once

#include <memory>

#include "mul/multiplier.hpp"

namespace rsakit::mod::neon {

/// Plain products by the neon kernel's tiles, between conversions to and from its radix.
std::unique_ptr<mul::Multiplier> make_multiplier();

}  // namespace rsakit::mod::neon
