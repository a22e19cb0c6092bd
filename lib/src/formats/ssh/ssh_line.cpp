#include "formats/ssh/ssh_line.hpp"

#include <algorithm>

#include "base/limb.hpp"
#include "formats/ssh/ssh.hpp"
#include "formats/text/base64.hpp"
#include "formats/text/pieces.hpp"
#include "formats/text/text.hpp"

namespace rsakit::formats {
namespace {

/// Takes the next field off a line. Blanks inside quotes do not end it, and \" is no quote.
std::string_view take_field(std::string_view& line) {
    line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
    std::size_t size = 0;
    for (bool quoted = false; size < line.size(); ++size) {
        if (!quoted && (line[size] == ' ' || line[size] == '\t')) break;
        if (line[size] == '"' && (size == 0 || line[size - 1] != '\\')) quoted = !quoted;
    }
    const std::string_view field = line.substr(0, size);
    line.remove_prefix(size);
    return field;
}

/// [marker] [hosts or principals] [options] type digits [comment]
struct Fields {
    std::string_view lead, type, digits, comment;
};

/// The dash is sought first, so that no line of a private key is compared with a name.
bool names_type(std::string_view field) {
    return contains(field, "-") &&
           (starts_like_ssh_type(field) || starts_with(field, "ssh-") ||
            starts_with(field, "rsa-sha2-") || contains(field, "@openssh.com"));
}

std::optional<Fields> split(std::string_view line) {
    const char* start = line.data();
    std::string_view type = take_field(line);
    for (int room = starts_with(type, "@") ? 3 : 2; room >= 0 && !line.empty(); --room) {
        const std::string_view next = take_field(line);
        if (names_type(type) && starts_with(next, "AAAA"))
            return Fields{span(start, type.data()), type, next, trim(line).text()};
        type = next;
    }
    return std::nullopt;
}

/// What an option has in quotes is a command or a pattern, and says nothing of the key.
void blank_quoted(std::uint8_t* text, std::size_t size) noexcept {
    bool quoted = false;
    for (std::uint8_t last = 0; size > 0; ++text, --size) {
        if (*text == '"' && last != '\\') quoted = !quoted;
        last = *text;
        if (quoted || last == '"') *text = '=';
    }
}

/// OpenSSH knows only "#", but no host or option starts as the other comments do.
bool opens_comment(std::string_view lead) {
    if (contains(lead, "<!--")) return true;
    for (std::string_view field; !(field = take_field(lead)).empty();) {
        if (field[0] == '#' || field[0] == ';' || starts_with(field, "//") ||
            starts_with(field, "/*"))
            return true;
    }
    return false;
}

/// Empty for options, and for the "-" or "key:" of YAML.
std::string_view hosts_in(std::string_view lead) {
    std::string_view field = take_field(lead);
    if (starts_with(field, "@")) field = take_field(lead);
    if (field.empty() || field[0] == '|') return field;
    const std::string first = lower_case(field.substr(0, field.find(',')));
    const bool is_option = contains(field, "=") || starts_with(first, "no-") ||
                           first == "restrict" || first == "cert-authority";
    return is_option || field == "-" || field == ">" || field.back() == ':' ? "" : field;
}

/// Empty if the digits are not one whole key of that type, as when the line was wrapped.
Entries read_fields(const Fields& fields) {
    Entries found;
    const auto blob = decode_base64(fields.digits);
    if (!blob) return {};
    const Entry& key = found.add(ssh_public_form, false, [&](Entry& entry) {
        const std::string_view type =
            starts_with(fields.type, "rsa-sha2-") ? "ssh-rsa" : fields.type;
        const std::size_t size = read_ssh_public(*blob, entry);
        if (!starts_with(blob->size() > 4 ? ByteView(*blob).subview(4) : ByteView(), type) ||
            (size != 0 && divide_up(8 * size, 6) != fields.digits.find_last_not_of('=') + 1))
            refuse(key_is_damaged);
        entry.standing = ssh_standing(fields.lead);
        entry.hosts = hosts_in(fields.lead);
        // A private key that lost the line end before it must not become a name.
        entry.name =
            fields.comment.substr(0, std::min(longest_name, fields.comment.find("-----BEGIN")));
        if (entry.name.empty()) entry.name = entry.hosts;
    });
    return key.is_sound() ? std::move(found) : Entries();
}

/// A backslash continues a header on the next line. Inside quotes, PuTTY also escapes with it.
std::string header_value(std::string_view text) {
    std::string joined;
    for (std::string_view line = first_line(text);; line = first_line(text)) {
        joined += line;
        if (line.empty() || line.back() != '\\' || line.size() == text.size()) break;
        joined.pop_back();
        text.remove_prefix(line.size());
        text.remove_prefix(starts_with(text, "\r\n") ? 2 : 1);
    }
    const std::string_view value = trim(joined).text();
    const std::string_view inner = without_quotes(value);
    if (inner.size() == value.size()) return std::string(value);
    std::string comment;
    for (std::size_t i = 0; i < inner.size(); ++i) {
        if (starts_with(inner.substr(i), R"(\\)") || starts_with(inner.substr(i), R"(\")")) ++i;
        comment += inner[i];
    }
    return comment;
}

}  // namespace

SecretBytes take_ssh_lines(std::string_view text, Entries& entries) {
    SecretBytes rest;
    for (std::size_t number = 1; !text.empty(); ++number) {
        const std::size_t start = rest.size();
        append(rest, text.substr(0, std::min(text.find('\n'), text.size()) + 1));
        text.remove_prefix(rest.size() - start);
        ByteView line = trim(ByteView(rest).subview(start));
        // A byte-order mark where files were joined, or a no-break space.
        while (!line.empty() && line[0] >= 0x80) line = trim(line.subview(1));
        const auto fields = line.empty() || line[0] == '#' ? std::nullopt : split(line.text());
        if (!fields) continue;
        const auto place = [&](const char* at) {
            return rest.begin() + (at - ByteView(rest).text().data());
        };
        blank_quoted(&*place(fields->lead.data()), fields->lead.size());
        Entries found = opens_comment(fields->lead) ? Entries() : read_fields(*fields);
        if (found.all.empty()) continue;
        entries.take_at(number, std::move(found));
        rest.erase(rest.begin() + static_cast<std::ptrdiff_t>(start) + 2,
                   place(end_of(fields->digits)));
        rest[start] = '#';
        rest[start + 1] = ':';
    }
    return rest;
}

Standing ssh_standing(std::string_view lead) {
    const std::string words = " " + lower_case(lead) + " ";
    const auto has = [&](std::string_view word) {
        for (std::size_t at = 0; (at = words.find(word, at + 1)) != none;) {
            const char before = words[at - 1];
            const std::uint8_t after = ByteView(words)[at + word.size()];
            if (contains(" \t,=\"'>", {&before, 1}) &&
                (is_space(after) || after == ',' || after >= 0x80))
                return true;
        }
        return false;
    };
    if (has("@revoked")) return Standing::revoked;
    return has("@cert-authority") || has("cert-authority") ? Standing::authority : Standing::live;
}

bool starts_ssh_blob(std::string_view text) {
    return starts_with(text, "AAAA") && starts_like_ssh_public(decode_words(text.substr(0, 48)));
}

// Only the place where the digits end can show that some were added to the modulus, or that the
// text after a cut key has completed it.
const char* read_ssh_words(std::string_view text, Entry& found) {
    text = text.substr(0, longest_key_text);
    std::size_t digits = divide_up(8 * read_ssh_public(decode_words(text), found), 6);
    if (digits == 0) return end_of(first_base64_word(text).text());
    for (const ByteView word : base64_words(text)) {
        if (digits == word.size()) return end_of(word.text());
        if (digits < word.size()) break;
        digits -= word.size();
    }
    refuse(key_is_damaged);
}

// Headers may run over several lines, so the key is found by how it starts.
void read_rfc4716(std::string_view body, Entries& entries) {
    std::size_t start = body.find("AAAA");
    while (start != none && !starts_ssh_blob(body.substr(start)))
        start = body.find("AAAA", start + 1);
    entries.add("RFC 4716 public key", false, [&](Entry& found) {
        if (start == none) refuse(key_is_cut_short);
        constexpr std::string_view name = "Comment:";
        if (const std::size_t at = body.substr(0, start).find(name); at != none)
            found.name = header_value(body.substr(0, start).substr(at + name.size()));
        read_ssh_words(body.substr(start), found);
    });
}

}  // namespace rsakit::formats
