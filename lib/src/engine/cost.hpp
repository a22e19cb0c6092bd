// What each spec of the registry says about its own cost. estimate.cpp turns that into seconds.
#pragma once

#include "engine/choice.hpp"

namespace rsakit::engine {

struct MultiplierCost {
    /// What the time of a product is proportional to, for factors of so many limbs.
    double (*work)(const Choice&, double shorter, double longer);
    /// Seconds for a unit of work, on a CPU of about 3 GHz. With 0, small products are timed.
    double unit_seconds = 0;
};

/// Seconds to reduce a product modulo so many limbs, when the product itself took `product`.
using ReductionCost = double (*)(double limbs, double product);

struct Steps {
    double squarings;
    double multiplications;
};

struct StrategyCost {
    /// For a random exponent near 2^bits, table building included. A plan would be exact, but
    /// making one may itself take long.
    Steps (*steps)(const Choice&, double bits);
    /// Seconds to search for a plan. Null if there is no search.
    double (*search_seconds)(const Choice&, double bits) = nullptr;
};

}  // namespace rsakit::engine
