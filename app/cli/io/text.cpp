#include "io/text.hpp"

#include <cstdio>

namespace rsakit::app::io {

bool Character::is_control() const noexcept {
    const bool c0_or_c1 = code < 0x20 || (code >= 0x7f && code < 0xa0);
    const bool separator_or_direction = code == 0x61c || code == 0x200e || code == 0x200f ||
                                        (code >= 0x2028 && code <= 0x202e) ||
                                        (code >= 0x2066 && code <= 0x2069);
    return c0_or_c1 || separator_or_direction;
}

Character first_character(std::string_view text) noexcept {
    const auto lead = static_cast<unsigned char>(text[0]);
    if (lead < 0x80) return {lead, 1, true};

    const Character invalid = {lead, 1, false};
    const std::size_t size = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;
    if (lead < 0xc0 || lead > 0xf4 || text.size() < size) return invalid;
    char32_t code = lead & (0x7fU >> size);
    for (std::size_t i = 1; i < size; ++i) {
        const auto byte = static_cast<unsigned char>(text[i]);
        if ((byte & 0xc0) != 0x80) return invalid;
        code = code << 6 | (byte & 0x3fU);
    }
    constexpr char32_t least_of_size[] = {0, 0, 0x80, 0x800, 0x10000};
    const bool surrogate = code >= 0xd800 && code <= 0xdfff;
    if (code < least_of_size[size] || code > 0x10ffff || surrogate) return invalid;
    return {code, size, true};
}

std::string harmless(std::string_view text) {
    std::string result;
    while (!text.empty()) {
        const Character character = first_character(text);
        const std::string_view bytes = text.substr(0, character.size);
        text.remove_prefix(character.size);
        if (character.valid && !character.is_control()) {
            result += bytes;
            continue;
        }
        for (const char byte : bytes) {
            char escape[5];
            std::snprintf(escape, sizeof escape, "\\x%02x", static_cast<unsigned char>(byte));
            result += escape;
        }
    }
    return result;
}

bool is_utf8(std::string_view text) noexcept {
    while (!text.empty()) {
        const Character character = first_character(text);
        if (!character.valid) return false;
        text.remove_prefix(character.size);
    }
    return true;
}

bool is_plain_text(std::string_view text) noexcept {
    while (!text.empty()) {
        const Character character = first_character(text);
        const bool layout = text[0] == '\t' || text[0] == '\n' || text.substr(0, 2) == "\r\n";
        if (!character.valid || (character.is_control() && !layout)) return false;
        text.remove_prefix(character.size);
    }
    return true;
}

std::string count_of(std::size_t count, std::string_view noun) {
    return std::to_string(count) + " " + std::string(noun) + (count == 1 ? "" : "s");
}

}  // namespace rsakit::app::io
