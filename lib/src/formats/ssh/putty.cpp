#include "formats/ssh/putty.hpp"

#include <algorithm>

#include "formats/ssh/ssh.hpp"
#include "formats/text/base64.hpp"
#include "formats/text/big_endian.hpp"
#include "formats/text/text.hpp"

namespace rsakit::formats {
namespace {

constexpr std::string_view last_header = "Private-MAC:";

/// The value of a header, with the lines that follow it.
std::string_view between(std::string_view text, std::string_view header, std::string_view next) {
    const std::size_t start = text.find(header);
    const std::size_t end = text.find(next, start);
    if (end == none) refuse(key_is_cut_short);
    return text.substr(0, end).substr(start + header.size());
}

SecretBytes read_blob(std::string_view text, std::string_view header, std::string_view next) {
    std::string_view lines = trim(between(text, header, next)).text();
    // The count of lines may have no line end after it, but a blob starts with "AAAA".
    lines.remove_prefix(std::min(lines.find_first_not_of("0123456789"), lines.size()));
    auto blob = decode_whole_base64(lines);
    if (!blob) refuse(key_is_damaged);
    return std::move(*blob);
}

// The file's MAC is not checked: it has no secret key unless the file is encrypted, and every
// number is validated anyway.
void read_key(std::string_view text, Entry& found) {
    KeyMaterial& key = found.key;
    found.encrypted = trim(between(text, "Encryption:", "Comment:")).text() != "none";
    found.name = trim(between(text, "Comment:", "Public-Lines:")).text();
    const char* after_public =
        contains(text, "Key-Derivation:") ? "Key-Derivation:" : "Private-Lines:";
    read_ssh_public(read_blob(text, "Public-Lines:", after_public), found);
    if (found.kind != EntryKind::rsa) return;
    if (found.encrypted) {
        found.problem =
            "this is an encrypted PuTTY key; convert it with `puttygen FILE -O private-openssh-new "
            "-o NEW`";
        return;
    }
    const SecretBytes private_blob = read_blob(text, "Private-Lines:", last_header);
    WireReader fields(private_blob);
    for (SecretBytes* number : {&key.d, &key.p, &key.q, &key.qinv})
        set_number(*number, fields.read_string());
}

}  // namespace

const char* read_putty_key(std::string_view text, Entries& entries) {
    text = text.substr(0, text.find(putty_opening, 1));
    entries.add("PuTTY key", true, [&](Entry& found) { read_key(text, found); });
    // A key that is cut short keeps its public half to itself, but not the text after it.
    std::size_t end = text.find(last_header);
    if (end == none) end = text.find("Private-Lines:");
    return text.data() + (end == none ? putty_opening.size() : end);
}

}  // namespace rsakit::formats
