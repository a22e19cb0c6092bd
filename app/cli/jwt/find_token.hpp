// Finds a token in the text that people paste: an HTTP header, an OAuth reply, a line of a script.
#pragma once

#include <cstddef>
#include <set>
#include <string>

#include "jwt/excerpt.hpp"

namespace rsakit::app::jwt {

struct FoundToken {
    /// Base64url digits, without their line wrapping.
    std::string header, payload, signature;
    /// Why the signature cannot be whole, if the text shows that. The other parts are still good.
    std::string flaw;
};

/// The one token in the text. Otherwise throws a rejection that gives a line and a column, but
/// quotes no text: a token and its neighbours are credentials. Nothing marks the end of a wrapped
/// token, so it ends at the line that brings its signature to one of `signature_sizes`, in bytes.
FoundToken find_token(const Excerpt& input, const std::set<std::size_t>& signature_sizes);

}  // namespace rsakit::app::jwt
