#pragma once

#include <string>
#include <vector>

namespace rsakit {

/// Which arithmetic runs. A choice is `name[:key=value...]`; algorithms() lists the names.
struct Options {
    std::string mul = "auto";
    std::string reduce = "auto";
    std::string exp = "auto";
    /// Lets secrets pass through algorithms whose timing depends on them.
    bool allow_variable_time = false;
    /// Private operations work modulo the primes, which with two is about four times as fast.
    bool crt = true;
    /// Lets a key that is loaded verify, and be encrypted to, although it has under 1024 bits.
    bool insecure = false;
};

struct AlgorithmInfo {
    std::string kind;  ///< "mul", "reduce" or "exp": the field of Options that takes the name.
    std::string name;
    std::string summary;
    bool constant_time = false;  ///< With its default parameters.
    bool available = false;      ///< Whether this CPU can run it.
};

std::vector<AlgorithmInfo> algorithms();

}  // namespace rsakit
