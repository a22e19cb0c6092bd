// The times of a token, in seconds since 1970.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "jwt/json_object.hpp"

namespace rsakit::app::jwt {

struct BadTime {
    std::string problem;
    std::size_t offset;
};

/// The first of `exp`, `nbf` and `iat` that is no number, or lies after the year 9999.
std::optional<BadTime> find_bad_time(const Object& claims);

/// Throws a rejection for a bad time, or unless `now` lies between `nbf` and `exp`.
void check_times(const Object& claims, std::int64_t leeway, std::int64_t now);

/// The seconds in "90", "90s", "15m", "1h30m" or "7d". Throws a usage error about `what`.
std::int64_t parse_duration(std::string_view text, const std::string& what);

}  // namespace rsakit::app::jwt
