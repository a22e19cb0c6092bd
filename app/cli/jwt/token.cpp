#include "jwt/token.hpp"

#include <rsakit/text.hpp>
#include <rsakit/wording.hpp>

namespace rsakit::app::jwt {
namespace {

/// Only the one spelling that an encoder writes, so that a token has no variants. All the digits
/// are base64url's, so only those of a last, short group can have another spelling.
SecretBytes decode_part(std::string_view digits, const std::string& name) {
    std::optional<SecretBytes> bytes = decode(digits, TextCode::base64url);
    const std::size_t groups = digits.size() / 4;
    if (!bytes || encode(ByteView(*bytes).subview(3 * groups), TextCode::base64url) !=
                      digits.substr(4 * groups))
        reject("the token's " + name + " does not end as base64url does; it is cut or damaged");
    return std::move(*bytes);
}

Object read_header(const FoundToken& found) {
    return require_object(ByteView(decode_part(found.header, "header")).text(),
                          "the token's header");
}

SecretBytes read_payload(const FoundToken& found) {
    if (found.payload.empty()) {
        reject(
            "the token's payload is detached (RFC 7515, appendix F): nothing stands between its "
            "dots; put the payload there, in base64url");
    }
    return decode_part(found.payload, "payload");
}

const Algorithm* algorithm_of(const Object& header) {
    const Value* name = header.find("alg");
    if (name == nullptr) reject("the token's header has no \"alg\"");
    if (name->kind != Value::string) reject("the token's \"alg\" is not a string");
    const Algorithm* algorithm = find_algorithm(name->texts[0]);
    if (algorithm == nullptr) {
        reject("the token's \"alg\" is " + quote(name->texts[0]) + ", not " +
               list_alternatives(algorithm_names()));
    }
    return algorithm;
}

}  // namespace

Token::Token(const FoundToken& found)
    : header(read_header(found)),
      algorithm(algorithm_of(header)),
      signed_part(found.header + '.' + found.payload),
      payload(read_payload(found)) {
    if (header.find("crit") != nullptr)
        reject(
            "the token's header has \"crit\", which demands extensions that rsakit does not have");
    if (const Value* name = header.find("kid")) {
        if (name->kind != Value::string) reject("the token's \"kid\" is not a string");
        kid = name->texts[0];
    }
    if (!found.flaw.empty()) reject(found.flaw);
    signature = decode_part(found.signature, "signature");
}

std::string decode_token(const FoundToken& found) {
    const Object header = read_header(found);
    const Object claims =
        require_object(ByteView(read_payload(found)).text(), "the payload is no claims set: it");
    return "{\"header\":" + header.compact + ",\"claims\":" + claims.compact + '}';
}

}  // namespace rsakit::app::jwt
