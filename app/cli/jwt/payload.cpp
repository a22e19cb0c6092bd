#include "jwt/payload.hpp"

#include <rsakit/error.hpp>

#include "jwt/json_object.hpp"
#include "jwt/times.hpp"

namespace rsakit::app::jwt {
namespace {

const char* hint_for(JsonFault::Kind kind, bool by_lines) {
    if (kind == JsonFault::list)
        return "; for a token from each item, pipe the list through \"jq -c '.[]'\" to --lines";
    if (by_lines && kind != JsonFault::other)
        return "; --lines wants one whole object on each line, as 'jq -c' prints them";
    if (kind == JsonFault::several_objects)
        return "; for a token from each, put one on each line and give --lines";
    return "";
}

/// Some services want these against RFC 7519, 4.1: a GitHub App's `iss` is a number.
std::vector<std::string> wrong_types(const Object& claims) {
    std::vector<std::string> warnings;
    for (const std::string name : {"iss", "sub", "aud", "jti"}) {
        const Value* value = claims.find(name);
        const bool may_be_list = name == "aud";
        if (value == nullptr || value->kind <= (may_be_list ? Value::strings : Value::string))
            continue;
        warnings.push_back('"' + name + "\" is not a string" +
                           (may_be_list ? " or a list of them" : "") +
                           ", as RFC 7519 requires; some verifiers will refuse the token");
    }
    return warnings;
}

}  // namespace

Payload make_payload(const Excerpt& claims, const PayloadRules& rules, std::int64_t now) {
    std::variant<Object, JsonFault> result = read_object(claims.text);
    if (const JsonFault* fault = std::get_if<JsonFault>(&result)) {
        throw Error(ErrorCode::usage, "the claims set " + fault->problem + " at " +
                                          claims.place(fault->offset) +
                                          hint_for(fault->kind, claims.is_line));
    }
    Object& object = std::get<Object>(result);
    const auto refuse = [&](std::size_t offset, const std::string& problem) {
        throw Error(ErrorCode::usage, "in the claims at " + claims.place(offset) + ", " + problem);
    };
    if (const std::optional<BadTime> bad = find_bad_time(object)) refuse(bad->offset, bad->problem);

    Payload payload = {std::move(object.compact), wrong_types(object)};
    if (!rules.lifetime) return payload;
    if (const Value* end = object.find("exp"))
        refuse(end->offset, "there is an \"exp\" already; remove it, or leave out --expires");
    const Value* issued = object.find("iat");
    if (issued != nullptr && rules.backdate)
        refuse(issued->offset, "there is an \"iat\" already; remove it, or leave out --backdate");

    std::string& json = payload.json;
    json.pop_back();
    if (!object.members.empty()) json += ',';
    if (issued == nullptr)
        json += "\"iat\":" + std::to_string(now - rules.backdate.value_or(0)) + ',';
    json += "\"exp\":" + std::to_string(now + *rules.lifetime) + '}';
    return payload;
}

}  // namespace rsakit::app::jwt
