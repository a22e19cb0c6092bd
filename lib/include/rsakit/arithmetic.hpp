// What a choice of Options comes to on this CPU.
#pragma once

#include <cstddef>
#include <string>

#include <rsakit/options.hpp>
#include <rsakit/rsa.hpp>

namespace rsakit {

/// Throws a usage error for an unknown name, an impossible pair, or a kernel that this CPU lacks.
bool is_constant_time(const Options& options);

/// What really runs; never "auto".
struct Arithmetic {
    std::string mul, reduce, exp;
    bool constant_time = false;
    bool crt = false;
    /// Operations that one pass through the lanes holds. Batches should be a multiple of this.
    std::size_t batch_size = 1;
};

Arithmetic arithmetic_of(const PublicKey& key);
Arithmetic arithmetic_of(const PrivateKey& key);

/// Seconds on one core for one operation, or one new key, good to a factor of about two. Some of
/// the papers' algorithms would take years; asking takes milliseconds.
double estimate_seconds(const PublicKey& key);
double estimate_seconds(const PrivateKey& key);
double estimate_seconds(const KeySpec& spec, const Options& options);

}  // namespace rsakit
