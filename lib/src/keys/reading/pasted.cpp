#include "keys/reading/pasted.hpp"

#include <utility>

#include <rsakit/wording.hpp>

#include "formats/binary/binary.hpp"
#include "formats/der/der.hpp"
#include "formats/pem/pem.hpp"
#include "formats/ssh/ssh.hpp"
#include "formats/ssh/ssh_line.hpp"
#include "formats/text/base64.hpp"
#include "formats/text/pieces.hpp"

namespace rsakit::keys {
namespace {

using formats::contains;
using formats::end_of;
using formats::span;
using formats::starts_with;

/// The fewest digits in a line of wrapped base64.
constexpr std::size_t shortest_line = 16;
/// A longer word was not wrapped, so what follows it on its line is something else.
constexpr std::size_t longest_line = 128;
/// Fewer digits are a placeholder in some template. More may be the key that was meant.
constexpr std::size_t shortest_damaged = 116;

/// A recipient or an identity of age's own, which share a file with SSH keys.
bool is_age_key(ByteView word) {
    constexpr std::size_t shortest = 62;
    return word.size() >= shortest &&
           (starts_with(word, "AGE-SECRET-KEY-1") ||
            (starts_with(word, "age1") &&
             word.text().find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-") ==
                 word.text().npos));
}

/// Whether a word starts a key of its own. A line inside a key does so once in millions of lines.
bool starts_key(ByteView word) {
    namespace der = formats::der;
    if (formats::starts_like_ssh_type(word) || is_age_key(word)) return true;
    if (word.size() < shortest_line) return false;
    const SecretBytes start = *formats::decode_base64(word.subview(0, 24));
    const bool long_sequence = start[0] == der::sequence && start[1] == 0x82 &&
                               (start[4] == der::integer || start[4] == der::sequence);
    return long_sequence || formats::starts_like_ssh_public(start) ||
           starts_with(start, "openssh-") || starts_with(start, "-----") ||
           starts_with(word, "PuTTY-");
}

/// Whether `word` is the next line of the base64 that `previous` is a line of.
bool continues(ByteView previous, ByteView word) {
    const std::string_view gap = span(end_of(previous.text()), word.text().data());
    return !word.empty() && previous.size() >= shortest_line &&
           gap.find_first_not_of(" \t\r\n\"'>#") == gap.npos &&
           (previous.size() <= longest_line || formats::first_line(gap) != gap) &&
           !starts_key(word);
}

/// Where the name of the type stands before the digits, even if mail broke the line after it.
const char* start_of_type(std::string_view before) {
    const std::string_view words =
        formats::trim(before.substr(before.size() - std::min<std::size_t>(before.size(), 80)))
            .text();
    for (std::size_t at = words.find_last_of(" \t\r\n") + 1; at < words.size(); ++at) {
        if (formats::starts_like_ssh_type(words.substr(at))) return words.data() + at;
    }
    return end_of(before);
}

/// It ends with the line, at the next key, or with the string that `opening` began.
std::string ssh_comment(std::string_view text, char opening) {
    text = formats::first_line(text.substr(0, formats::longest_name));
    const bool in_string = opening == '"' || opening == '\'' || opening == '\r';
    text =
        text.substr(0, std::min({text.find("-----"), text.find(" ssh-rsa AAAA"),
                                 in_string ? text.find(opening == '\'' ? '\'' : '"') : text.npos}));
    text.remove_prefix(std::min(text.find_first_not_of('='), text.size()));
    return starts_with(text, " ") || starts_with(text, "\t")
               ? std::string(formats::trim(text).text())
               : "";
}

}  // namespace

std::string_view first_run(std::string_view text) {
    ByteView last = formats::first_base64_word(text);
    const char* start = last.text().data();
    for (;;) {
        const ByteView word = formats::first_base64_word(span(end_of(last.text()), end_of(text)));
        if (!continues(last, word)) return span(start, end_of(last.text()));
        last = word;
    }
}

const char* read_run(std::string_view run, std::string_view rest, Depth depth, Entries& found) {
    ++depth.layers;
    if (is_age_key(formats::first_base64_word(run))) {
        found.add("age", starts_with(run, "AGE"),
                  [](Entry& key) { key.set_algorithm("a native age (X25519)"); });
        return end_of(formats::first_base64_word(run).text());
    }
    if (run.size() >= shortest_key_text) {
        const SecretBytes digits = formats::only_digits(run);
        const auto hex = formats::decode_hex(digits);
        found = hex ? read_any(*hex, "hex", depth)
                    : read_any(*formats::decode_base64(digits), "base64", depth);
    }
    if (found.all_sound() || !formats::starts_long_sequence(run)) return end_of(run);
    for (const bool spaces_were_plus : {false, true}) {
        const auto whole = formats::rejoin(rest, spaces_were_plus);
        Entries again;
        if (whole) formats::read_binary(whole->der, "base64", again);
        if (!again.all_sound()) continue;
        found = std::move(again);
        for (Entry& entry : found.all) entry.origin = formats::Origin::bare_digits;
        return whole->end;
    }
    return end_of(run);
}

const char* read_ssh_run(std::string_view before, std::string_view run, std::string_view rest,
                         Entries& found) {
    if (!starts_with(run, "AAAA") || run.size() < shortest_key_text) return nullptr;
    const char* start = start_of_type(before);
    const bool is_blob = formats::starts_ssh_blob(run);
    if (!is_blob && (start == run.data() || run.size() < shortest_damaged)) return nullptr;
    const char* end = end_of(formats::first_base64_word(run).text());
    Entry& key = found.add(formats::ssh_public_form, false, [&](Entry& entry) {
        if (!is_blob) formats::refuse(formats::key_is_damaged);
        end = formats::read_ssh_words(run, entry);
    });
    rest = span(end, end_of(rest));
    // With no length after the modulus, nothing could confirm a guess at where they belong.
    if (!key.is_sound() && starts_with(rest, " ") && !contains(run, "+"))
        key.problem += " (if a URL or a form has turned its + into spaces, put them back)";
    before = span(before.data(), start);
    key.name = ssh_comment(rest, before.empty() ? ' ' : before.back());
    const std::string_view lead =
        formats::trim(before.substr(before.find_last_of("\r\n") + 1)).text();
    const bool commented = !lead.empty() && lead.back() == '#';
    key.standing = commented ? Standing::commented : formats::ssh_standing(lead);
    return end;
}

bool is_key_label(std::string_view label) {
    const auto ends_with = [&](std::string_view word) {
        return label.size() >= word.size() && label.substr(label.size() - word.size()) == word;
    };
    return ends_with("KEY") || ends_with("KEY BLOCK") || ends_with("CERTIFICATE") ||
           ends_with("REQUEST") || contains(label, "PKCS") || label == "CMS";
}

Entries read_pasted_block(std::string_view label, std::string_view body) {
    Entries found;
    formats::read_pem_block(label, body, found);
    if (found.all_sound() || contains(label, "SSH2") || contains(label, "PGP")) return found;
    if (found.all.empty()) formats::read_binary(formats::decode_words(body), "PEM", found);
    const auto try_reading = [&](const std::optional<SecretBytes>& data) {
        Entries again;
        if (data) formats::read_binary(*data, "PEM", again);
        if (again.all_sound()) found = std::move(again);
    };
    body = body.substr(0, formats::longest_key_text);
    if (!found.all_sound()) try_reading(formats::decode_base64(formats::without_margins(body)));
    if (!found.all_sound()) try_reading(formats::decode_by_columns(body, 1));
    if (!found.all_sound())
        try_reading(formats::decode_base64(formats::spaces_as_plus(formats::trim(body))));
    return found;
}

Entries explain_block(std::string_view label, std::string_view body, bool ended) {
    Entries found;
    if (!is_key_label(label)) {
        found.hint = "this is a PEM block of " + quote(label) + ", not a key";
        return found;
    }
    const std::string foreign = describe_foreign("-----BEGIN " + std::string(label) + "-----");
    found.hint = ended
                     ? "the key is damaged: what lies between its BEGIN and END lines is not a key"
                     : formats::key_is_cut_short;
    // A CMS block may well be a signature or an envelope.
    const bool holds_key = !contains(label, "PKCS7") && label != "CMS";
    if (foreign.empty() && (body.size() < shortest_damaged || !holds_key)) return found;
    Entry& entry = foreign.empty() ? found.add("PEM block", EntryKind::damaged, found.hint)
                                   : found.add("PEM block", EntryKind::unopened, foreign);
    entry.is_private = contains(label, "PRIVATE");
    entry.certificate = contains(label, "CERTIFICATE");
    return found;
}

}  // namespace rsakit::keys
