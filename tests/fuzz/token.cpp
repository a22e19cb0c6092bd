// A token's form, its header and its claims. The input also serves as each part in turn, since a
// fuzzer would seldom get through base64 and a signature.
#include "jwt/token.hpp"

#include <rsakit/text.hpp>

#include "fuzz.hpp"
#include "io/text.hpp"
#include "jwt/claims.hpp"
#include "jwt/payload.hpp"
#include "jwt/times.hpp"

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace rsakit;
    using namespace rsakit::app;
    constexpr std::int64_t now = 1'700'000'000;
    const std::string_view text = ByteView(data, size).text();
    for (const std::string& form :
         {std::string(text), encode(text, TextCode::base64url) + ".e30.AA"}) {
        const auto token = fuzz::unless_refused(ErrorCode::rejected, [&] {
            return jwt::Token(jwt::find_token({form}, {1, 256}));
        });
        fuzz::expect(!token || jwt::find_algorithm(token->algorithm->name) == token->algorithm);
        fuzz::unless_refused(ErrorCode::rejected,
                             [&] { return jwt::decode_token(jwt::find_token({form}, {})); });
    }
    fuzz::unless_refused(ErrorCode::usage, [&] { return jwt::parse_duration(text, "it"); });

    const auto claims =
        fuzz::unless_refused(ErrorCode::rejected, [&] { return jwt::require_object(text, "it"); });
    if (!claims) return 0;
    fuzz::expect(io::harmless(claims->compact) == claims->compact);
    const jwt::Object again = jwt::require_object(claims->compact, "it");
    fuzz::expect(again.compact == claims->compact);
    for (const auto& [name, value] : claims->members) {
        const jwt::Value* same = again.find(name);
        fuzz::expect(same && same->kind == value.kind && same->texts == value.texts &&
                     same->amount == value.amount);
    }
    fuzz::unless_refused(ErrorCode::rejected, [&] {
        jwt::check_claims(*claims, *claims, {{"a"}, false, {"i"}, {{"c", "v"}}, "JWT", 60}, now);
        return true;
    });
    if (const auto payload = fuzz::unless_refused(
            ErrorCode::usage, [&] { return jwt::make_payload({text}, {60}, now); }))
        fuzz::expect(jwt::require_object(payload->json, "it").find("exp")->amount == now + 60);
    return 0;
}
