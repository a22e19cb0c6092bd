#include "formats/xml/xml.hpp"

#include <map>

#include "formats/numbers/numbers.hpp"
#include "formats/text/big_endian.hpp"
#include "formats/text/text.hpp"

namespace rsakit::formats {
namespace {

/// Longer text may be another key, so it ends the row of numbers.
constexpr std::size_t longest_aside = 40;

struct Tag {
    std::string_view name;  ///< Without its prefix.
    std::string_view rest;  ///< The text after the tag.
    bool closes, is_empty;
};

/// A comment counts as an empty element.
std::optional<Tag> next_tag(std::string_view text) {
    const std::size_t start = text.find('<');
    if (start == none || trim(text.substr(0, start)).size() > longest_aside) return std::nullopt;
    text.remove_prefix(start + 1);
    if (starts_with(text, "!--")) {
        const std::size_t end = text.substr(0, max_modulus_bits / 4).find("-->");
        if (end != none) return Tag{{}, text.substr(end + 3), false, true};
    }
    const std::size_t end = text.find_first_of("<>");
    if (end == none || end == 0 || text[end] != '>') return std::nullopt;
    const bool closes = text[0] == '/';
    std::string_view name = text.substr(0, end).substr(closes ? 1 : 0);
    name = name.substr(0, name.find_first_of(" \t\r\n/"));
    return Tag{name.substr(name.rfind(':') + 1), text.substr(end + 1), closes,
               text[end - 1] == '/'};
}

std::string_view content_of(const Tag& tag) {
    constexpr std::string_view cdata = "<![CDATA[";
    const std::size_t end = tag.rest.find('<');
    if (end == none || !starts_with(tag.rest.substr(end), cdata)) return tag.rest.substr(0, end);
    const std::string_view inside = tag.rest.substr(end + cdata.size());
    return inside.substr(0, inside.find_first_of("]<"));
}

/// <n> is too common a name to stand for a modulus.
std::string number_of(const Tag& tag) {
    return tag.closes || tag.name == "n" || tag.name == "N" ? "" : number_named(tag.name);
}

}  // namespace

const char* read_xml_key(std::string_view text, bool has_parent, Entries& entries) {
    std::optional<Tag> tag = starts_with(text, "<!") ? std::nullopt : next_tag(text);
    if (!tag || tag->is_empty || number_of(*tag).empty()) return nullptr;
    std::map<std::string, Tag> numbers;
    bool closed = true;
    for (; closed && tag && !tag->closes; tag = next_tag(text)) {
        if (tag->is_empty) {
            text = tag->rest;
            continue;
        }
        const std::string name = number_of(*tag);
        const std::string_view content = content_of(*tag);
        const auto closing = next_tag(span(end_of(content), end_of(text)));
        const bool simple = closing && closing->closes;
        if (name.empty() ? !simple || content.size() > longest_aside
                         : !numbers.emplace(name, *tag).second)
            break;
        closed = simple;
        text = simple ? closing->rest : span(end_of(content), end_of(text));
    }
    if (numbers.count("n") == 0) return nullptr;
    entries.add("XML", numbers.count("d") != 0, [&](Entry& found) {
        if (!closed || (has_parent && !tag)) refuse(key_is_cut_short);
        const auto number = [&](const std::string& name, NumberRole role) {
            const auto at = numbers.find(name);
            if (at == numbers.end()) return SecretBytes();
            return decode_base64_number(content_of(at->second), role, at->second.name, "base64");
        };
        set_number(found.key.n, number("n", NumberRole::modulus));
        set_number(found.key.e, number("e", NumberRole::exponent));
        found.is_private = false;
        for (const auto& part : private_numbers) {
            found.key.*part.member = number(part.name, NumberRole::secret);
            if (!(found.key.*part.member).empty()) found.is_private = true;
        }
    });
    return text.data();
}

}  // namespace rsakit::formats
