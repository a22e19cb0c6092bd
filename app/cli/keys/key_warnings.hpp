// What a user should know of a set that the library has accepted for an operation.
#pragma once

#include <rsakit/key_set.hpp>

namespace rsakit::app {

/// Of members that are short, out of date, or not live.
void warn_of_members(const KeySet& set, Operation operation);

/// Of the other entries that the user may have counted on. The rest show under -v.
void warn_of_excluded(const KeySet& set, Operation operation);

}  // namespace rsakit::app
