#pragma once

#include <string>

#include <rsakit/arithmetic.hpp>
#include <rsakit/error.hpp>

namespace rsakit::provider {

/// Throws a usage error unless this choice may run on the secrets of somebody else's process.
inline void require_fit(const Options& options) {
    const std::string named = "mul=" + options.mul + " exp=" + options.exp;
    if (!is_constant_time(options)) {
        throw Error(ErrorCode::usage, named +
                                          " is not constant time, which the provider demands; "
                                          "'rsakit list' shows what is");
    }
    if (named.find("threads") != std::string::npos) {
        throw Error(ErrorCode::usage, "the provider starts no threads; leave out that parameter");
    }
}

}  // namespace rsakit::provider
