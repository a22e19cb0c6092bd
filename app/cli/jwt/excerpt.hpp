// What the readers of tokens and claims share.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace rsakit::app::jwt {

/// A whole input, or one line of it.
struct Excerpt {
    std::string_view text;
    bool is_line = false;  ///< Whoever reports a fault in it gives the line's number.

    /// "line 2, column 7" or "column 7", as an editor counts: from 1, and in characters.
    std::string place(std::size_t offset) const;
};

/// Throws a rejection, which is exit code 1.
[[noreturn]] void reject(const std::string& reason);

}  // namespace rsakit::app::jwt
