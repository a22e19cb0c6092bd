// What every implementation is given, and what it hands back to be checked and timed.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "bench/timing/clock.hpp"
#include "bench/work/case.hpp"
#include "exp/plan.hpp"
#include "rsa/material/key_material.hpp"

namespace rsakit::bench {

/// The seeded inputs of a task. Only the fields of its operation are set.
struct Problem {
    Task task;
    /// Inputs are numbered. All are checked, and the first `timed_inputs` are timed in rotation, so
    /// that the branch predictor does not learn one short operand by heart.
    std::size_t inputs = 1;
    std::size_t timed_inputs = 1;

    std::vector<Nat> left, right;  ///< Factors, one pair per input.
    Nat base, exponent, modulus;
    Bytes point;  ///< SEC 1, uncompressed.

    rsa::KeyMaterial key;
    SecretBytes key_der, public_der;  ///< PKCS#1.
    /// One of each per place in the largest batch. A block is a signature raised to e.
    std::vector<Bytes> messages, blocks, ciphertexts;
    /// By input: first the real signatures, then a list in which every other one is wrong.
    std::vector<Bytes> signatures[2];
};

/// One per operation of a call. Numbers are big-endian without leading zeros, a point is SEC 1, a
/// new key is DER, and a verdict is the byte 0 or 1.
using Answers = std::vector<Bytes>;

/// What is reported beside a time.
struct Facts {
    std::string mul = {}, exp = {}, reduce = {};  ///< What really ran; empty for a peer.
    bool raw = false;  ///< The bare power: no padding, blinding or result check.
    std::optional<exp::Counts> counts = {};
    std::size_t table_size = 0;
    double planning_ns = 0;
    Clock clock = Clock::cpu;
};

struct Work {
    /// Makes `calls` calls, on the inputs from `first` up, starting again at 0 when `end` comes.
    std::function<void(std::size_t first, std::size_t end, std::size_t calls)> run;
    std::function<Answers()> answers;  ///< Of the last call.
    std::function<void()> reset = {};  ///< Undoes a call's effect on files.
    Facts facts = {};
};

/// Work from an object with `void call(std::size_t input)` and `Answers answers()`. The loop is
/// compiled with the call, since a short product takes no longer than a few indirect jumps.
template <class State, class... Arguments>
Work make_work(Arguments&&... arguments) {
    const auto state = std::make_shared<State>(std::forward<Arguments>(arguments)...);
    return {[state](std::size_t input, std::size_t end, std::size_t calls) {
                for (State& target = *state; calls != 0; --calls) {
                    target.call(input);
                    if (++input == end) input = 0;
                }
            },
            [state] { return state->answers(); }};
}

inline Bytes copy_of(ByteView bytes) {
    return {bytes.begin(), bytes.end()};
}

}  // namespace rsakit::bench
