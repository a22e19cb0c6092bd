#pragma once

#include <cstddef>
#include <functional>

#include "frame/arguments.hpp"

namespace rsakit::app {

/// What -j says, or one for each core. For a `single` job the cores are not counted, which spares a
/// short command the reading of its CPU quota.
std::size_t chosen_threads(const Arguments& arguments, bool single = false);

/// Calls `step` on up to `threads` threads, this one among them, until it returns false on each.
/// The first exception stops them all, and is rethrown.
void repeat_on_threads(std::size_t threads, const std::function<bool()>& step);

}  // namespace rsakit::app
