// Base blinding (Kocher, "Timing Attacks on Implementations of Diffie-Hellman, RSA, DSS, and Other
// Systems"): (x * r^e)^d / r = x^d, and the exponentiation never sees a value that an attacker
// knows.
#pragma once

#include <array>
#include <atomic>
#include <memory>

#include "engine/residues.hpp"

namespace rsakit::rsa {

/// r^e and 1/r, with an independent r in every lane.
struct BlindingPair {
    engine::Residues factor;
    engine::Residues inverse;
    unsigned uses;
    unsigned fork_generation;
};

/// Lends each operation a pair of its own. Inversions are dear, so fresh pairs share one, and a
/// used pair is squared and lent again, a limited number of times and never across a fork.
class BlindingPool {
public:
    static constexpr unsigned uses_per_pair = 32;

    /// `width` is the limbs of the longest modulus. The pool refers to `moduli` and `e`.
    BlindingPool(const engine::Moduli& moduli, std::size_t width, const engine::Exponents& e)
        : moduli_(moduli), width_(width), e_(e) {}
    BlindingPool(const BlindingPool&) = delete;
    BlindingPool& operator=(const BlindingPool&) = delete;
    ~BlindingPool() { clear(); }

    std::unique_ptr<BlindingPair> take() const;
    void give_back(std::unique_ptr<BlindingPair> pair) const;
    void clear() const noexcept;

private:
    engine::Residues random_residues() const;
    /// Makes `count` independent pairs, and keeps all but one. Null if some r has no inverse.
    std::unique_ptr<BlindingPair> try_fresh(std::size_t count) const;
    std::unique_ptr<BlindingPair> fresh() const;
    void keep(std::unique_ptr<BlindingPair> pair) const noexcept;

    const engine::Moduli& moduli_;
    std::size_t width_;
    const engine::Exponents& e_;
    /// Atomic places rather than a locked list, which a fork could leave locked in the child.
    mutable std::array<std::atomic<BlindingPair*>, 64> idle_{};
    mutable std::atomic<bool> used_{false};
};

}  // namespace rsakit::rsa
