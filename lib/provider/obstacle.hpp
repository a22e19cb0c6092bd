// What would make a program behave otherwise with the provider than without.
#pragma once

#include <string>

#include "core.hpp"

namespace rsakit::provider {

/// Why the provider must offer nothing, as the library context stands now. Empty if it may.
std::string find_obstacle(const Core& core, const Stock& rsa_keys);

/// Whether a key of the default provider's runs on OpenSSL's own RSA_METHOD, and not on one that
/// the program or an engine has made the default.
bool has_stock_method(const Core& core, const void* key) noexcept;
/// The same for a key that would be made now.
bool default_method_is_stock(const Core& core, const Stock& manager);

}  // namespace rsakit::provider
