#include "formats/pem/pem.hpp"

#include <algorithm>

#include "formats/binary/binary.hpp"
#include "formats/der/asn1.hpp"
#include "formats/entry/unlocker.hpp"
#include "formats/openpgp/openpgp.hpp"
#include "formats/ssh/ssh_line.hpp"
#include "formats/text/base64.hpp"
#include "formats/text/pieces.hpp"
#include "formats/text/text.hpp"
#include "ossl/passphrase.hpp"

namespace rsakit::formats {
namespace {

/// `header` is what follows "DEK-Info:": a cipher's name, a comma, the IV in hex, and the body.
void read_encrypted_body(std::string_view header, Entries& entries) {
    entries.add("PKCS#1 PEM", true, [&](Entry& found) {
        const std::string_view name = first_base64_word(header).text();
        const std::string cipher(name.substr(0, 40));
        // The body follows the IV directly if the line ends were removed.
        const std::size_t block_size = starts_with(cipher, "DES") ? 8 : 16;
        const ByteView iv_digits =
            first_base64_word(span(end_of(name), end_of(header))).subview(0, 2 * block_size);
        if (iv_digits.empty()) refuse(key_is_cut_short);
        const auto iv = decode_hex(iv_digits);
        if (!iv || iv->empty()) refuse("the key's DEK-Info line is damaged");
        // Nothing in a ciphertext could tell two readings apart, but columns do not fit by chance.
        const std::string_view body = span(end_of(iv_digits.text()), end_of(header));
        const auto in_columns = decode_by_columns(body, 2);
        const SecretBytes data = in_columns ? *in_columns : decode_words(body);
        const bool chained = cipher.find("CBC") != none;
        if (data.empty() || (chained && data.size() % iv->size() != 0)) refuse(key_is_cut_short);
        found.unlock = [cipher, iv = *iv, data](Unlocker& unlocker, Entries& into) {
            unlock_asn1(unlocker, "PEM", into, [&](ByteView passphrase) {
                return ossl::decrypt_pem_body(cipher, iv, passphrase, data);
            });
        };
    });
}

}  // namespace

Marker next_marker(std::string_view text) {
    constexpr std::size_t longest_label = 64;
    const auto skip = [&](std::size_t at, const char* characters) {
        return std::min(text.find_first_not_of(characters, at), text.size());
    };
    for (std::size_t from = 0, start = 0; (start = text.find("--", from)) != none;) {
        from = skip(skip(start, "-"), " ");
        const bool begins = starts_with(text.substr(from), "BEGIN");
        if (!begins && !starts_with(text.substr(from), "END")) continue;
        const std::size_t label_start = from + (begins ? 5 : 3);
        const std::string_view line = text.substr(label_start, longest_label);
        const std::string_view label = line.substr(0, line.find("--"));
        if (label.size() == line.size() && end_of(line) != end_of(text)) continue;
        // In a one-line bundle, the dashes after END also lead the next BEGIN.
        std::size_t end = skip(label_start + label.size(), "-");
        if (starts_with(text.substr(skip(end, " ")), "BEGIN")) {
            if (begins) continue;
            end = label_start + label.size();
        }
        return {&text[start], text.data() + end, begins ? Marker::begins : Marker::ends,
                trim(label).text()};
    }
    return {end_of(text), end_of(text)};
}

void read_pem_block(std::string_view label, std::string_view body, Entries& entries) {
    // DH parameters look like a public key.
    if (contains(label, "PARAMETERS") || contains(label, "SSH2 ENCRYPTED")) return;
    if (contains(label, "PGP")) return read_armored_openpgp(body, entries);
    if (contains(label, "SSH2")) return read_rfc4716(body, entries);
    if (const std::size_t at = contains(body, ":") ? body.find("DEK-Info:") : none; at != none)
        return read_encrypted_body(body.substr(at + 9, longest_key_text), entries);
    if (const auto data = decode_base64(body)) read_binary(*data, "PEM", entries);
}

bool read_pem_file(std::string_view text, Entries& entries) {
    Entries all;
    LineCounter lines(text);
    for (text = trim(text).text(); !text.empty();) {
        if (!starts_with(text, "-----BEGIN ") && !starts_with(text, "---- BEGIN ")) return false;
        const Marker begin = next_marker(text);
        const Marker end = next_marker(span(begin.end, end_of(text)));
        const std::string_view body = span(begin.end, end.start);
        // An encrypted body cannot show that it has escapes in it.
        const bool plain = !contains(body, "\\") && !contains(body, "%") && !contains(body, "&") &&
                           !contains(body, "<") && !contains(body, "`");
        if (begin.start != text.data() || end.kind != Marker::ends || !plain) return false;
        Entries block;
        read_pem_block(begin.label, body, block);
        if (!block.all_sound()) return false;
        all.take_at(lines.line_of(begin.start), std::move(block));
        text = trim(span(end.end, end_of(text))).text();
    }
    entries.take(std::move(all));
    return true;
}

SecretBytes write_pem(const std::string& label, ByteView data, std::size_t columns) {
    SecretBytes text;
    append(text, "-----BEGIN " + label + "-----\n");
    append(text, encode_base64(data, Base64::padded, columns));
    append(text, "-----END " + label + "-----\n");
    return text;
}

}  // namespace rsakit::formats
