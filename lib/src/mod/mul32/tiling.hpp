// How numbers are cut into vectors, and vectors into runs that fit the registers.
#pragma once

#include <algorithm>

#include "mod/mul32/bounds.hpp"
#include "mod/mul32/vector.hpp"

namespace rsakit::mod::MUL32 {

using namespace mul32;

/// Digits of one number in a vector.
template <std::size_t Lanes>
inline constexpr std::size_t span = slots / Lanes;

/// What fits the registers and the first-level cache at one width.
struct Tiling {
    std::size_t tallest_strip;    ///< A factor and a sum for each row, an operand and a product.
    std::size_t tallest_pairs;    ///< The same in a PairStrip, which needs a difference too.
    std::size_t widest_fold;      ///< Sums, beside a factor and a product.
    std::size_t widest_select;    ///< Vectors of an entry, beside a mask and its counter.
    std::size_t fold_bytes;       ///< Of a fold's table. The operands need the rest of 32 KiB.
    std::size_t batch_threshold;  ///< As in Kernel.
};

/// With sixteen registers, taller runs spill; on a Zen 3, speed is flat for tables of 16 to 24 KiB.
/// With 32, the runs are those that a Zen 5 ran 1.5 to 1.8 times as fast as avx2.
inline constexpr Tiling tiling = slots == 4 ? Tiling{7, 6, 13, 10, std::size_t{20} << 10, 4}
                                            : Tiling{13, 10, 20, 20, std::size_t{20} << 10, 6};

/// Cuts `total` into the fewest parts of at most `longest`, as evenly as can be.
class EvenParts {
public:
    EvenParts(std::size_t total, std::size_t longest) noexcept
        : count_(divide_up(total, longest)), size_(total / count_), longer_(total % count_) {}

    std::size_t count() const noexcept { return count_; }
    /// The first part is a longest one.
    std::size_t operator[](std::size_t index) const noexcept {
        return size_ + (index < longer_ ? 1 : 0);
    }

private:
    std::size_t count_;
    std::size_t size_;
    std::size_t longer_;
};

/// Calls `task.run<size>()`, for a size from Least to Most that is known only at run time.
template <std::size_t Least, std::size_t Most, class Task>
MUL32_INLINE void run_with_size(std::size_t size, const Task& task) noexcept {
    if constexpr (Least < Most) {
        if (size < Most) return run_with_size<Least, Most - 1>(size, task);
    }
    task.template run<Most>();
}

}  // namespace rsakit::mod::MUL32
