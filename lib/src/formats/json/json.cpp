#include "formats/json/json.hpp"

#include "formats/text/base64.hpp"

namespace rsakit::formats::json {
namespace {

/// Each step takes what it reads off `rest`, and stops where a fault is.
struct Parser {
    std::string_view rest;
    std::vector<std::string_view>* comments = nullptr;
    bool too_deep = false;

    /// What is not ASCII counts as a blank, since web pages indent with no-break spaces.
    void skip_blanks() {
        constexpr std::size_t shortest_key = 40;
        while (!rest.empty()) {
            std::size_t size = 1;
            if (const std::uint8_t c = ByteView(rest)[0]; c > ' ' && c < 0x80) {
                const bool block = starts_with(rest, "/*");
                if (!block && !starts_with(rest, "//")) return;
                const std::size_t end = rest.find(block ? "*/" : "\n", 2);
                size = end == none ? rest.size() : end + (block ? 2 : 1);
                if (comments && size > shortest_key) comments->push_back(rest.substr(2, size - 2));
            }
            rest.remove_prefix(size);
        }
    }

    bool take(char mark) {
        skip_blanks();
        if (rest.empty() || rest[0] != mark) return false;
        rest.remove_prefix(1);
        return true;
    }

    /// An odd number of backslashes escapes a quote.
    std::size_t closing_quote() const noexcept {
        std::size_t at = rest.find(rest[0], 1);
        while (at != none && (at - rest.find_last_not_of('\\', at - 1)) % 2 == 0)
            at = rest.find(rest[0], at + 1);
        return at;
    }

    /// A string or a bare word, or empty. No digit of base64 is compared with another.
    std::string_view scalar() {
        skip_blanks();
        std::size_t size = 0;
        if (!rest.empty() && Value{rest}.is_string()) {
            size = closing_quote();
            if (size++ == none) return rest = rest.substr(rest.size());
        } else {
            while (size < rest.size() &&
                   (is_base64_digit(ByteView(rest)[size]) || rest[size] == '.'))
                ++size;
        }
        const std::string_view token = rest.substr(0, size);
        rest.remove_prefix(size);
        return token;
    }

    bool value(std::size_t depth) {
        const bool is_object = take('{');
        if (!is_object && !take('[')) return is_literal(scalar());
        too_deep = depth == max_depth;
        if (too_deep) return false;
        const char closing = is_object ? '}' : ']';
        do {
            if (take(closing)) return true;
            if (is_object && (scalar().empty() || !take(':'))) return false;
            if (!value(depth + 1)) return false;
        } while (take(','));
        return take(closing);
    }

    static bool is_literal(std::string_view token) {
        if (token.empty()) return false;
        if (Value{token}.is_string() || token[0] == '-' || (token[0] >= '0' && token[0] <= '9'))
            return true;
        return token.size() <= 5 &&
               contains(" true false null True False None ", " " + std::string(token) + " ");
    }
};

}  // namespace

bool claims_to_be_json(std::string_view text) noexcept {
    const std::size_t first = text.find_first_not_of("[{ \t\r\n");
    return first != none && text[first] == '"' && !trim(text.substr(0, first)).empty();
}

Extent measure(std::string_view text) {
    Extent extent{};
    Parser parser{text, &extent.comments};
    parser.skip_blanks();
    extent.start = parser.rest.data();
    if (!starts_with(parser.rest, "{") && !starts_with(parser.rest, "[")) {
        extent.fault = Extent::syntax;
    } else if (!parser.value(0)) {
        extent.fault = parser.too_deep       ? Extent::too_deep
                       : parser.rest.empty() ? Extent::cut_short
                                             : Extent::syntax;
    }
    extent.end = parser.rest.data();
    return extent;
}

std::string Value::text() const {
    if (!contains(source, "\\")) return std::string(without_quotes(source));
    return std::string(ByteView(contents()).text());
}

bool Items::next() {
    Parser parser{rest_};
    parser.take(',');
    if (parser.take('}') || parser.take(']')) return false;
    if (has_names_) {
        name = {parser.scalar()};
        parser.take(':');
    }
    parser.skip_blanks();
    const char* start = parser.rest.data();
    parser.value(0);
    rest_ = parser.rest;
    value = {span(start, rest_.data())};
    return true;
}

}  // namespace rsakit::formats::json
