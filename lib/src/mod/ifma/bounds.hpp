// Every bound of the ifma kernel. tests/bounds runs the kernel's own source on intervals, and so
// checks them for all inputs at every size.
//
// Digits are below B = 2^52, and so is every factor of a multiply-add. A column is a signed sum of
// halves of products, each below B, so it has room for 2048. The product and the reduction each
// give it two for every digit of a factor.
#pragma once

#include "base/limb.hpp"
#include "mod/kernel.hpp"

namespace rsakit::mod::ifma {

inline constexpr std::size_t radix_bits = 52;
inline constexpr Limb max_digit = low_bits(radix_bits);
inline constexpr std::size_t most_halves = std::size_t{1} << (limb_bits - 1 - radix_bits);

/// How far a ring's elements may exceed the modulus m. No subtraction keeps them there: with
/// R >= 2^spare_bits * m, a product of two is below (limit * m)^2 / R + added * m.
struct ValueBound {
    std::size_t spare_bits;
    Limb limit;  ///< Elements are below limit * m.
    Limb added;  ///< A reduction adds less than added * m.

    constexpr bool holds() const noexcept { return limit * limit <= (limit - added) << spare_bits; }
    constexpr std::size_t digits_for(std::size_t bits) const noexcept {
        return divide_up(bits + spare_bits, radix_bits);
    }
};

/// Eight lanes. The folds together add less than m, and so does the Montgomery step.
inline constexpr ValueBound batch_bound = {3, 4, 2};
/// One or two lanes. The digits that are folded onto place D are at most 16 whole ones or 40 narrow
/// ones. With the Montgomery quotient they sum to less than 40B.
inline constexpr ValueBound single_bound = {8, 80, 40};
static_assert(batch_bound.holds() && single_bound.holds());

/// A batch pads its digits to whole strips, and the others to whole vectors.
inline constexpr std::size_t most_digits = 320;
static_assert(single_bound.digits_for(max_tuned_bits) <= most_digits);
static_assert(4 * most_digits < most_halves);

/// The most columns that are cut into narrow digits of 51 bits. Each of those columns is below
/// 2^60, so what the last leaves for the next digit is below 2^48, and the two fit 52 bits.
inline constexpr std::size_t most_narrow_columns = 40;

/// A block is a digit of 52 bits and one of 51, so that the upper digit of a sum of two blocks is
/// still a factor. Elements of blocks keep batch_bound.
inline constexpr std::size_t block_bits = 2 * radix_bits - 1;
constexpr std::size_t blocks_for(std::size_t bits) noexcept {
    return divide_up(bits + batch_bound.spare_bits, block_bits);
}
/// With fewer, a column has too few pairs to pay for its diagonal products. With more, the sums of
/// pairs and the scratch crowd the first-level cache.
inline constexpr std::size_t least_blocks = 7;
inline constexpr std::size_t most_blocks = 20;
/// A product of blocks gives a column at most 7 halves. It gets at most most_blocks + 3 products of
/// pairs and the like, and 2 * most_blocks diagonal ones of which two count twice.
static_assert(7 * (3 * most_blocks + 5) < most_halves);

/// A chain's digits are carried only once, which leaves them this much over their radix. Twice a
/// digit, or the sum of two, is still a factor.
inline constexpr std::size_t chain_radix_bits = 50;
inline constexpr Limb max_chain_digit = low_bits(chain_radix_bits) + low_bits(14);
/// An element of L digits is below 2^(50L). A fold sums at most 44 digits times weights of at most
/// m, which is below 0.7 * 2^chain_spare_bits * m, and all else that it adds is far less.
inline constexpr std::size_t chain_spare_bits = chain_radix_bits + 6;
inline constexpr std::size_t most_chain_weights = 44;
/// The digits of the chains that ship: for 683, 1024, 1536 and 2048 bits.
inline constexpr std::size_t chain_sizes[] = {15, 22, 32, 43};
/// The longest modulus of a chain of so many digits.
constexpr std::size_t chain_bits(std::size_t digits) noexcept {
    return digits * chain_radix_bits - chain_spare_bits;
}
/// Winograd's identity is exact for whole products, but not for each half. For each pair of weights
/// a low column may lose two halves, and a high column one unit. These keep them above zero.
inline constexpr Limb low_column_bias = Limb{1} << 58;
inline constexpr Limb top_column_bias = 128;
static_assert(most_chain_weights * max_digit < low_column_bias &&
              most_chain_weights < top_column_bias);

/// A plain product cuts longer factors into pieces, so that their copies stay in the first-level
/// cache.
inline constexpr std::size_t piece_limbs = 256;
static_assert(2 * divide_up(piece_limbs * limb_bits, radix_bits) < most_halves);

}  // namespace rsakit::mod::ifma
