// How long work will take, so that a command can refuse a ruinous job before it starts.
//
// Each estimate is in seconds on one core, is good to a factor of about two, and returns within
// milliseconds. It knows no algorithm by name: each spec of the registry carries its own cost.
#pragma once

#include <cstddef>

#include "engine/engine.hpp"

namespace rsakit::engine {

double product_seconds(const Engine& engine, std::size_t a_bits, std::size_t b_bits);
/// The search for a plan, which the estimates below leave out.
double planning_seconds(const Engine& engine, const Nat& exponent);
/// One multiplication with its reduction, modulo an odd number.
double modular_product_seconds(const Engine& engine, std::size_t modulus_bits);
/// A power with any exponent of this length, table building included.
double power_seconds(const Engine& engine, std::size_t modulus_bits, std::size_t exponent_bits);
/// The same for a known exponent, and a modulus that may be even.
double power_seconds(const Engine& engine, const Modulus& modulus, const Nat& exponent);

/// One RSA operation, or one new key, with a modulus of `bits`.
double public_seconds(const Engine& engine, std::size_t bits, const Nat& exponent);
double private_seconds(const Engine& engine, std::size_t bits, bool crt, std::size_t primes = 2);
double keygen_seconds(const Engine& engine, std::size_t bits, std::size_t primes = 2);

}  // namespace rsakit::engine
