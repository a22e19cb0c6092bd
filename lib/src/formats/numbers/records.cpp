
#include "formats/numbers/numbers.hpp"
#include "formats/ssh/ssh.hpp"
#include "formats/text/base64.hpp"
#include "formats/text/big_endian.hpp"
#include "formats/text/text.hpp"

namespace rsakit::formats {
namespace {

/// Takes the next word off the text, if only `blanks` stand before it.
std::string_view take_word(std::string_view& text, const char* blanks = " \t") {
    text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
    const std::string_view word = text.substr(0, count_base64_digits(text));
    text.remove_prefix(word.size());
    return word;
}

bool is_one_of(std::string_view word, std::string_view words) {
    return word.size() < 32 && contains(words, " " + std::string(word) + " ");
}

}  // namespace

const char* read_dnskey(std::string_view text, Entries& entries) {
    constexpr std::size_t shortest_key = 40;
    // The flags of a zone's key, with or without those for an entry point and for revocation,
    // and those of a host's KEY record.
    if (!is_one_of(take_word(text), " 256 257 384 385 512 ") || take_word(text) != "3")
        return nullptr;
    const std::string_view algorithm = take_word(text);
    // Parentheses or quotes let the digits go on over lines, and so does a mail's wrapping.
    SecretBytes digits;
    for (std::string_view rest = text;; text = rest) {
        const std::string_view word = take_word(rest, " \t\r\n(\"");
        const bool same_line = first_line(span(text.data(), word.data())).size() ==
                               span(text.data(), word.data()).size();
        const std::size_t after = rest.find_first_not_of("= \t");
        const bool alone =
            after == std::string_view::npos || contains("\r\n)\";", rest.substr(after, 1));
        if (word.size() < (digits.empty() ? 16 : 1) ||
            (!same_line && !alone && word.size() < shortest_key))
            break;
        append(digits, word);
    }
    if (algorithm.empty() || digits.size() < shortest_key) return nullptr;
    entries.add("DNSKEY record", false, [&](Entry& found) {
        if (!is_one_of(algorithm, " 1 5 7 8 10 ") && !starts_with(algorithm, "RSA"))
            return found.set_algorithm("some other kind of");
        const SecretBytes data = *decode_base64(digits);
        WireReader fields(data);
        std::size_t size = fields.read_bytes(1)[0];
        if (size == 0) size = read_big_endian(fields.read_bytes(2));
        set_number(found.key.e, fields.read_bytes(size));
        set_number(found.key.n, fields.rest());
        found.audit_only = true;
        found.problem = "this is a DNSSEC key (DNSKEY), which only `rsakit check` reads";
    });
    return text.data();
}

const char* read_ssh1_key(std::string_view text, Entries& entries) {
    constexpr std::size_t shortest_modulus = 100, longest_modulus = max_modulus_bits / 3;
    const std::string_view bits = take_word(text), e = take_word(text), n = take_word(text);
    if (n.size() < shortest_modulus || n.size() > longest_modulus || e.size() > n.size())
        return nullptr;
    const auto exponent = decode_decimal(e), modulus = decode_decimal(n);
    if (!decode_decimal(bits) || !exponent || !modulus) return nullptr;
    entries.add("SSH-1 public key", false, [&](Entry& found) {
        set_number(found.key.e, *exponent);
        set_number(found.key.n, *modulus);
        found.name = trim(first_line(text.substr(0, longest_name))).text();
        found.audit_only = true;
        found.problem =
            "this is a public key of SSH version 1; to use it, write its last two numbers as the "
            "lines 'e = ...' and 'n = ...'";
    });
    return text.data();
}

}  // namespace rsakit::formats
