#pragma once

#include <cstdint>
#include <map>

#include <rsakit/error.hpp>

#include "bench/peers/libcrypto.hpp"

namespace rsakit::bench {

/// The smallest key whose OAEP block holds a benchmark's message.
inline constexpr std::size_t min_oaep_bits = 784;

Error wrong_result(const Case& what);

/// Sets the problems and judges the answers, with the linked libcrypto.
class Referee {
public:
    explicit Referee(std::uint64_t seed) : seed_(seed) {}

    /// With enough messages for a call of `batch` operations.
    Problem set_problem(const Task& task, std::size_t batch);
    /// Runs the work on every input. Throws ErrorCode::self_check if any answer is wrong.
    void check(const Case& what, const Problem& problem, const Work& work) const;

private:
    void set_rsa_inputs(Problem& problem, std::size_t batch);
    bool judge(const Problem& problem, std::size_t input, const Answers& answers, bool raw) const;

    std::uint64_t seed_;
    Libcrypto libcrypto_;
    std::map<std::pair<std::size_t, std::size_t>, rsa::KeyMaterial> keys_;  ///< By bits and primes.
};

}  // namespace rsakit::bench
