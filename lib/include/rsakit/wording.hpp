// The phrases of rsakit's messages, for a front end whose own should match. They are meant for
// people, so the words may change. rsakit.hpp does not include this.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace rsakit {

/// "a, b or c".
std::string list_alternatives(const std::vector<std::string>& items);

/// " (did you mean 'x'?)" for the name nearest to `typed`, or nothing if none is near.
std::string suggestion(std::string_view typed, const std::vector<std::string>& names);

/// A user's text in quotes, cut short if it is long. Whoever prints it escapes control characters.
std::string quote(std::string_view text);

/// "90 seconds", "12 minutes", "3 days".
std::string describe_seconds(double seconds);

}  // namespace rsakit
