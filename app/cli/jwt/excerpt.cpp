#include "jwt/excerpt.hpp"

#include <rsakit/error.hpp>

#include "io/text.hpp"

namespace rsakit::app::jwt {

std::string Excerpt::place(std::size_t offset) const {
    std::size_t line = 1;
    std::size_t column = 1;
    for (std::string_view before = text.substr(0, offset); !before.empty();) {
        const io::Character character = io::first_character(before);
        before.remove_prefix(character.size);
        line += character.code == '\n' ? 1 : 0;
        column = character.code == '\n' ? 1 : column + 1;
    }
    return (is_line ? "" : "line " + std::to_string(line) + ", ") + "column " +
           std::to_string(column);
}

void reject(const std::string& reason) {
    throw Error(ErrorCode::rejected, reason);
}

}  // namespace rsakit::app::jwt
