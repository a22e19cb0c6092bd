// Plain products: limbs to digits, the sweeps of sweep.hpp, exact carries, and back to limbs.
//
// A vector of eight digits is 13 words of 32 bits, or 26 pieces of 16. Digit i begins in piece
// floor(13i / 4), at bit 0, 4, 8 or 12, so it always lies within four pieces:
//
//     piece     0   1   2   3   4   5   6   7   8   9   10  11  12  13 ...
//     digit   |      0     |      1     |      2     |      3     |      4 ...
//
// A conversion is therefore a permutation of pieces and a shift.
#include "mod/ifma/sweep.hpp"

#if defined(RSAKIT_HAS_IFMA)

#include <algorithm>

#include "num/limbs.hpp"

namespace rsakit::mod::ifma {
namespace {

constexpr std::size_t vector_words = 13;
constexpr std::size_t word_bytes = 4;

alignas(64) constexpr Limb digit_offsets[slots] = {0, 4, 8, 12, 0, 4, 8, 12};

struct Permutation {
    std::uint16_t indices[32] = {};
    std::uint32_t wanted = 0;

    constexpr void copy(std::size_t from, std::size_t to) noexcept {
        indices[to] = static_cast<std::uint16_t>(from);
        wanted |= 1U << to;
    }
    IFMA_INLINE Vector operator()(Vector value) const noexcept {
        return pick_pieces(value, load_unaligned(indices), wanted);
    }
};

/// Neighbouring digits share a piece, so the even and the odd ones are packed apart.
struct Permutations {
    Permutation unpack;
    Permutation pack[2];

    constexpr Permutations() noexcept {
        for (std::size_t piece = 0; piece < 32; ++piece) {
            const std::size_t digit = piece / 4;
            const std::size_t packed = digit * vector_words / 4 + piece % 4;
            unpack.copy(packed, piece);
            pack[digit % 2].copy(piece, packed);
        }
    }
};
constexpr Permutations permutations;

constexpr std::size_t vectors_in(std::size_t limbs) noexcept {
    return divide_up(2 * limbs, vector_words);
}

IFMA_INLINE void unpack(Limb* digits, LimbView a) noexcept {
    const auto* bytes = reinterpret_cast<const unsigned char*>(a.data());
    const std::size_t words = 2 * a.size();
    for (std::size_t at = 0; at < words; at += vector_words, digits += slots) {
        const Vector packed =
            load_words(bytes + at * word_bytes, std::min(vector_words, words - at));
        store(digits, 0, digit_of(shift_right(permutations.unpack(packed), load(digit_offsets))));
    }
}

/// `columns` has `vectors` vectors, which is at least as many as `limbs` limbs fill.
IFMA_INLINE void pack(Limb* out, std::size_t limbs, ColumnArray columns,
                      std::size_t vectors) noexcept {
    auto* bytes = reinterpret_cast<unsigned char*>(out);
    const std::size_t words = 2 * limbs;
    const Vector offsets = load(digit_offsets);
    ResultDigits<1> digits;
    Columns sum = columns.get(0);
    for (std::size_t at = 0, v = 1; at < words; at += vector_words, ++v) {
        const Columns above = v < vectors ? columns.get(v) : no_columns();
        const Vector shifted = shift_left(digits.next(sum, above.low), offsets);
        store_words(bytes + at * word_bytes, std::min(vector_words, words - at),
                    bit_or(permutations.pack[0](shifted), permutations.pack[1](shifted)));
        sum = above;
    }
}

/// Scratch for factors of up to so many vectors, from the next cache line.
struct Workspace {
    Limb* a;
    Limb* b;
    ColumnArray columns;
    Limb* copies;

    Workspace(Limb* scratch, std::size_t vectors) noexcept
        : a(scratch + (0 - reinterpret_cast<std::uintptr_t>(scratch) / sizeof(Limb)) % slots),
          b(a + vectors * slots),
          columns(b + vectors * slots),
          copies(b + 5 * vectors * slots) {}

    static constexpr std::size_t limbs(std::size_t vectors) noexcept {
        return (1 + 6 * vectors + copy_vectors<1>(vectors)) * slots;
    }
};

/// For a no shorter than b.
IFMA_FUNCTION void multiply_piece(Limb* out, LimbView a, LimbView b, Limb* scratch) noexcept {
    const std::size_t a_vectors = vectors_in(a.size());
    const std::size_t b_vectors = vectors_in(b.size());
    const Workspace work(scratch, a_vectors);
    unpack(work.a, a);
    unpack(work.b, b);
    multiply_columns<1>(work.columns, work.a, a_vectors, work.b, b_vectors, work.copies);
    pack(out, a.size() + b.size(), work.columns, a_vectors + b_vectors);
}

IFMA_FUNCTION void square_piece(Limb* out, LimbView a, Limb* scratch) noexcept {
    const std::size_t vectors = vectors_in(a.size());
    const Workspace work(scratch, vectors);
    unpack(work.a, a);
    square_columns<1>(work.columns, work.a, vectors, work.copies);
    pack(out, 2 * a.size(), work.columns, 2 * vectors);
}

class BlockMultiplier final : public mul::Multiplier {
public:
    std::size_t scratch_limbs(std::size_t operand_limbs) const noexcept override {
        if (operand_limbs <= piece_limbs) return Workspace::limbs(vectors_in(operand_limbs));
        return 2 * piece_limbs + Workspace::limbs(vectors_in(piece_limbs));
    }

    void multiply(Limb* out, LimbView a, LimbView b, Limb* scratch) const override {
        if (a.size() < b.size()) std::swap(a, b);
        if (a.size() <= piece_limbs) return multiply_piece(out, a, b, scratch);
        std::fill_n(out, a.size() + b.size(), 0);
        for (std::size_t i = 0; i < a.size(); i += piece_limbs) {
            add_piece_product(out + i, piece_at(a, i), b, scratch);
        }
    }

    void square(Limb* out, LimbView a, Limb* scratch) const override {
        if (a.size() <= piece_limbs) return square_piece(out, a, scratch);
        multiply(out, a, a, scratch);
    }

private:
    static LimbView piece_at(LimbView a, std::size_t first) noexcept {
        return a.subspan(first, std::min(piece_limbs, a.size() - first));
    }

    /// out += x * b, for one piece x and a sum that fits. What one piece's sum carries out joins
    /// the next piece's product, which has room for it.
    void add_piece_product(Limb* out, LimbView x, LimbView b, Limb* scratch) const {
        Limb carry = 0;
        for (std::size_t j = 0; j < b.size(); j += piece_limbs) {
            const LimbView y = piece_at(b, j);
            const std::size_t size = x.size() + y.size();
            multiply(scratch, x, y, scratch + 2 * piece_limbs);
            limbs::add(scratch + x.size(), {scratch + x.size(), y.size()}, {&carry, 1});
            carry = limbs::add(out + j, {out + j, size}, {scratch, size});
        }
    }
};

}  // namespace

std::unique_ptr<mul::Multiplier> make_multiplier() {
    return std::make_unique<BlockMultiplier>();
}

}  // namespace rsakit::mod::ifma

#endif
