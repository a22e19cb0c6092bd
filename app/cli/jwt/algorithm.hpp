// The RSA algorithms of RFC 7518, 3.3 and 3.5, and which keys may be used with them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <rsakit/inspect.hpp>
#include <rsakit/key_set.hpp>

namespace rsakit::app::jwt {

struct Algorithm {
    const char* name;
    Hash hash;
    bool pss;

    SignatureScheme scheme() const;
    /// Accepts that scheme alone.
    SignaturePolicy policy() const;
};

std::vector<std::string> algorithm_names();
/// Null unless it is one of the six, spelled exactly.
const Algorithm* find_algorithm(std::string_view name);

/// Why a member of a set may not be used with the algorithm, or nothing if it may.
std::string obstacle(const StoredKey& key, const Algorithm& algorithm);

/// Other names, such as an SSH comment, were not chosen for tokens.
bool has_kid(const KeyInfo& entry) noexcept;
/// The `kid` under which KeySet::to_jwks() publishes the key: its own, or else its thumbprint.
std::string published_kid(const StoredKey& key);

}  // namespace rsakit::app::jwt
