
#include <algorithm>
#include <map>

#include <rsakit/wording.hpp>

#include "formats/numbers/numbers.hpp"
#include "formats/text/base64.hpp"
#include "formats/text/big_endian.hpp"
#include "formats/text/text.hpp"

namespace rsakit::formats {
namespace {

/// Room for the longest modulus in hex with colons, in indented lines.
constexpr std::size_t longest_value = max_modulus_bits / 2;
/// The fewest characters of a modulus, or of a line that a longer number goes on after.
constexpr std::size_t shortest_modulus = 32;

/// Java and JSON put a brace before the first label, and some programs a size after it.
std::string_view bare_label(std::string_view label) {
    label.remove_prefix(label.rfind('{') + 1);
    return label.substr(0, label.find('('));
}

/// A JWK's restriction, in any case and with any punctuation around it.
bool restricts(std::string_view label) {
    label.remove_prefix(std::min(label.find_first_not_of(" \t->\"'"), label.size()));
    const std::string name = lower_case(first_base64_word(label.substr(0, 48)).text());
    return name == "use" || name == "alg" || name == "key_ops" || name == "keyops";
}

/// Without the punctuation of source code or JSON.
std::string_view bare(std::string_view value) {
    value = value.substr(0, value.find_last_not_of(" \t;}\"'") + 1);
    value.remove_prefix(std::min(value.find_first_not_of("\"'"), value.size()));
    return value == "null" ? value.substr(0, 0) : value;
}

/// Where the label of a line ends, if it has one. The colons of hex and base64's padding are none.
std::size_t label_size(std::string_view line) {
    constexpr std::size_t longest_label = 48;
    line = line.substr(0, longest_label);
    const std::size_t size = line.find_first_of(":=");
    if (size == none) return none;
    const std::string_view label = bare_label(line.substr(0, size));
    return !number_named(label).empty() || restricts(label) ? size : none;
}

/// A value goes on in the next line if this one is empty or full, and that is one word of digits.
std::string_view value_at(std::string_view text) {
    std::string_view line = first_line(text);
    for (;;) {
        const std::size_t size = trim(line).size();
        const std::string_view rest = span(end_of(line), end_of(text));
        const std::size_t blanks = std::min(rest.find_first_not_of(" \t\r\n"), rest.size());
        const std::string_view next = trim(first_line(rest.substr(blanks))).text();
        const std::string_view padding = next.substr(count_base64_digits(next));
        const bool digits =
            label_size(next) == none && (decode_hex(next) || starts_with("==", padding));
        if ((size != 0 && size < shortest_modulus) || next.empty() || !digits) break;
        line = next;
    }
    return trim(span(text.data(), end_of(line))).text();
}

enum class Radix { decimal, hex, base64 };

SecretBytes without_separators(std::string_view value) {
    SecretBytes digits = only_digits(value.substr(0, value.find('(')));
    if (starts_with(digits, "0x") || starts_with(digits, "0X"))
        digits.erase(digits.begin(), digits.begin() + 2);
    return digits;
}

std::optional<SecretBytes> decode(SecretBytes digits, Radix radix) {
    if (radix == Radix::decimal) return decode_decimal(digits);
    if (radix == Radix::base64) return decode_whole_base64(digits);
    if (digits.size() % 2 != 0) digits.insert(digits.begin(), '0');
    return decode_hex(digits);
}

/// The modulus is public, and too long to be mistaken, so it tells how the rest are written.
Radix radix_of_list(std::string_view modulus) {
    const SecretBytes digits = without_separators(modulus);
    // One that says "0x" leaves the others free not to.
    if (starts_with(modulus, "0x") || starts_with(modulus, "0X") || decode_decimal(digits))
        return Radix::decimal;
    return decode(digits, Radix::hex) ? Radix::hex : Radix::base64;
}

/// Programs print e in decimal beside a modulus in hex, and in hex too. A wrong guess would give
/// another key, so only the spellings that leave no doubt are taken.
Radix radix_of_exponent(std::string_view value, Radix list) {
    if (value == "AQAB") return Radix::base64;
    if (value == "010001" || contains(value, ":")) return Radix::hex;
    if (value == "65537" || value.size() == 1 || contains(value, "(0x")) return Radix::decimal;
    if (list == Radix::hex && value != "10001" && value[0] != '0' && decode_decimal(value))
        refuse("the exponent may be decimal or hex; write it in hex, after 0x");
    return list;
}

void read_list(const std::map<std::string, std::string_view>& values, Entry& found) {
    for (const auto& [name, value] : values) {
        if (value.size() > longest_value) refuse("the number " + quote(name) + " is too long");
    }
    const Radix list = radix_of_list(values.at("n"));
    const auto number = [&](const std::string& name) {
        const auto entry = values.find(name);
        if (entry == values.end() || entry->second.empty()) return SecretBytes();
        const std::string_view value = entry->second;
        const Radix radix = starts_with(value, "0x") || starts_with(value, "0X") ? Radix::hex
                            : name == "e" ? radix_of_exponent(value, list)
                                          : list;
        const auto decoded = decode(without_separators(value), radix);
        if (!decoded) refuse("the number " + quote(name) + " is neither decimal nor 0x and hex");
        SecretBytes result;
        set_number(result, *decoded);
        return result;
    };
    KeyMaterial& key = found.key;
    set_number(key.n, number("n"));
    set_number(key.e, number("e"));
    if (key.e.empty()) refuse("this modulus has no exponent; most often the line is 'e = 65537'");
    key.d = number("d");
    key.p = number("p");
    key.q = number("q");
    for (std::size_t i = 3; values.count("r" + std::to_string(i)) != 0; ++i)
        key.other_primes.push_back({number("r" + std::to_string(i))});
    found.is_private = !key.d.empty() || !key.p.empty() || !key.q.empty();
}

}  // namespace

void NumberList::note(std::string_view label, std::string_view value) {
    value = bare(value);
    if (restricts(label) && !value.empty())
        problem = "the numbers have a JWK's restrictions beside them; give the JWK, as JSON";
    const std::string name = number_named(label);
    if (!name.empty() && !values.emplace(name, value).second)
        problem = "the text gives the number " + quote(name) + " twice; keep one key in it";
}

bool NumberList::read(Entries& entries) const {
    const auto n = values.find("n");
    if (n == values.end() || n->second.empty()) return false;
    if (n->second.size() < shortest_modulus && !decode_decimal(n->second)) return false;
    entries.add("numbers", values.count("d") != 0, [&](Entry& found) {
        found.origin = Origin::numbers;
        if (!problem.empty()) refuse(problem);
        read_list(values, found);
    });
    return true;
}

NumberList find_numbers(std::string_view text,
                        const std::function<bool(const char*)>& is_commented) {
    NumberList list;
    if (contains(text, "PSS parameter restrictions"))
        list.problem = "this describes an RSA-PSS key; give the key itself, with its restrictions";
    while (!text.empty()) {
        // A comma also ends a value: "n = 3233, e = 17".
        const std::string_view item = text.substr(0, text.find_first_of("\r\n,"));
        const std::size_t size = label_size(item);
        if (size == none) {
            text.remove_prefix(std::min(item.size() + 1, text.size()));
            continue;
        }
        const bool ends_line = item.size() == text.size() || text[item.size()] != ',';
        const std::string_view value = value_at((ends_line ? text : item).substr(size + 1));
        if (!is_commented(&item[size])) list.note(bare_label(item.substr(0, size)), value);
        text = span(end_of(value), end_of(text));
    }
    return list;
}

std::vector<std::string_view> own_number_lists(std::string_view text) {
    std::vector<std::string_view> lists;
    for (std::size_t at = 0;
         (at = text.find(" = ", at + 1)) != none && lists.size() <= max_keys_in_file;) {
        const bool starts_line = at == 1 || text[at - 2] == '\n' || text[at - 2] == '\r';
        const std::string_view digits = text.substr(at + 3, shortest_modulus);
        if (text[at - 1] != 'n' || !starts_line || digits.size() < shortest_modulus ||
            !decode_hex(digits))
            continue;
        if (!lists.empty()) lists.back() = span(lists.back().data(), &text[at - 1]);
        lists.push_back(lists.empty() ? text : text.substr(at - 1));
    }
    return lists;
}

SecretBytes write_number_text(const KeyMaterial& key, bool with_private) {
    SecretBytes text;
    const auto add = [&](const std::string& name, ByteView number) {
        append(text, name + " = ");
        append(text, encode_decimal(number));
        text.push_back('\n');
    };
    add("n", key.n);
    add("e", key.e);
    if (!with_private) return text;
    add("d", key.d);
    add("p", key.p);
    add("q", key.q);
    for (std::size_t i = 0; i < key.other_primes.size(); ++i)
        add("r" + std::to_string(i + 3), key.other_primes[i].prime);
    return text;
}

}  // namespace rsakit::formats
