// Nothing in a digest shows a wrong reading, which would be signed all the same. So text that can
// be read in two ways is refused.
#include "keys/digest.hpp"

#include <algorithm>
#include <cctype>
#include <vector>

#include <rsakit/error.hpp>
#include <rsakit/text.hpp>
#include <rsakit/wording.hpp>

#include "io/text.hpp"

namespace rsakit::app {
namespace {

constexpr auto none = std::string_view::npos;
constexpr std::string_view blanks = " \t\r\n";
/// certutil prints hex in groups of 2, and gpg in groups of 8.
constexpr std::size_t longest_group = 16;
constexpr const char* several = "has several lines or digests; it takes the digest of one file";

[[noreturn]] void refuse(const std::string& fault) {
    throw Error(ErrorCode::usage, "--digest " + fault);
}

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view around = " \t\r\n\"'\\";  // sha256sum marks an odd name with \.
    text.remove_prefix(std::min(text.find_first_not_of(around), text.size()));
    return text.substr(0, text.find_last_not_of(around) + 1);
}

std::vector<std::string_view> words_of(std::string_view text) {
    std::vector<std::string_view> words;
    for (std::size_t at = 0; (at = text.find_first_not_of(blanks, at)) != none;) {
        words.push_back(text.substr(at, text.find_first_of(blanks, at) - at));
        at += words.back().size();
    }
    return words;
}

std::string letters_and_digits(std::string_view text) {
    std::string kept;
    for (const char c : text) {
        const auto byte = static_cast<unsigned char>(c);
        if (std::isalnum(byte) != 0) kept += static_cast<char>(std::tolower(byte));
    }
    return kept;
}

std::optional<Hash> hash_called(std::string_view label) {
    const bool openssl_3 = label.substr(0, 5) == "SHA2-" || label.substr(0, 5) == "sha2-";
    const std::string name =
        openssl_3 ? "sha" + letters_and_digits(label.substr(5)) : letters_and_digits(label);
    for (const std::string& known : hash_names()) {
        if (letters_and_digits(known) == name) return parse_hash(known);
    }
    return std::nullopt;
}

/// Takes off "SHA256 (file) = ", "sha256:" or "sha256-", and returns the hash that it names.
std::optional<Hash> take_label(std::string_view& text) {
    const std::size_t open = text.find('(');
    const std::size_t close = std::min(text.find(")=", open), text.find(") =", open));
    const std::string_view before = trimmed(text.substr(0, open));
    if (close != none && before.find_first_of(blanks) == none && before.size() < 16) {
        const std::optional<Hash> hash = hash_called(before);
        // OpenSSL 1 prints "(stdin)= ", with no name.
        if (!hash && !before.empty())
            refuse("is from " + quote(before) + ", which rsakit does not sign with");
        text = trimmed(text.substr(text.find('=', close) + 1));
        if (text.find(')') != none) refuse(several);
        return hash;
    }
    for (const char separator : {':', '-'}) {
        const std::size_t end = text.find(separator);
        const std::optional<Hash> hash =
            end == none ? std::nullopt : hash_called(text.substr(0, end));
        if (!hash) continue;
        text = trimmed(text.substr(end + 1));
        return hash;
    }
    return std::nullopt;
}

bool is_hex_digit(char c) noexcept {
    return std::isxdigit(static_cast<unsigned char>(c)) != 0;
}

/// Mistyped hex is often good base64, of another length. Real base64 is never nearly all hex, and
/// starts with 32 hex digits once in 2^49.
bool is_meant_as_hex(std::string_view digits) {
    const auto others = std::count_if(digits.begin(), digits.end(),
                                      [](char c) { return c != ':' && !is_hex_digit(c); });
    const auto run = std::find_if_not(digits.begin(), digits.end(), is_hex_digit) - digits.begin();
    return digits.back() != '=' &&
           (run >= 32 || 8 * static_cast<std::size_t>(others) <= digits.size());
}

/// Empty unless every digit is used, as an encoder would have written it.
Bytes decode_whole(std::string digits, bool hex) {
    const std::optional<SecretBytes> value = decode(digits, hex ? TextCode::hex : TextCode::base64);
    if (!value) return {};
    digits.erase(digits.find_last_not_of('=') + 1);
    std::replace(digits.begin(), digits.end(), '+', '-');
    std::replace(digits.begin(), digits.end(), '/', '_');
    if (!hex && encode(*value, TextCode::base64url) != digits) return {};
    return {value->begin(), value->end()};
}

Bytes decoded(const std::string& digits) {
    const bool hex = is_meant_as_hex(digits);
    Bytes value = decode_whole(digits, hex);
    if (value.empty())
        refuse(hex ? "is not whole pairs of hex digits"
                   : "takes hex or base64, not " + quote(digits));
    const std::string_view bytes = ByteView(value).text();
    if (!hex && bytes.size() >= 32 && std::all_of(bytes.begin(), bytes.end(), is_hex_digit))
        refuse("is the base64 of a digest's hex digits; give the hex itself");
    return value;
}

/// That of MD5, SHA-1 or SHA-2.
bool has_digest_size(const Bytes& value) noexcept {
    const std::size_t size = value.size();
    return size == 16 || size == 20 || size == 28 || size == 32 || size == 48 || size == 64;
}

bool is_digest(std::string_view digits, bool hex) {
    return has_digest_size(decode_whole(std::string(digits), hex));
}

std::string joined(const std::vector<std::string_view>& words) {
    std::string digits;
    for (const std::string_view word : words) digits += word;
    return digits;
}

/// A digest in groups of equal length, or over several lines. Every word is a part of it.
std::string digits_in_parts(std::string_view text, bool hash_is_named) {
    const std::vector<std::string_view> words = words_of(text);
    const std::string_view first = words.front();
    std::string digits = joined(words);
    if (first.size() <= longest_group) {
        const auto as_long = [&](std::string_view word) { return word.size() == first.size(); };
        if (std::all_of(words.begin(), words.end(), as_long)) return digits;
        refuse("takes hex or base64, not " + quote(text));
    }
    // Wrapped at 64 columns, SHA-512's base64 starts as SHA-384's would; its padding tells.
    const bool hex = is_meant_as_hex(first);
    const bool unsure = is_digest(first, hex) && !hash_is_named && digits.back() != '=';
    const std::string_view line = trimmed(text.substr(0, text.find_first_of("\r\n")));
    if (unsure || line != first || !is_digest(digits, hex)) refuse(several);
    return digits;
}

/// A digest and then a file's name, on one line.
std::string digits_before_name(std::string_view text, bool hash_is_named) {
    const std::vector<std::string_view> words = words_of(text);
    const std::string_view first = words.front();
    const bool hex = is_meant_as_hex(first);
    // After sha256sum's own two marks comes a name, even one that is a digest.
    const std::string_view gap = text.substr(first.size(), 2);
    const bool marked = gap == "  " || gap == " *";
    const auto is_another = [&](std::string_view word) {
        return word.size() == first.size() ? is_digest(word, hex) : !hex && is_digest(word, true);
    };
    if (std::any_of(words.begin() + (marked ? 2 : 1), words.end(), is_another)) refuse(several);
    if (marked || hash_is_named) return std::string(first);

    // Hex may go on after a blank. Base64 ends only with its padding: a URL makes a blank of "+".
    const bool may_go_on = hex ? std::all_of(words[1].begin(), words[1].end(), is_hex_digit) &&
                                     (words[1].size() >= 8 || words.size() > 2)
                               : first.back() != '=';
    if (may_go_on)
        refuse(
            "may be one digest with a blank in it, or a shorter one and a file's name; give the "
            "digest alone");
    return std::string(first);
}

std::string digits_in(std::string_view text, bool hash_is_named) {
    const std::size_t first_blank = text.find_first_of(blanks);
    if (text.empty()) refuse("is empty");
    if (first_blank == none) return std::string(text);
    const bool in_parts = first_blank <= longest_group || text.find_first_of("\r\n") != none;
    return (in_parts ? digits_in_parts : digits_before_name)(text, hash_is_named);
}

}  // namespace

GivenDigest parse_digest(std::string_view text, std::optional<Hash> hash) {
    const SecretBytes without_mark = to_utf8(text);
    text = trimmed(ByteView(without_mark).text());
    if (const std::optional<Hash> label = take_label(text)) {
        if (hash && hash != label)
            refuse("is labelled " + hash_name(*label) + ", but the hash is " + hash_name(*hash));
        hash = label;
    }

    Bytes value = decoded(digits_in(text, hash.has_value()));
    const std::string size = "has " + io::count_of(value.size(), "byte");
    for (const Hash usual : {Hash::sha256, Hash::sha384, Hash::sha512}) {
        if (!hash && digest_size(usual) == value.size()) hash = usual;
    }
    if (!hash)
        refuse(size +
               ", not the 32, 48 or 64 of SHA-256, SHA-384 or SHA-512; name any other hash with "
               "--hash");
    if (digest_size(*hash) != value.size())
        refuse(size + ", but a " + hash_name(*hash) + " digest has " +
               std::to_string(digest_size(*hash)));
    return {*hash, std::move(value)};
}

GivenDigest given_digest(const Arguments& arguments) {
    if (!arguments.positionals.empty()) refuse("stands for the file, so it takes no FILE");
    arguments.refuse({"files-from", "null", "jobs"}, "does not apply with --digest");
    return parse_digest(
        arguments.text("digest"),
        arguments.has("hash") ? std::optional(parse_hash(arguments.text("hash"))) : std::nullopt);
}

}  // namespace rsakit::app
