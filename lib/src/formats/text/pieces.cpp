#include "formats/text/pieces.hpp"

#include <algorithm>

#include "base/limb.hpp"
#include "formats/text/base64.hpp"
#include "formats/text/big_endian.hpp"
#include "formats/text/text.hpp"

namespace rsakit::formats {
namespace {

std::optional<SecretBytes> decode_lines(std::string_view body, std::size_t width,
                                        std::string_view line_end) {
    if (body.size() <= width + line_end.size()) return std::nullopt;
    SecretBytes digits;
    while (body.size() > line_end.size()) {
        const std::size_t size = std::min(width, body.size() - line_end.size());
        if (body.substr(size, line_end.size()) != line_end) return std::nullopt;
        append(digits, body.substr(0, size));
        body.remove_prefix(size + line_end.size());
    }
    return decode_base64(spaces_as_plus(digits));
}

}  // namespace

SecretBytes join_strings(ByteView contents) {
    SecretBytes joined;
    std::string_view text = contents.text();
    for (std::size_t quote = 0; (quote = text.find_first_of("\"'")) != none;) {
        const std::size_t next = text.find_first_not_of(" \t\r\n+.&_\\", quote + 1);
        const bool is_joint = next != none && text[next] == text[quote];
        append(joined, text.substr(0, is_joint ? quote : quote + 1));
        text.remove_prefix((is_joint ? next : quote) + 1);
    }
    append(joined, text);
    return joined;
}

std::optional<SecretBytes> decode_byte_list(std::string_view text) {
    text.remove_prefix(text.find('{') + 1);
    text = text.substr(0, text.find('}'));
    SecretBytes digits;
    for (const char c : text) {
        if (c == 'x' && !digits.empty())
            digits.pop_back();
        else if (c != ',' && c != '-')
            digits.push_back(static_cast<std::uint8_t>(c));
    }
    return decode_hex(digits);
}

SecretBytes without_margins(ByteView body, std::size_t shortest_last) {
    const std::vector<ByteView> words = base64_words(body);
    std::size_t width = 0;
    for (const ByteView word : words) width = std::max(width, word.size());
    SecretBytes lines;
    std::size_t last = 0;
    std::size_t step = 1;
    for (std::size_t i = 0; i < words.size(); ++i) {
        if (words[i].size() != width) continue;
        if (!lines.empty()) step = i - last;
        last = i;
        append(lines, words[i]);
    }
    if (last + step < words.size() && words[last + step].size() >= shortest_last)
        append(lines, words[last + step]);
    return lines;
}

std::optional<SecretBytes> decode_by_columns(std::string_view body, std::size_t leading) {
    constexpr std::size_t longest_line_end = 4;
    for (std::size_t size = 1; size <= longest_line_end && leading * size < body.size(); ++size) {
        // The widths of PEM, OpenSSH and MIME.
        for (const std::size_t width : {64U, 70U, 76U}) {
            if (auto data = decode_lines(body.substr(leading * size), width, body.substr(0, size)))
                return data;
        }
    }
    return std::nullopt;
}

bool starts_long_sequence(std::string_view text) noexcept {
    return starts_with(text, "MII") || starts_with(text, "MIG") || starts_with(text, "MIH");
}

std::optional<Rejoined> rejoin(std::string_view text, bool spaces_were_plus) {
    std::string_view word = first_base64_word(text).text();
    if (word.size() < 8) return std::nullopt;
    const SecretBytes header = *decode_base64(word.substr(0, 8));
    const std::size_t length_size = header[1] & 3U;
    const std::size_t size =
        2 + length_size + read_big_endian(ByteView(header).subview(2, length_size));
    const std::size_t wanted = divide_up(8 * size, 6);

    SecretBytes digits(word.begin(), word.end());
    while (digits.size() < wanted) {
        const std::string_view next = first_base64_word(span(end_of(word), end_of(text))).text();
        const std::string_view gap = span(end_of(word), next.data());
        // Stopping at the next sequence also keeps the search of a whole file linear.
        if (next.empty() || gap.find_first_not_of(" \t\r\n\"'`(),.&") != none ||
            starts_long_sequence(next)) {
            return std::nullopt;
        }
        word = next;
        if (spaces_were_plus && gap.find_first_not_of(' ') == none)
            digits.insert(digits.end(), gap.size(), '+');
        const bool joins_strings =
            word.size() == 1 && gap.find_first_of("\"'") != none && (word == "+" || word == "_");
        if (!joins_strings) append(digits, word);
    }
    if (digits.size() != wanted) return std::nullopt;
    return Rejoined{*decode_base64(digits), end_of(word)};
}

}  // namespace rsakit::formats
