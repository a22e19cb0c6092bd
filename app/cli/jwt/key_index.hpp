// Which keys of a set a token may be checked with.
#pragma once

#include <cstddef>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include <rsakit/key_set.hpp>

#include "jwt/algorithm.hpp"

namespace rsakit::app::jwt {

/// A `kid` means the keys that have it as their own, or else as their thumbprint. Any other means
/// the keys that have none, such as those from PEM. Any thread may call this.
class KeyIndex {
public:
    struct Candidates {
        /// Its members suit the algorithm. The rest of what the `kid` means is among the excluded.
        KeySet set;
        /// Some keys have a `kid`, and the token's is none of them.
        bool is_unknown_kid = false;
    };

    explicit KeyIndex(KeySet keys);

    /// Stays valid as long as the index does. There may be no member.
    const Candidates& find(const std::optional<std::string>& kid, const Algorithm& algorithm);

    /// For Candidates::is_unknown_kid.
    std::string explain_unknown(const std::string& kid) const;

private:
    /// Indices into the two lists of `keys_`.
    struct Group {
        std::vector<std::size_t> members, excluded;
        std::map<const Algorithm*, Candidates> by_algorithm;
    };
    using Groups = std::map<std::string, Group>;

    Group& group_for(const std::string& kid);
    Groups index_thumbprints() const;
    KeySet select(const Group& group, const Algorithm& algorithm) const;

    KeySet keys_;
    std::mutex mutex_;  ///< Guards what is built on demand: by_thumbprint_ and by_algorithm.
    Group all_;
    Group nameless_;
    Groups by_kid_;
    std::optional<Groups> by_thumbprint_;
};

}  // namespace rsakit::app::jwt
