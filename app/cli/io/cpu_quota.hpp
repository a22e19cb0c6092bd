#pragma once

#include <optional>
#include <string>

namespace rsakit::app::io {

/// How many cores' worth of time Linux's control groups, v1 or v2, allow this process, rounded up.
/// The strictest of its own group and those above it counts. Empty if no limit can be read.
/// `root` comes before every path.
std::optional<unsigned> cpu_quota(const std::string& root = "");

}  // namespace rsakit::app::io
