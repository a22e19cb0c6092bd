// One or two lanes of any length, by the sweeps of sweep.hpp.
//
// A weight for every low digit would make the table grow as the square of the length. Here each
// vector of low digits is folded only two vectors up, and what lands below place D is folded again
// in its turn, so 2P weights are enough. With two rather than one, the next vector is complete a
// sweep early, and its carries resolve while that sweep runs.
#include "mod/ifma/sweep.hpp"

#if defined(RSAKIT_HAS_IFMA)

#include <algorithm>

namespace rsakit::mod::ifma {
namespace {

template <std::size_t Lanes>
constexpr std::size_t fold_weights = 2 * places<Lanes>;

/// Each halves the division for R^2, which a key that is used once would wait for. A third would
/// cost more than it saves.
constexpr std::size_t squarings_for_r_squared = 2;

/// Turns the columns below place D into the digits to fold.
template <std::size_t Lanes>
class LowDigits {
public:
    IFMA_INLINE LowDigits() noexcept : high_(zero()), whole_(zero()) {}

    IFMA_INLINE Vector next(Columns sum) noexcept {
        const Vector whole = add(sum.low, moved_up<Lanes>(high_, sum.high));
        Vector digits = carried_once(whole, moved_up<Lanes>(whole_, whole));
        ripple_.template finish<1>(&digits);
        high_ = sum.high;
        whole_ = whole;
        return digits;
    }

    /// What the vectors so far hand up to the next place.
    IFMA_INLINE Vector overflow() const noexcept {
        return add(moved_up<Lanes>(add(high_, carry_of(whole_)), zero()), ripple_.leaving());
    }

private:
    Vector high_;
    Vector whole_;
    Ripple<Lanes> ripple_;
};

/// Folds every digit below place D. Returns what else they hand up to it.
template <std::size_t Lanes>
IFMA_INLINE Vector fold(ColumnArray columns, Limb* digits, const Reducer& reducer) noexcept {
    const std::size_t vectors = reducer.vectors;
    LowDigits<Lanes> low;
    store(digits, 0, low.next(columns.get(0)));
    for (std::size_t g = 1; g < vectors; ++g, digits += slots) {
        store(digits, 1, low.next(columns.get(g)));
        sweep<Lanes, fold_weights<Lanes>>(columns.from(g + 1), vectors, digits, reducer.fold_table);
    }
    // The last vector has only one to go.
    sweep<Lanes, fold_weights<Lanes>>(columns.from(vectors), vectors, digits,
                                      reducer.fold_table + places<Lanes> * slots);
    return low.overflow();
}

/// Divides the columns, with `overflow` added to the first, by B.
template <std::size_t Lanes>
IFMA_INLINE void montgomery_step(Limb* out, ColumnArray upper, Vector overflow,
                                 const Reducer& reducer) noexcept {
    const std::size_t vectors = reducer.vectors;
    Columns sum = upper.get(0);
    sum.low = add(sum.low, overflow);
    const Vector q = montgomery_quotient<Lanes>(sum.low, reducer);
    sum.add_product(q, load(reducer.modulus));
    ResultDigits<Lanes> digits;
    for (std::size_t v = 1; v < vectors; ++v) {
        Columns above = upper.get(v);
        above.add_product(q, load(reducer.modulus, v));
        store(out, v - 1, digits.next(sum, above.low));
        sum = above;
    }
    store(out, vectors - 1, digits.next(sum, zero()));
}

template <std::size_t Lanes>
IFMA_FUNCTION void reduce(Limb* out, ColumnArray columns, const Reducer& reducer) noexcept {
    // The factors are spent, so `out` can hold the low digits.
    const Vector overflow = fold<Lanes>(columns, out, reducer);
    montgomery_step<Lanes>(out, columns.from(reducer.vectors), overflow, reducer);
}

/// From 1, each step gives the weight before, and keeps it at most m. `scratch` starts zeroed.
template <std::size_t Lanes>
IFMA_FUNCTION void fill_table(Limb* table, Limb* scratch, const Reducer& reducer) noexcept {
    const ColumnArray columns(scratch);
    Limb* const weight = scratch + 2 * reducer.vectors * slots;
    std::fill_n(scratch, Lanes, 1);
    for (std::size_t r = fold_weights<Lanes>; r-- > 0;) {
        montgomery_step<Lanes>(weight, columns, zero(), reducer);
        for (std::size_t v = 0; v < reducer.vectors; ++v) {
            const Vector digits = load(weight, v);
            store(table, v * fold_weights<Lanes> + r, digits);
            columns.set(v, {digits, zero()});
        }
    }
}

template <std::size_t Lanes>
IFMA_FUNCTION void product_of(ColumnArray columns, const Limb* a, const Limb* b,
                              std::size_t vectors, Limb* copies) noexcept {
    multiply_columns<Lanes>(columns, a, vectors, b, vectors, copies);
}

template <std::size_t Lanes>
IFMA_FUNCTION void square_of(ColumnArray columns, const Limb* a, std::size_t vectors,
                             Limb* copies) noexcept {
    square_columns<Lanes>(columns, a, vectors, copies);
}

/// Turns vectors of digits into columns where they lie, which takes twice the room.
IFMA_FUNCTION void spread_out(Limb* memory, std::size_t count) noexcept {
    for (std::size_t v = count; v-- > 0;) ColumnArray(memory).set(v, as_product(load(memory, v)));
}

/// Scratch is the columns, then the copies.
template <std::size_t Lanes>
class LoopedRing final : public FoldingRing {
public:
    LoopedRing(Span<const Modulus> moduli, std::size_t vectors)
        : FoldingRing(moduli, vectors, 4 * vectors + copy_vectors<Lanes>(vectors),
                      fold_weights<Lanes>, radix_bits, squarings_for_r_squared) {
        LimbBuffer scratch(layout().scratch_limbs);
        fill_table<Lanes>(fold_table(), scratch.data(), reducer());
        complete_r_squared(scratch.data());
    }

    void multiply(Limb* out, const Limb* a, const Limb* b, Limb* scratch) const override {
        product_of<Lanes>(ColumnArray(scratch), a, b, reducer().vectors, copies(scratch));
        reduce<Lanes>(out, ColumnArray(scratch), reducer());
    }

    void square(Limb* out, const Limb* a, std::size_t times, Limb* scratch) const override {
        for (; times > 0; --times, a = out) {
            square_of<Lanes>(ColumnArray(scratch), a, reducer().vectors, copies(scratch));
            reduce<Lanes>(out, ColumnArray(scratch), reducer());
        }
    }

private:
    void reduce_digits(Limb* out, Limb* scratch) const noexcept override {
        spread_out(scratch, 2 * reducer().vectors);
        reduce<Lanes>(out, ColumnArray(scratch), reducer());
    }

    Limb* copies(Limb* scratch) const noexcept { return scratch + 4 * layout().element_limbs; }
};

}  // namespace

std::unique_ptr<TunedRing> make_looped_ring(Span<const Modulus> moduli) {
    const std::size_t vectors = vectors_for(moduli.size(), longest_bits(moduli));
    if (moduli.size() == 1) return std::make_unique<LoopedRing<1>>(moduli, vectors);
    return std::make_unique<LoopedRing<2>>(moduli, vectors);
}

}  // namespace rsakit::mod::ifma

#endif
