#include "keys/reading/broken_jwk.hpp"

#include "formats/jwk/jwk.hpp"

namespace rsakit::keys {
namespace {

namespace json = formats::json;
using formats::contains;
using formats::Origin;
using formats::span;

/// Between braces of its own, a member is part of something else, such as a token's header.
bool in_small_object(std::string_view text, const char* at) {
    constexpr std::size_t reach = 256;
    const std::size_t offset = span(text.data(), at).size();
    const std::string_view left = span(at - std::min(offset, reach), at);
    const std::string_view right = text.substr(offset, reach);
    return left.rfind('{') + 1 > left.rfind('}') + 1 && right.find('}') < right.find('{');
}

}  // namespace

std::string_view read_jwk_in_margins(std::string_view text, std::string_view after,
                                     Entries& found) {
    const std::size_t closing = after.substr(0, after.find("kty")).find('}');
    if (closing == after.npos) return {};
    const std::size_t opening = span(text.data(), after.data()).find_last_of("{}");
    if (opening == text.npos || text[opening] != '{') return {};
    const std::string_view source = span(&text[opening], &after[closing] + 1);
    SecretBytes object(source.begin(), source.end());
    bool in_margin = false;
    for (std::uint8_t& c : object) {
        in_margin =
            c == '\n' || (in_margin && (c <= ' ' || c == '#' || c == '/' || c == ';' || c == '>'));
        if (in_margin) c = ' ';
    }
    const json::Extent extent = json::measure(ByteView(object).text());
    if (extent.fault == json::Extent::none)
        formats::read_jwk({span(extent.start, extent.end)}, found);
    return found.all_sound() ? source : "";
}

void StrayMembers::note(std::string_view word, std::string_view after, Comments& comments) {
    const bool is_key = word == "kty" || word == "x5c";
    if (!is_key && word != "use" && word != "alg" && word != "key_ops") return;
    // With no quote around its name or its value it is prose, or YAML that is read as numbers.
    const std::string_view marks = after.substr(0, after.find_first_not_of(" \t\r\n:\"'["));
    const bool quoted = marks.find_first_of("\"'") != marks.npos;
    const bool is_name = is_key || contains(marks, ":") || marks.find_first_of("\"'") == 0;
    if ((!quoted && word != "x5c") || !is_name || comments.covers(word.data())) return;
    if (is_key && !key_) key_ = word.data();
    if (is_key) return;
    has_restriction_ = true;
    const std::string_view value = after.substr(marks.size(), 3);
    const bool is_prose = word == "use" && value != "sig" && value != "enc";
    if (!restriction_ && !is_prose && !in_small_object(text_, word.data()))
        restriction_ = word.data();
}

void StrayMembers::withdraw_jwks(Entries& found) const {
    const auto is_jwk = [](const Entry& entry) {  // Or what is left of its "x5c".
        return entry.jwk || (entry.certificate && entry.origin == Origin::bare_digits);
    };
    const char* stray = key_ ? key_ : found.any(is_jwk) ? restriction_ : nullptr;
    if (stray == nullptr) return;
    const auto is_live = [](const Entry& entry) { return entry.standing == Standing::live; };
    found.all.erase(std::remove_if(found.all.begin(), found.all.end(), is_live), found.all.end());
    const bool closed = contains(span(stray, formats::end_of(text_)), "}") || !contains(text_, "{");
    Entry& broken = found.add(formats::jwk_form, EntryKind::damaged,
                              closed ? "the JWK is not valid JSON" : formats::key_is_cut_short);
    broken.jwk = true;
    broken.line = formats::LineCounter(text_).line_of(stray);
}

}  // namespace rsakit::keys
