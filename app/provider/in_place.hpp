// Switching the provider on and off in an openssl.cnf itself.
#pragma once

#include <string>

#include "provider/configuration.hpp"

namespace rsakit::app {

/// Both replace the file whole or not at all, keep its owner and mode, and may be repeated.
void enable_provider(const std::string& path, const ProviderSettings& settings);
void disable_provider(const std::string& path);

}  // namespace rsakit::app
