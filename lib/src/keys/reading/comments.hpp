#pragma once

#include <string_view>
#include <vector>

namespace rsakit::keys {

/// Which parts of a pasted text are comments: after "#", "//" or ";", and inside "/* */" or
/// "<!-- -->". The text is unescaped, so LF ends a line of the file, and CR one inside a string.
class Comments {
public:
    explicit Comments(std::string_view text) : text_(text), covered_(text.size()) {}

    /// Reads on as far as it must.
    bool covers(const char* at);
    /// Goes past a part without looking at it, since it may be secret and has rules of its own.
    void skip_to(const char* at) noexcept;

    std::vector<std::string_view> blocks;  ///< The comments that have a closing mark.

private:
    std::size_t end_of_comment();
    std::size_t end_of_block(std::size_t kind, std::string_view closing);

    std::string_view text_;
    std::vector<bool> covered_;
    std::size_t at_ = 0;
    char line_end_ =
        '\n';  ///< What ended the last line, or 0 once this one has more than a margin.
    bool quoted_ = false;
    bool never_closed_[2] = {};
};

}  // namespace rsakit::keys
