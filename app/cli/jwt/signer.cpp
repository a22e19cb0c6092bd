#include "jwt/signer.hpp"

#include <set>

#include <rsakit/error.hpp>
#include <rsakit/hash.hpp>
#include <rsakit/text.hpp>
#include <rsakit/wording.hpp>

#include "io/json.hpp"
#include "io/text.hpp"
#include "jwt/token.hpp"

namespace rsakit::app::jwt {

std::string encode_header(const Algorithm& algorithm, const Members& members) {
    std::string json = "{\"alg\":" + io::json_string(algorithm.name);
    std::set<std::string> names;
    for (const auto& [name, value] : members) {
        const auto refuse = [&member = name](const char* reason) {
            throw Error(ErrorCode::usage, "the header's " + quote(member) + " " + reason);
        };
        if (name == "alg") refuse("is set by --alg, not by --header");
        if (name == "crit" || name == "b64")
            refuse("cannot be set, since it changes how a token must be checked");
        if (!names.insert(name).second) refuse("is set twice");
        if (!io::is_utf8(name) || !io::is_utf8(value)) refuse("is not UTF-8");
        json += ',' + io::json_string(name) + ':' + io::json_string(value);
    }
    return encode(json + '}', TextCode::base64url) + '.';
}

Members certificate_members(ByteView certificate) {
    const auto thumbprint = [&](Hash hash) {
        return encode(digest_of(certificate, hash), TextCode::base64url);
    };
    return {{"x5t", thumbprint(Hash::sha1)}, {"x5t#S256", thumbprint(Hash::sha256)}};
}

void Signer::sign(std::vector<Line>& lines, std::int64_t now) const {
    // Room for a dot, the signature in base64, and the "Bearer " and line end that may be added.
    const std::size_t max_signed_size = max_token_size - key.bits() / 6 - 16;
    std::vector<ByteView> signed_parts;
    for (Line& line : lines) {
        if (is_blank(line.text)) {
            line.warnings = {"the line is blank, and gets a blank line in place of a token"};
            continue;
        }
        try {
            Payload payload = make_payload({line.text, by_lines}, rules, now);
            std::string signed_part = header + encode(payload.json, TextCode::base64url);
            if (signed_part.size() > max_signed_size)
                throw Error(ErrorCode::usage, "the token would be over the limit of 1 MiB");
            line.answer = std::move(signed_part);
            line.warnings = std::move(payload.warnings);
            signed_parts.emplace_back(line.answer);
        } catch (const Error& error) {
            line.failure = error;
            break;
        }
    }
    const std::vector<Bytes> signatures = key.sign_batch(signed_parts, scheme);
    auto signature = signatures.begin();
    for (Line& line : lines) {
        if (!line.answer.empty()) line.answer += '.' + encode(*signature++, TextCode::base64url);
    }
}

}  // namespace rsakit::app::jwt
