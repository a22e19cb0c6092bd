// Two lanes of V vectors, with every column in a register. See columns.hpp first.
//
// One operation has no independent work to wait behind, so the order is chosen to hide latency:
//
//  1. The product sweeps a window of V vectors of columns along a. Each step finishes the lowest,
//     which is cut into digits while the next steps multiply.
//  2. The window ends as the upper half. Every low digit is folded straight onto it, by its own
//     weight from the table, so no row waits for another.
//  3. The last rows are staggered: they go to the lower vectors first. The Montgomery quotient and
//     the first digits of the result can then be found while the upper vectors are multiplied.
#include "mod/ifma/narrow_digits.hpp"

#if defined(RSAKIT_HAS_IFMA)

#include <utility>

namespace rsakit::mod::ifma {
namespace {

constexpr std::size_t lanes = NarrowDigits::lanes;

template <std::size_t V>
class Unrolled {
public:
    /// One for each narrow digit from 1 to D. Digit i weighs 2^(51i), and place D weighs 2^(52D).
    static constexpr std::size_t fold_weights = V * places<lanes>;
    static_assert(fold_weights <= most_narrow_columns);

    IFMA_FUNCTION static void multiply(Limb* out, const Limb* a, const Limb* b, Limb* low_digits,
                                       const Reducer& reducer) noexcept {
        Unrolled work(low_digits);
        Vector below = zero();
        for (std::size_t v = 0;; ++v) {
            const Vector vector = v < V ? load(a, v) : zero();
            work.add_rows(afresh(b), below, vector, EachPlace());
            if (v == V) break;
            work.retire(v, work.window_[0]);
            below = vector;
        }
        Vector result[V];
        work.reduce(out, result, reducer);
    }

    /// From one squaring to the next, the vectors stay in registers, and the digits go through
    /// `out`.
    IFMA_FUNCTION static void square(Limb* out, const Limb* a, std::size_t times, Limb* low_digits,
                                     const Reducer& reducer) noexcept {
        Vector x[V];
        IFMA_UNROLL for (std::size_t v = 0; v < V; ++v) x[v] = load(a, v);
        for (; times > 0; --times, a = out) {
            Unrolled work(afresh(low_digits));
            work.add_square(a, x);
            work.reduce(out, x, reducer);
        }
    }

    /// Reduces the 2V vectors of `digits`, and spoils them.
    IFMA_FUNCTION static void reduce_digits(Limb* out, Limb* digits,
                                            const Reducer& reducer) noexcept {
        Unrolled work(digits);
        for (std::size_t v = 0; v < V; ++v) work.retire(v, as_product(load(digits, v)));
        IFMA_UNROLL for (std::size_t v = 0; v < V; ++v) {
            work.window_[v] = as_product(load(digits, V + v));
        }
        Vector result[V];
        work.reduce(out, result, reducer);
    }

private:
    using EachPlace = std::make_index_sequence<places<lanes>>;

    /// The rows before the last 6, which are staggered.
    static constexpr std::size_t plain_weights = fold_weights - 6;
    static constexpr std::size_t lower_vectors = (V + 1) / 2;

    IFMA_INLINE explicit Unrolled(Limb* low_digits) noexcept : low_digits_(low_digits) {
        IFMA_UNROLL for (Columns& sum : window_) sum = no_columns();
    }

    /// Adds one vector of a times all of b.
    template <std::size_t... S>
    IFMA_INLINE void add_rows(const Limb* b, Vector below, Vector vector,
                              std::index_sequence<S...> /*places*/) noexcept {
        (add_row(b + S * lanes, moved_up<lanes, S + 1>(below, vector)), ...);
    }
    IFMA_INLINE void add_row(const Limb* digits, Vector copy) noexcept {
        IFMA_UNROLL for (std::size_t g = 0; g < V; ++g) {
            window_[g].add_product(broadcast<lanes>(digits + g * slots), copy);
        }
    }

    /// Adds vector v of a times the digits of a that are below it.
    template <std::size_t... S>
    IFMA_INLINE void add_square_rows(const Limb* a, std::size_t v, Vector below, Vector vector,
                                     std::index_sequence<S...> /*places*/) noexcept {
        (add_square_row(a, v, S, moved_up<lanes, S + 1>(below, vector)), ...);
    }
    IFMA_INLINE void add_square_row(const Limb* a, std::size_t v, std::size_t s,
                                    Vector copy) noexcept {
        IFMA_UNROLL for (std::size_t g = 0; g < V; ++g) {
            if (g <= v) add_above_diagonal<lanes>(window_[g], a + g * slots, s, copy, v - g);
        }
    }

    IFMA_INLINE void add_square(const Limb* a, const Vector (&x)[V]) noexcept {
        Diagonal<lanes> diagonal(x[0]);
        IFMA_UNROLL for (std::size_t v = 0; v < V; ++v) {
            add_square_rows(a, v, v > 0 ? x[v - 1] : zero(), x[v], EachPlace());
            if (v > 0 && v % 2 == 0) diagonal = Diagonal<lanes>(load(a, v / 2));
            retire(v, diagonal.complete(window_[0], v % 2));
        }
        add_square_rows(a, V, x[V - 1], zero(), EachPlace());
        IFMA_UNROLL for (std::size_t g = 0; g < V; ++g) {
            const std::size_t v = V + g;
            if (v % 2 == 0) diagonal = Diagonal<lanes>(load(a, v / 2));
            window_[g] = diagonal.complete(window_[g], v % 2);
        }
    }

    /// Stores the digits of vector v of the product, and slides the window.
    IFMA_INLINE void retire(std::size_t v, Columns sum) noexcept {
        store(low_digits_, v, low_.next(v, sum));
        // Hand to hand: clang would take a plain copy for memmove, and keep the window in memory.
        Columns incoming = no_columns();
        IFMA_UNROLL for (std::size_t g = 1; g <= V; ++g) {
            const Columns outgoing = window_[V - g];
            window_[V - g] = incoming;
            incoming = outgoing;
        }
    }

    /// Folds one low digit onto vectors [From, To) of the window.
    template <std::size_t From, std::size_t To>
    IFMA_INLINE void fold(const Limb* table, std::size_t weight) noexcept {
        const Vector digit = broadcast<lanes>(low_digits_ + (weight + 1) * lanes);
        IFMA_UNROLL for (std::size_t v = From; v < To; ++v) {
            window_[v].add_product(digit, load(table + weight * slots, v * fold_weights));
        }
    }

    template <std::size_t From, std::size_t To>
    IFMA_INLINE void fold_staggered(const Limb* table) noexcept {
        IFMA_UNROLL for (std::size_t weight = plain_weights; weight < fold_weights; ++weight) {
            fold<From, To>(table, weight);
        }
    }

    IFMA_INLINE void reduce(Limb* out, Vector (&result)[V], const Reducer& reducer) noexcept {
        const Limb* table = afresh(reducer.fold_table);
        store(low_digits_, V, low_.last_digit());
        const Vector overflow = low_.overflow();
        for (std::size_t weight = 0; weight < plain_weights; ++weight) fold<0, V>(table, weight);
        fold_staggered<0, lower_vectors>(table);
        window_[0].low = add(window_[0].low, overflow);
        const Vector q = montgomery_quotient<lanes>(window_[0].low, reducer);
        fold_staggered<lower_vectors, V>(table);
        IFMA_UNROLL for (std::size_t v = 0; v < V; ++v) {
            window_[v].add_product(q, load(reducer.modulus, v));
        }
        ResultDigits<lanes> digits;
        IFMA_UNROLL for (std::size_t v = 0; v < V; v += 2) {
            if (v + 1 == V) {
                result[v] = digits.next(window_[v], zero());
            } else {
                const Vector above = v + 2 < V ? window_[v + 2].low : zero();
                digits.template next<2>(result + v, window_ + v, above);
                store(out, v + 1, result[v + 1]);
            }
            store(out, v, result[v]);
        }
    }

    Columns window_[V];
    NarrowDigits low_;
    Limb* low_digits_;
};

template <std::size_t V>
class UnrolledRing final : public FoldingRing {
public:
    explicit UnrolledRing(Span<const Modulus> moduli)
        : FoldingRing(moduli, V, 2 * V, Unrolled<V>::fold_weights) {
        fill_fold_table(Unrolled<V>::fold_weights, NarrowDigits::bits);
    }

    void multiply(Limb* out, const Limb* a, const Limb* b, Limb* scratch) const override {
        Unrolled<V>::multiply(out, a, b, scratch, reducer());
    }
    void square(Limb* out, const Limb* a, std::size_t times, Limb* scratch) const override {
        Unrolled<V>::square(out, a, times, scratch, reducer());
    }

private:
    void reduce_digits(Limb* out, Limb* scratch) const noexcept override {
        Unrolled<V>::reduce_digits(out, scratch, reducer());
    }
};

/// The first of these sizes that the moduli fit.
template <std::size_t V, std::size_t... Larger>
std::unique_ptr<TunedRing> make_smallest(Span<const Modulus> moduli) {
    if constexpr (sizeof...(Larger) > 0) {
        if (vectors_for(lanes, longest_bits(moduli)) > V) return make_smallest<Larger...>(moduli);
    }
    return std::make_unique<UnrolledRing<V>>(moduli);
}

}  // namespace

// 5 and 8 vectors are keys of 2048 and 3072 bits.
std::unique_ptr<TunedRing> make_unrolled_ring(Span<const Modulus> moduli) {
    return make_smallest<3, 4, 5, 6, 8, most_unrolled_vectors>(moduli);
}

}  // namespace rsakit::mod::ifma

#endif
