// JSON (RFC 8259), read in place. A JSON library would branch on each digit of a private number,
// and copy it into memory that is never wiped. This also takes objects as Python and JavaScript
// print them: single quotes, bare names, comments, a last comma, and line ends inside a string.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "formats/text/text.hpp"

namespace rsakit::formats::json {

inline constexpr std::size_t max_depth = 64;

/// How far a value reaches, or where it goes wrong.
struct Extent {
    const char *start, *end;
    enum Fault { none, syntax, cut_short, too_deep } fault = none;
    std::vector<std::string_view> comments = {};  ///< Those long enough to hold a key.
};

/// Whether the text opens as JSON does: with brackets, and then a double quote.
bool claims_to_be_json(std::string_view text) noexcept;
/// Checks the object or array that the text starts with.
Extent measure(std::string_view text);

/// The text of a value that measure() has passed.
struct Value {
    std::string_view source;

    bool is_object() const noexcept { return source[0] == '{'; }
    bool is_array() const noexcept { return source[0] == '['; }
    bool is_string() const noexcept { return source[0] == '"' || source[0] == '\''; }
    bool is_null() const noexcept { return source == "null" || source == "None"; }
    /// A string without its quotes and escapes, or a bare word as it is.
    SecretBytes contents() const { return unquote(source); }
    std::string text() const;  ///< The same, for what is no secret.
};

/// Steps through the members of an object or the items of an array.
class Items {
public:
    explicit Items(Value parent) noexcept
        : rest_(parent.source.substr(1)), has_names_(parent.is_object()) {}
    bool next();

    Value name, value;

private:
    std::string_view rest_;
    bool has_names_;
};

}  // namespace rsakit::formats::json
