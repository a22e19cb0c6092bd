#pragma once

#include <string>

namespace rsakit::app {

/// Stores a configuration for `run`, where the command and its children can read it for as long as
/// they live, and returns its path. Throws an I/O error if there is no such place.
std::string keep_in_cache(const std::string& text);

}  // namespace rsakit::app
