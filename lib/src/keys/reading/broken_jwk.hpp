// Members of a JWK that the search meets outside any sound object.
#pragma once

#include "keys/reading/comments.hpp"
#include "keys/reading/read.hpp"

namespace rsakit::keys {

/// Reads a JWK that has the mark of a comment or a quoted mail on each of its lines, and returns
/// its part of the text, or nothing. `after` follows its "kty".
std::string_view read_jwk_in_margins(std::string_view text, std::string_view after, Entries& found);

/// What is left of a broken JWK must not be used without its restrictions.
class StrayMembers {
public:
    explicit StrayMembers(std::string_view text) : text_(text) {}

    /// For each short word of the text, which may be the name of a member.
    void note(std::string_view word, std::string_view after, Comments& comments);
    bool has_restriction() const noexcept { return has_restriction_; }
    /// If a JWK was broken, puts one damaged entry in place of all that are live.
    void withdraw_jwks(Entries& found) const;

private:
    std::string_view text_;
    const char *key_ = nullptr, *restriction_ = nullptr;  ///< The first of each.
    bool has_restriction_ = false;
};

}  // namespace rsakit::keys
