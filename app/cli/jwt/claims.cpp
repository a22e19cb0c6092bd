#include "jwt/claims.hpp"

#include <algorithm>

#include <rsakit/wording.hpp>

#include "jwt/excerpt.hpp"
#include "jwt/times.hpp"

namespace rsakit::app::jwt {
namespace {

using Texts = std::vector<std::string>;

std::string listed(const Texts& texts) {
    constexpr std::size_t most_listed = 8;
    if (texts.empty()) return "a list without a string";
    Texts quoted(std::min(texts.size(), most_listed));
    std::transform(texts.data(), texts.data() + quoted.size(), quoted.begin(), quote);
    if (texts.size() > most_listed) quoted.emplace_back("others");
    return list_alternatives(quoted);
}

/// `widest` is the last of the kinds string, strings and mixed_list that the member may have.
void require_one_of(const Texts& wanted, const Value* found, Value::Kind widest,
                    const std::string& subject) {
    const auto refuse = [&](const std::string& what) {
        reject("the token's " + subject + " is " + what + listed(wanted));
    };
    if (found == nullptr) return refuse("missing, and should be ");
    if (found->kind > widest) {
        refuse(widest == Value::string ? "not a string, and should be "
                                       : "not a string or a list of them, and should be ");
    }
    const auto is_found = [&](const std::string& text) { return found->has(text); };
    if (std::none_of(wanted.begin(), wanted.end(), is_found))
        refuse(listed(found->texts) + ", not ");
}

void check_audience(const Value* audience, const Expectations& expected) {
    if (expected.any_audience) return;
    if (!expected.audiences.empty())
        return require_one_of(expected.audiences, audience, Value::strings, "audience (\"aud\")");
    if (audience == nullptr) return;
    reject("the token has an audience (\"aud\")" +
           (audience->texts.empty() ? "" : ", " + listed(audience->texts)) +
           ", and may be meant for another service; name yours with --aud, or give --any-aud");
}

/// RFC 7515, 4.1.9: "application/" is implied, and case counts only in the value of a parameter.
std::string normal_type(std::string_view type) {
    std::string normal = type.find('/') == std::string_view::npos ? "application/" : "";
    bool in_value = false;
    bool in_quotes = false;
    for (const char c : type) {
        in_quotes = in_quotes != (c == '"');
        in_value = in_quotes || c == '=' || (in_value && c != ';');
        normal += !in_value && c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
    }
    return normal;
}

void check_type(const Value* type, const std::string& wanted) {
    if (type != nullptr && type->kind == Value::string &&
        normal_type(type->texts[0]) == normal_type(wanted))
        return;
    require_one_of({wanted}, type, Value::string, "type (\"typ\")");
}

}  // namespace

void check_claims(const Object& header, const Object& claims, const Expectations& expected,
                  std::int64_t now) {
    if (expected.type) check_type(header.find("typ"), *expected.type);
    check_times(claims, expected.leeway, now);
    if (!expected.issuers.empty())
        require_one_of(expected.issuers, claims.find("iss"), Value::string, "issuer (\"iss\")");
    check_audience(claims.find("aud"), expected);
    for (const auto& [name, value] : expected.claims)
        require_one_of({value}, claims.find(name), Value::mixed_list, "claim " + quote(name));
}

}  // namespace rsakit::app::jwt
