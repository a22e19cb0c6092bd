#include <deque>
#include <utility>

#include "formats/jwk/jwk.hpp"
#include "formats/numbers/numbers.hpp"
#include "formats/text/pieces.hpp"
#include "keys/reading/detect.hpp"

namespace rsakit::keys {
namespace {

using formats::json::Items;
using formats::json::Value;

/// "private_key" and "tls.crt" say what their value is, and "key-2" says which.
bool names_a_key(const std::string& name) {
    std::string rest = formats::lower_case(name);
    for (const std::string_view word :
         {"private", "public", "certificate", "signing", "cert", "chain", "key", "pem", "rsa",
          "tls", "crt", "pub", "data", "value", "ca"}) {
        if (const std::size_t at = rest.find(word); at != std::string::npos)
            rest.erase(at, word.size());
    }
    return rest.find_first_not_of("_-. ") != std::string::npos;
}

/// As Google and Firebase publish their certificates.
bool is_map_of_keys(Value value) {
    if (!value.is_object()) return false;
    for (Items items(value); items.next();) {
        if (!items.value.is_string() || !formats::contains(items.value.source, "-----BEGIN ") ||
            !names_a_key(items.name.text()))
            return false;
    }
    return true;
}

struct Document {
    formats::LineCounter& lines;
    Depth depth;
    Entries& entries;

    void read_text(ByteView text, const char* at, bool commented = false) {
        entries.take_at(lines.line_of(at), read_any(text, "DER", {depth.layers, depth.strings + 1}),
                        commented);
    }

    void read(Value value) {
        if (value.is_object()) read_object(value);
        if (value.is_array()) read_array(value);
        if (value.is_string() && value.source.size() >= shortest_key_text)
            read_text(value.contents(), value.source.data());
    }

    /// An array may be the lines of a PEM file.
    void read_array(Value array) {
        constexpr std::size_t longest_line = 80;
        SecretBytes pem;
        for (Items items(array); items.next();) {
            const Value item = items.value;
            const bool opens = item.source.size() <= longest_line &&
                               (formats::contains(item.source, "--BEGIN") ||
                                formats::starts_long_sequence(item.source.substr(1)));
            if (!item.is_string() || (pem.empty() && !opens)) {
                read(item);
                continue;
            }
            formats::append(pem, item.contents());
            pem.push_back('\n');
        }
        if (!pem.empty()) read_text(pem, array.source.data());
    }

    void read_object(Value object) {
        const std::size_t line = lines.line_of(object.source.data());
        if (Entries jwk; formats::read_jwk(object, jwk))
            return entries.take_at(line, std::move(jwk));
        formats::NumberList numbers;
        constexpr std::size_t most_numbers = 16;
        std::deque<SecretBytes> digits;
        bool has_keys = false;
        for (Items items(object); items.next();) {
            const std::string name = items.name.text();
            // Programs disagree on which of the two counts.
            if (name == "keys" && std::exchange(has_keys, true))
                formats::refuse("the JWK set has two 'keys' members");
            read(items.value);
            if (items.value.is_null() || digits.size() > most_numbers) continue;
            const bool is_number = !formats::number_named(name).empty() && !items.value.is_object();
            numbers.note(name, is_number
                                   ? ByteView(digits.emplace_back(items.value.contents())).text()
                                   : items.value.source);
        }
        // A short "n" is a count.
        if (numbers.values["n"].size() >= shortest_key_text && numbers.read(entries))
            entries.all.back().line = line;
    }

    void read_map(Value map) {
        for (Items items(map); items.next();) {
            const std::size_t first = entries.all.size();
            read(items.value);
            for (std::size_t i = first; i < entries.all.size(); ++i) {
                entries.all[i].name = items.name.text();
                entries.all[i].name_is_kid = true;
            }
        }
    }
};

}  // namespace

void read_json(const formats::json::Extent& extent, formats::LineCounter& lines, Depth depth,
               Entries& entries) {
    const Value value = {formats::span(extent.start, extent.end)};
    Document document{lines, depth, entries};
    is_map_of_keys(value) ? document.read_map(value) : document.read(value);
    for (const std::string_view comment : extent.comments)
        document.read_text(comment, comment.data(), true);
}

}  // namespace rsakit::keys
