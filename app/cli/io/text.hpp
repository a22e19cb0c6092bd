// Text that may hold anything, such as a file name or a key's comment.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace rsakit::app::io {

struct Character {
    char32_t code;     ///< For a byte that is not UTF-8, the byte.
    std::size_t size;  ///< In bytes.
    bool valid;

    /// Whether it can move a terminal's cursor, break a line or reorder the text around it.
    bool is_control() const noexcept;
};

/// Decodes the start of `text`, which must not be empty.
Character first_character(std::string_view text) noexcept;

/// The text on one line, with the bytes of control characters and of bad UTF-8 written as \xNN.
std::string harmless(std::string_view text);

bool is_utf8(std::string_view text) noexcept;

/// Whether it is UTF-8 with no control characters but tabs and line ends.
bool is_plain_text(std::string_view text) noexcept;

/// "1 file", "2 files".
std::string count_of(std::size_t count, std::string_view noun);

}  // namespace rsakit::app::io
