// The JSON of a token's header and claims, read strictly: two parsers must not see two things.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace rsakit::app::jwt {

inline constexpr std::size_t max_depth = 64;

/// Names, each with a string.
using Members = std::vector<std::pair<std::string, std::string>>;

/// As much of a member's value as a token's rules look at.
struct Value {
    /// The kinds that can hold a string come first, from the narrowest.
    enum Kind { string, strings, mixed_list, number, other };

    bool has(const std::string& text) const;

    Kind kind = other;
    std::vector<std::string> texts = {};  ///< The string, or those that the list holds directly.
    double amount = 0;
    std::size_t offset = 0;  ///< Of the member's name.
};

struct Object {
    const Value* find(const std::string& name) const;

    std::map<std::string, Value> members;
    /// The same JSON on one line, and safe to show on a terminal. Numbers keep every digit.
    std::string compact;
};

struct JsonFault {
    enum Kind { unfinished, several_objects, list, other };

    Kind kind;
    std::string problem;  ///< To follow a subject: "repeats the member 'a'".
    std::size_t offset;
};

/// One JSON object in UTF-8, with no member repeated at any level, and no deeper than max_depth.
std::variant<Object, JsonFault> read_object(std::string_view json);

/// The same, but throws a rejection that starts with `subject`.
Object require_object(std::string_view json, const std::string& subject);

}  // namespace rsakit::app::jwt
