// Which ring takes which moduli: for each count of lanes and length, the fastest on a Zen 5.
#pragma once

#include "mod/ifma/bounds.hpp"

namespace rsakit::mod::ifma {

/// Slots in a vector.
inline constexpr std::size_t slots = line_limbs;
/// A batch takes as long as about five values one at a time, private or public.
inline constexpr std::size_t most_chains = 4;

/// One for each ring.
enum class Form { blocks, strips, chains, unrolled, looped };

/// The most vectors of two lanes that fit the registers: the primes of a 4096-bit key.
inline constexpr std::size_t most_unrolled_vectors = 10;

/// The fewest vectors that hold lanes which share them.
constexpr std::size_t vectors_for(std::size_t lanes, std::size_t bits) noexcept {
    return divide_up(lanes * single_bound.digits_for(bits), slots);
}

/// Two tables of the longest chain would not fit the first-level cache.
constexpr bool several_chains_fit(std::size_t bits) noexcept {
    return bits <= chain_bits(chain_sizes[2]);
}

/// Short blocks gain too little to pay for a digit more than strips need.
constexpr bool blocks_pay(std::size_t bits) noexcept {
    const std::size_t blocks = blocks_for(bits);
    if (blocks < least_blocks || blocks > most_blocks) return false;
    return blocks > 10 || 2 * blocks == batch_bound.digits_for(bits);
}

/// Two lanes that share their vectors take fewer instructions, so chains win only where they have
/// no more vectors than those.
constexpr bool two_chains_pay(std::size_t bits) noexcept {
    const std::size_t shared = vectors_for(2, bits);
    return shared > 6 ? several_chains_fit(bits) : shared > 3 && bits <= chain_bits(chain_sizes[0]);
}

/// From three to most_chains lanes, several_chains_fit must hold.
constexpr Form form_for(std::size_t lanes, std::size_t bits) noexcept {
    if (lanes == slots) return blocks_pay(bits) ? Form::blocks : Form::strips;
    const bool chains = lanes == 2 ? two_chains_pay(bits) : bits <= chain_bits(chain_sizes[3]);
    if (chains) return Form::chains;
    const bool fits_registers = lanes == 2 && vectors_for(lanes, bits) <= most_unrolled_vectors;
    return fits_registers ? Form::unrolled : Form::looped;
}

}  // namespace rsakit::mod::ifma
