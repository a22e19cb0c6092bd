#include "jwt/times.hpp"

#include <algorithm>
#include <charconv>
#include <ctime>

#include <rsakit/error.hpp>
#include <rsakit/wording.hpp>

#include "jwt/excerpt.hpp"

namespace rsakit::app::jwt {
namespace {

/// Any date since 1979 is past this if it is given in milliseconds.
constexpr double year_10000 = 253402300800;

std::string date_of(double seconds) {
    if (seconds < 0) return "a time before 1970";
    const auto whole = static_cast<std::time_t>(seconds);
    std::tm parts = {};
    char text[32];
    return {text,
            std::strftime(text, sizeof text, "%Y-%m-%d %H:%M:%S UTC", gmtime_r(&whole, &parts))};
}

}  // namespace

std::optional<BadTime> find_bad_time(const Object& claims) {
    for (const std::string name : {"exp", "nbf", "iat"}) {
        const Value* time = claims.find(name);
        if (time == nullptr || (time->kind == Value::number && time->amount < year_10000)) continue;
        const char* problem = time->kind == Value::number
                                  ? "\" is after the year 9999, so it is probably in milliseconds; "
                                    "a token's times are in seconds"
                                  : "\" is not a number of seconds";
        return BadTime{'"' + name + problem, time->offset};
    }
    return std::nullopt;
}

void check_times(const Object& claims, std::int64_t leeway, std::int64_t now) {
    if (const std::optional<BadTime> bad = find_bad_time(claims))
        reject("the token's " + bad->problem);
    const Value* end = claims.find("exp");
    if (end != nullptr && static_cast<double>(now - leeway) >= end->amount) {
        reject("the token expired at " + date_of(end->amount) + ", " +
               describe_seconds(static_cast<double>(now) - std::max(0.0, end->amount)) +
               " ago (\"exp\")");
    }
    const Value* start = claims.find("nbf");
    if (start != nullptr && static_cast<double>(now + leeway) < start->amount) {
        reject("the token is not valid before " + date_of(start->amount) +
               " (\"nbf\"); if clocks differ, see --leeway");
    }
}

std::int64_t parse_duration(std::string_view text, const std::string& what) {
    constexpr std::string_view units = "smhd";
    constexpr std::int64_t lengths[] = {1, 60, 3600, 86400};
    constexpr std::int64_t longest = std::int64_t{36500} * 86400;
    std::int64_t total = 0;
    const char* const end = text.data() + text.size();
    for (const char* next = text.data();;) {
        std::uint32_t count = 0;
        const auto [after, error] = std::from_chars(next, end, count);
        const bool bare = after == end && next == text.data();
        const std::size_t unit = bare ? 0 : after == end ? units.size() : units.find(*after);
        if (error != std::errc() || unit >= units.size()) break;
        total += count * lengths[unit];
        if (total > longest) break;
        if (bare || after + 1 == end) return total;
        next = after + 1;
    }
    throw Error(
        ErrorCode::usage,
        what + " takes a time such as 90s, 15m, 1h30m or 7d, up to 36500d, not " + quote(text));
}

}  // namespace rsakit::app::jwt
