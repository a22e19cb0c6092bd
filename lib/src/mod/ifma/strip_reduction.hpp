// The reduction of eight lanes. See strips.hpp first.
//
// It is strips too. Each of the L - 1 low digits is folded one place up, so its row is that digit
// times 1/B. Only the first tile of a strip is serial: there each retired column is the digit of
// the next row. That takes a multiply-add and an addition, less than the row itself, where a
// Montgomery quotient would take three multiply-adds in turn.
//
// A strip has L steps and an element L vectors, so a strip can carry one pass of a table scan.
#pragma once

#include "mod/ifma/scan.hpp"
#include "mod/ifma/strips.hpp"

#if defined(RSAKIT_HAS_IFMA)

namespace rsakit::mod::ifma {

/// Retires a column, and takes the same step in a pass.
template <class Retire, class AnyPass>
struct Alongside {
    Retire& retire;
    const AnyPass& pass;

    IFMA_INLINE void operator()(std::size_t j, Vector column) noexcept {
        retire(j, column);
        pass.read(j);
    }
};
template <class Retire, class AnyPass>
Alongside(Retire&, const AnyPass&) -> Alongside<Retire, AnyPass>;

/// In the first tile of a reduction strip, each retired column is the next digit to fold. Its own
/// carry is all that it waits for. It is kept, to be a factor of the other tiles.
struct NextFold {
    Keep keep;
    Vector column;

    IFMA_INLINE void operator()(std::size_t j, Vector retired) noexcept {
        keep(j, column);
        column = add(retired, carry_of(column));
    }
};

/// The first tile, with the roles exchanged: the strip holds H digits of 1/B, and sweeps along the
/// `count` digits to fold as it finds them.
template <std::size_t H, class AnyPass>
IFMA_INLINE void find_factors(Strip<H>& strip, NextFold& fold, std::size_t count,
                              const Reducer& reducer, const AnyPass& pass) noexcept {
    Alongside retire{fold, pass};
    const Limb* above = fold.keep.next + slots;
    load_all(strip.factors, reducer.fold_table);
    load_all(strip.window, above);
    IFMA_UNROLL for (std::size_t j = 0; j < H; ++j) {
        const Vector x = as_factor(fold.column);
        if (j < count) strip.step(j, H, x, x, above + H * slots, retire);
    }
}

template <std::size_t H>
IFMA_INLINE void take_factors(Strip<H>& strip, const Limb* folded, std::size_t count) noexcept {
    IFMA_UNROLL for (std::size_t r = 0; r < H; ++r) {
        if (r < count) strip.factors[r] = as_factor(load(folded, r));
    }
}

/// The last strip. Its last row is the Montgomery step, and what it retires is the result.
/// `upper_modulus` is floor(m / B), which lines up with a fold: both start one column higher.
template <std::size_t H, class AnyPass>
IFMA_INLINE void finish(Limb* out, NextFold& fold, const Reducer& reducer,
                        const Limb* upper_modulus, AnyPass pass) noexcept {
    constexpr std::size_t tile = H * slots;
    const Limb* base = fold.keep.next;
    Strip<H> strip;
    find_factors(strip, fold, H - 1, reducer, pass);

    const Vector q =
        as_factor(add_low_product(zero(), as_factor(fold.column), load(reducer.quotient_factors)));
    const Vector m0 = load(reducer.modulus);
    const Vector cleared = add_low_product(fold.column, q, m0);
    Carry carry{{out}, add(carry_of(cleared), add_high_product(zero(), q, m0))};
    Alongside retire{carry, pass};
    load_all(strip.factors, upper_modulus);
    strip.step(H - 1, H, q, q, base + slots + tile, retire);

    take_factors(strip, base, H - 1);
    strip.factors[H - 1] = q;
    for (std::size_t at = tile; at < reducer.vectors * slots; at += tile) {
        pass.skip(H);
        IFMA_UNROLL for (std::size_t j = 0; j < H; ++j) {
            strip.step(j, H, load(reducer.fold_table + at, j), load(upper_modulus + at, j),
                       base + slots + at + tile, retire);
        }
    }
    strip.flush(carry, H - 1);
}

/// out = columns / R. There are 2L + 1 columns, and the last is zero.
template <std::size_t H, class AnyScan>
IFMA_FUNCTION void reduce_strips(Limb* out, Limb* columns, const Reducer& reducer,
                                 const Limb* upper_modulus, AnyScan& scan) noexcept {
    constexpr std::size_t tile = H * slots;
    const std::size_t limbs = reducer.vectors * slots;
    NextFold fold{{columns}, load(columns)};
    for (Limb* base = columns; base + tile < columns + limbs; base += tile) {
        auto pass = scan.next_pass(reducer.vectors);
        Strip<H> strip;
        find_factors(strip, fold, H, reducer, pass);
        take_factors(strip, base, H);
        Keep keep{base + slots + tile};
        Alongside retire{keep, pass};
        for (std::size_t at = tile; at < limbs; at += tile) {
            pass.skip(H);
            strip.tile(reducer.fold_table + at, base + slots + at + tile, retire);
        }
        strip.flush(keep);
    }
    finish<H>(out, fold, reducer, upper_modulus, scan.next_pass(reducer.vectors));
}

}  // namespace rsakit::mod::ifma

#endif
