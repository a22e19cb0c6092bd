// A file is binary, JSON, PEM or an SSH list, tried in that order. What is binary or JSON is never
// searched, however damaged it is. Of an SSH list, only what OpenSSH passes over is.
#include "keys/reading/detect.hpp"

#include "formats/binary/binary.hpp"
#include "formats/jwk/jwk.hpp"
#include "formats/pem/pem.hpp"
#include "formats/ssh/ssh_line.hpp"

namespace rsakit::keys {
namespace {

namespace json = formats::json;

constexpr std::size_t max_layers = 4;
constexpr std::size_t max_strings = 4;

/// One random byte in ten is a control character. A text has a few at most, and zeros at its end.
bool is_text(std::string_view start) noexcept {
    start = start.substr(0, start.find_last_not_of('\0') + 1).substr(0, 8192);
    const auto controls = std::count_if(start.begin(), start.end(), [](std::uint8_t c) {
        return c < ' ' && !formats::is_space(c) && c != '\x1b';
    });
    return 20 * static_cast<std::size_t>(controls) <= start.size();
}

/// Most words that are decoded on trial give noise, which a few bytes show.
bool starts_as_text(ByteView data) noexcept {
    const formats::TextEncoding encoding = formats::detect_encoding(data);
    const ByteView start = data.subview(0, 16);
    return encoding.is_wide() || encoding.mark_size > 0 ||
           std::all_of(start.begin(), start.end(),
                       [](auto c) { return formats::is_space(c) || (c >= ' ' && c < 0x7f); });
}

/// No part of a broken document is read, since the fault may have parted a key from its limits.
void report_fault(std::string_view text, const json::Extent& extent, Entries& entries) {
    using formats::contains;
    const std::size_t line = formats::LineCounter(text).line_of(extent.end);
    entries = {};
    entries.hint = extent.fault == json::Extent::cut_short ? formats::key_is_cut_short
                   : extent.fault == json::Extent::too_deep
                       ? "the JSON is nested more than " + std::to_string(json::max_depth) + " deep"
                       : "the text is not valid JSON: the fault is on line " + std::to_string(line);
    for (const char* sign : {"kty", "AQAB", "--BEGIN", "ssh-", "MII", "LS0t"}) {
        if (!contains(text, sign)) continue;
        entries.add("JSON", EntryKind::damaged, entries.hint).line = line;
        return;
    }
}

bool starts_with_ssh_line(std::string_view text) {
    Entries found;
    formats::take_ssh_lines(formats::first_line(formats::trim(text).text()), found);
    return !found.all.empty();
}

/// One document, or several in a row. Adds nothing unless that is all the text, and returns where
/// it is not.
std::optional<json::Extent> read_documents(std::string_view text, Depth depth, Entries& entries) {
    Entries found;
    formats::LineCounter lines(text);
    for (std::string_view rest = text; !(rest = formats::trim(rest).text()).empty();) {
        json::Extent extent = json::measure(rest);
        if (extent.fault != json::Extent::none) return extent;
        read_json(extent, lines, depth, found);
        rest = formats::span(extent.end, formats::end_of(text));
    }
    entries = std::move(found);
    return std::nullopt;
}

/// False if the text is no JSON, or has other text beside it.
bool read_json_file(std::string_view text, Depth depth, Entries& entries) {
    const std::optional<json::Extent> fault = read_documents(text, depth, entries);
    if (!fault) return true;
    // A host may start with a bracket.
    if (!json::claims_to_be_json(formats::span(fault->start, formats::end_of(text))) ||
        starts_with_ssh_line(text))
        return false;
    // A word processor's quotes, or a URL's escapes, can be undone without a search.
    const SecretBytes plain = depth.strings == 0 ? formats::unescape(text) : SecretBytes();
    if (plain.empty() || plain.size() == text.size() ||
        read_documents(ByteView(plain).text(), depth, entries))
        report_fault(text, *fault, entries);
    return true;
}

/// A JWK or a set of them, with no other key in it.
bool is_jwk_document(std::string_view text, Entries& found) {
    if (!formats::starts_with(text, "{") || json::measure(text).fault != json::Extent::none)
        return false;
    if (formats::read_jwk({text}, found)) return true;
    json::Items members({text});
    if (!members.next() || members.name.text() != "keys" || !members.value.is_array()) return false;
    for (json::Items items(members.value); items.next();) {
        if (!items.value.is_object() || !formats::read_jwk(items.value, found)) return false;
    }
    return true;
}

/// Keys and comments, with no other line.
bool is_ssh_list(std::string_view text, Entries& found) {
    const SecretBytes others = formats::take_ssh_lines(text, found);
    for (std::string_view rest = ByteView(others).text();
         !(rest = formats::trim(rest).text()).empty();) {
        if (rest[0] != '#') return false;
        rest.remove_prefix(formats::first_line(rest).size());
    }
    return true;
}

}  // namespace

Entries read_any(ByteView data, const char* encoding, Depth depth) {
    Entries entries;
    formats::read_binary(data, encoding, entries);
    for (Entry& entry : entries.all) {
        if (depth.layers != 0 && entry.origin == formats::Origin::other)
            entry.origin = formats::Origin::bare_digits;
    }
    if (!entries.all.empty()) return entries;
    const bool may_be_text = depth.layers == 0 || starts_as_text(data);
    SecretBytes utf8 = may_be_text ? to_utf8(data) : SecretBytes();
    const std::string_view text = ByteView(utf8).text();
    if (!may_be_text || !is_text(text)) {
        const std::string foreign = formats::describe_foreign_key(data, depth.layers != 0);
        if (!foreign.empty()) entries.add("another program's key", EntryKind::unopened, foreign);
    } else if (depth.layers > max_layers || depth.strings > max_strings) {
        entries.hint = "the text is wrapped in more than 4 layers of base64, hex or JSON";
    } else {
        if (!formats::contains(text, "\n")) std::replace(utf8.begin(), utf8.end(), '\r', '\n');
        if (read_json_file(text, depth, entries) || formats::read_pem_file(text, entries))
            return entries;
        utf8 = formats::take_ssh_lines(text, entries);
        recover(ByteView(utf8).text(), depth, entries);
    }
    return entries;
}

}  // namespace rsakit::keys

// Not by read_any(): this looks at every small file that is encrypted, so it must not search.
bool rsakit::is_public_key_file(ByteView contents) {
    using namespace keys;
    constexpr std::size_t longest = std::size_t{1} << 20;
    if (contents.size() > longest) return false;
    Entries found;
    formats::read_binary(contents, "DER", found);
    if (found.all.empty()) {
        const SecretBytes utf8 = to_utf8(contents);
        const std::string_view text = formats::trim(utf8).text();
        if (!is_jwk_document(text, found) && !formats::read_pem_file(text, found) &&
            !is_ssh_list(text, found))
            return false;
    }
    return found.all_sound() && !found.any([](const Entry& entry) {
        return entry.is_private || entry.origin == formats::Origin::bundle;
    });
}
