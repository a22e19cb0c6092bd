#include "age/armor.hpp"

#include <algorithm>
#include <array>

#include "formats/text/base64.hpp"
#include "formats/text/text.hpp"

namespace rsakit::age {
namespace {

constexpr std::string_view armor_end = "-----END AGE ENCRYPTED FILE-----";
constexpr std::string_view alphabet =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
constexpr std::size_t armor_columns = 64;
constexpr std::size_t line_bytes = armor_columns / 4 * 3;
constexpr std::size_t longest_armor_line = 1024;

/// All ones for what is no digit.
constexpr auto digit_values = [] {
    std::array<std::uint32_t, 256> values{};
    for (std::uint32_t& value : values) value = UINT32_MAX;
    for (std::uint32_t i = 0; i < alphabet.size(); ++i)
        values[static_cast<std::uint8_t>(alphabet[i])] = i;
    return values;
}();

void encode_line(const std::uint8_t* bytes, char* line) noexcept {
    for (std::size_t group = 0; group < armor_columns / 4; ++group, bytes += 3, line += 4) {
        const std::uint32_t bits =
            std::uint32_t{bytes[0]} << 16 | std::uint32_t{bytes[1]} << 8 | bytes[2];
        line[0] = alphabet[bits >> 18];
        line[1] = alphabet[bits >> 12 & 63];
        line[2] = alphabet[bits >> 6 & 63];
        line[3] = alphabet[bits & 63];
    }
    *line = '\n';
}

/// Whether the line was 64 digits.
bool decode_line(const std::uint8_t* line, std::uint8_t* bytes) noexcept {
    std::uint32_t seen = 0;
    for (std::size_t group = 0; group < armor_columns / 4; ++group, bytes += 3, line += 4) {
        const std::uint32_t bits = digit_values[line[0]] << 18 | digit_values[line[1]] << 12 |
                                   digit_values[line[2]] << 6 | digit_values[line[3]];
        seen |= bits;
        bytes[0] = static_cast<std::uint8_t>(bits >> 16);
        bytes[1] = static_cast<std::uint8_t>(bits >> 8);
        bytes[2] = static_cast<std::uint8_t>(bits);
    }
    return seen >> 24 == 0;
}

}  // namespace

ArmorWriter::ArmorWriter(const Writer& write)
    : write_(write), text_(std::string(armor_begin) + "\n") {}

void ArmorWriter::write(ByteView data) {
    pending_.insert(pending_.end(), data.begin(), data.end());
    const std::size_t lines = pending_.size() / line_bytes;
    if (lines == 0) return;
    const std::size_t start = text_.size();
    text_.resize(start + lines * (armor_columns + 1));
    for (std::size_t i = 0; i < lines; ++i)
        encode_line(&pending_[i * line_bytes], &text_[start + i * (armor_columns + 1)]);
    pending_.erase(pending_.begin(),
                   pending_.begin() + static_cast<std::ptrdiff_t>(lines * line_bytes));
    write_(text_);
    text_.clear();
}

void ArmorWriter::finish() {
    if (!pending_.empty()) text_ += formats::to_base64(pending_) + "\n";
    write_(text_ + std::string(armor_end) + "\n");
}

ArmorReader::ArmorReader(Input& text) : text_(text) {
    if (next_line() != armor_begin) reject("the armor is damaged: its BEGIN line must stand alone");
}

/// Skips blank lines, and so is empty only at the end.
std::string_view ArmorReader::next_line() {
    for (;;) {
        const std::string_view raw = text_.read_line(longest_armor_line, "\r\n");
        const std::string_view line = formats::trim(raw).text();
        if (raw != "\n" || !after_return_) ++line_number_;
        after_return_ = !raw.empty() && raw.back() == '\r';
        if (raw.empty() || !line.empty()) return line;
    }
}

/// The common case, straight into the caller's buffer. It stops at any other line.
std::size_t ArmorReader::read_full_lines(std::uint8_t* buffer, std::size_t size) {
    const ByteView text = text_.peek(longest_armor_line * 16);
    // next_line() stops at the CR of a CRLF.
    std::size_t used = after_return_ && formats::starts_with(text, "\n") ? 1 : 0;
    after_return_ = false;
    std::size_t count = 0;
    for (; used + armor_columns + 2 <= text.size() && count + line_bytes <= size;
         count += line_bytes) {
        const std::size_t feed =
            used + armor_columns + (text[used + armor_columns] == '\r' ? 1 : 0);
        if (text[feed] != '\n' || !decode_line(text.data() + used, buffer + count)) break;
        used = feed + 1;
        ++line_number_;
    }
    text_.skip(used);
    return count;
}

void ArmorReader::read_other_line() {
    const auto reject_line = [&] {
        if (text_.peek(1).empty())
            reject(std::string(cut_short) + ": its END line is missing or damaged");
        reject("the armor is damaged at line " + std::to_string(line_number_));
    };
    const std::string_view line = next_line();
    if (line != armor_end) {
        const auto bytes = formats::decode_base64(line);
        if (line.empty() || line.size() > armor_columns || !bytes ||
            formats::to_base64(*bytes) != line)
            reject_line();
        pending_.assign(bytes->begin(), bytes->end());
        if (pending_.size() == line_bytes) return;
        if (next_line() != armor_end) reject_line();
    }
    if (!next_line().empty()) reject("the encrypted file has other text after its END line");
    finished_ = true;
}

std::size_t ArmorReader::read(std::uint8_t* buffer, std::size_t size) {
    if (pending_.empty() && !finished_) {
        if (const std::size_t count = read_full_lines(buffer, size); count != 0) return count;
        read_other_line();
    }
    const auto count = static_cast<std::ptrdiff_t>(std::min(size, pending_.size()));
    std::copy_n(pending_.begin(), count, buffer);
    pending_.erase(pending_.begin(), pending_.begin() + count);
    return static_cast<std::size_t>(count);
}

}  // namespace rsakit::age
