// RFC 5280 and RFC 2986. The signature is not checked. The names and extensions serve only to tell
// who issued whom, and the dates only to warn, so damage to them is no reason to refuse.
#include <algorithm>

#include "formats/der/asn1.hpp"
#include "formats/text/big_endian.hpp"
#include "formats/text/text.hpp"

namespace rsakit::formats {
namespace {

using der::Reader;

/// Calls `use` with the type and the value of each attribute of a name.
template <class Use>
void for_each_attribute(ByteView name, Use use) {
    for (Reader parts(name); !parts.at_end();) {
        for (Reader attributes(parts.next().contents); !attributes.at_end();) {
            Reader attribute(attributes.next().contents);
            const std::string_view type = attribute.next().contents.text();
            use(type, attribute.next());
        }
    }
}

std::string common_name(ByteView name) {
    std::string found;
    for_each_attribute(name, [&](std::string_view type, const der::Element& value) {
        if (type == oids::common_name && found.empty()) found = read_text(value);
    });
    return found;
}

/// Equal for names that match by section 7.1, whatever their string types, ASCII case and blanks.
/// It matches a few more, which errs on the side of trusting fewer keys.
std::string comparable(ByteView name) {
    std::vector<std::string> attributes;
    for_each_attribute(name, [&](std::string_view type, const der::Element& value) {
        std::string& text = attributes.emplace_back(type);
        for (const char c : read_text(value)) {
            if (!is_space(static_cast<std::uint8_t>(c))) text += ascii_lower(c);
        }
    });
    std::sort(attributes.begin(), attributes.end());
    std::string all = "name";
    for (const std::string& attribute : attributes) all += '\0' + attribute;
    return all;
}

void read_extensions(ByteView list, Lineage& lineage) {
    constexpr std::uint8_t key_identifier = 0x80;
    for (Reader extensions(der::first_element(list).contents); !extensions.at_end();) {
        Reader fields(extensions.next().contents);
        const std::string_view type = fields.next().contents.text();
        if (fields.next_is(der::boolean)) fields.next();
        const der::Element value = der::first_element(fields.next().contents);
        const der::Element first = der::first_element(value.contents);
        if (type == oids::subject_key_id)
            lineage.key_id = "id" + std::string(value.contents.text());
        if (type == oids::authority_key_id && first.tag == key_identifier)
            lineage.issuer_key_id = "id" + std::string(first.contents.text());
        if (type == oids::basic_constraints) {
            lineage.is_authority =
                first.tag == der::boolean && !without_leading_zeros(first.contents).empty();
        }
    }
}

/// A leaf may bear the name of its issuer. Its signature then does not fit its own key.
bool fits_own_key(Reader signature, const Entry& found) {
    const std::string_view algorithm =
        der::first_element(signature.next().contents).contents.text();
    if (found.kind != EntryKind::rsa) return !is_rsa_algorithm(algorithm);
    return is_rsa_algorithm(algorithm) &&
           signature.next().contents.size() == found.key.n.size() + 1;
}

/// Section 4.1.2.5. Not timegm(), which takes a lock that a child of fork() may inherit.
std::optional<std::int64_t> read_time(const der::Element& time) {
    std::string text(time.contents.subview(0, 14).text());
    if (time.tag == der::utc_time) text.insert(0, text < "5" ? "20" : "19");
    if (text.size() < 14 || text.find_first_not_of("0123456789") < 14) return std::nullopt;
    const auto pair = [&](std::size_t at) { return 10 * (text[at] - '0') + (text[at + 1] - '0'); };
    // Years start in March here, so that a leap day comes last.
    const std::int64_t year = 100 * pair(0) + pair(2) - (pair(4) <= 2 ? 1 : 0);
    const std::int64_t days = 365 * year + year / 4 - year / 100 + year / 400 +
                              (153 * ((pair(4) + 9) % 12) + 2) / 5 + pair(6) - 719'469;
    return ((days * 24 + pair(8)) * 60 + pair(10)) * 60 + pair(12);
}

void read_certificate(Reader outer, Entry& found) {
    const auto lineage = std::make_shared<Lineage>();
    found.lineage = lineage;
    Reader fields = outer.enter();
    const bool has_version = fields.next_is(der::field_0);
    if (has_version) fields.next();
    fields.read(der::integer);
    fields.read(der::sequence);
    lineage->issuer = comparable(fields.read(der::sequence).contents);
    Reader validity = fields.enter();
    found.not_before = read_time(validity.next());
    found.not_after = read_time(validity.next());
    const ByteView subject = fields.read(der::sequence).contents;
    lineage->subject = comparable(subject);
    found.name = common_name(subject);
    const ByteView key = fields.read(der::sequence).contents;
    lineage->key = key.text();
    while (!fields.at_end()) {
        if (const der::Element field = fields.next(); field.tag == der::field_3)
            read_extensions(field.contents, *lineage);
    }
    read_spki(Reader(key), found);
    lineage->self_signed = lineage->subject == lineage->issuer && fits_own_key(outer, found) &&
                           (lineage->key_id.empty() || lineage->issuer_key_id.empty() ||
                            lineage->key_id == lineage->issuer_key_id);
    // Version 1 has no extension to say so.
    if (!has_version) lineage->is_authority = lineage->self_signed;
}

}  // namespace

std::string read_text(const der::Element& string) {
    const Charset* charset = string.tag == der::bmp_string         ? &utf16be
                             : string.tag == der::universal_string ? &utf32be
                             : string.tag == der::teletex_string   ? &latin1
                                                                   : nullptr;
    if (charset == nullptr) return std::string(string.contents.text());
    return std::string(ByteView(transcode(string.contents, *charset)).text());
}

void add_certificate(const der::Element& outer, const std::string& form, Entries& entries) {
    entries.add(form, false, [&](Entry& found) {
        found.certificate = true;
        if (!outer.complete) refuse(key_is_cut_short);
        found.certificate_der.assign(outer.whole.begin(), outer.whole.end());
        read_certificate(Reader(outer.contents), found);
    });
}

void read_request(Reader outer, Entry& found) {
    Reader fields = outer.enter();
    fields.read(der::integer);
    found.name = common_name(fields.read(der::sequence).contents);
    read_spki(fields.enter(), found);
}

}  // namespace rsakit::formats
