#pragma once

#include <string>
#include <vector>

#include "frame/command.hpp"

namespace rsakit::app {

/// Follows the command words down from `program`, and removes them from `words`.
/// Options may come before them.
CommandPath find_command(const Command& program, std::vector<std::string>& words);

/// Throws a usage error for whatever the command does not take. Under --help or --version,
/// missing arguments are no error.
Arguments parse_arguments(const CommandPath& path, const std::vector<std::string>& words);

}  // namespace rsakit::app
