#pragma once

#include <string>

#include <rsakit/key_set.hpp>

namespace rsakit::app {

/// What `rsakit key` prints of a key that has passed its checks: a table, or a line of JSON.
std::string describe_in_text(const StoredKey& stored);
std::string describe_in_json(const StoredKey& stored);

}  // namespace rsakit::app
