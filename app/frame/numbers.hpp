#pragma once

#include <cstddef>
#include <string_view>

#include "num/nat.hpp"

namespace rsakit::app {

/// The limit on a number that is neither a modulus nor an exponent.
inline constexpr std::size_t max_number_bits = std::size_t{1} << 20;

/// Reads a decimal, 0x or 0b number, or an expression of them with + - * / % ^ and parentheses.
/// Throws a usage error that names `what` ("the exponent") if the text is malformed, or if its
/// value is negative or longer than `max_bits`.
Nat parse_number(std::string_view text, std::size_t max_bits, std::string_view what);
/// Also refuses zero.
Nat parse_modulus(std::string_view text);

}  // namespace rsakit::app
