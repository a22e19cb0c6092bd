#include "formats/der/der.hpp"

#include <utility>

#include "formats/entry/entry.hpp"
#include "formats/text/big_endian.hpp"
#include "formats/text/text.hpp"

namespace rsakit::formats::der {
namespace {

constexpr std::uint8_t constructed = 0x20;

struct Header {
    std::size_t size = 0;  ///< 0 if there is none.
    std::size_t length = 0;
    bool indefinite = false;
};

Header header_of(ByteView data) noexcept {
    if (data.size() < 2) return {};
    if (data[1] <= 0x80) return {2, data[1] & 0x7fU, data[1] == 0x80};
    const std::size_t length_size = data[1] - 0x80U;
    const ByteView length = without_leading_zeros(data.subview(2, length_size));
    if (length.size() > 4 || data.size() < 2 + length_size) return {};
    return {2 + length_size, read_big_endian(length)};
}

/// Where the two zeros stand that end contents of indefinite length, or the size of the data.
std::size_t find_end_of_contents(ByteView data) noexcept {
    for (std::size_t at = 0, open = 1; at < data.size();) {
        const Header header = header_of(data.subview(at));
        if (header.size == 0) break;
        if (header.indefinite) ++open;
        if (starts_with(data.subview(at), {"\0\0", 2}) && --open == 0) return at;
        at += header.size + header.length;
    }
    return data.size();
}

void append_octets(SecretBytes& octets, const Element& element, std::uint8_t tag,
                   std::size_t depth) {
    constexpr std::size_t max_depth = 5;  // As in libcrypto.
    if (!element.complete || (element.tag & ~constructed) != tag || depth > max_depth)
        refuse(key_is_damaged);
    if (element.tag == tag) return append(octets, element.contents);
    for (Reader pieces(element.contents); !pieces.at_end();)
        append_octets(octets, pieces.next(), octet_string, depth + 1);
}

}  // namespace

Element first_element(ByteView data) noexcept {
    const Header header = header_of(data);
    if (header.size == 0) return {};
    const ByteView rest = data.subview(header.size);
    const std::size_t length = header.indefinite ? find_end_of_contents(rest) : header.length;
    const std::size_t size = header.size + length + (header.indefinite ? 2 : 0);
    return {data[0], rest.subview(0, length), data.subview(0, size), size <= data.size()};
}

Element Reader::next() noexcept {
    const Element element = first_element(rest_);
    rest_ = element.whole.empty() ? ByteView() : rest_.subview(element.whole.size());
    return element;
}

Element Reader::read(Tag tag) {
    const Element element = next();
    if (element.tag != tag || !element.complete) refuse(key_is_damaged);
    return element;
}

SecretBytes Reader::read_octets(Tag tag) {
    SecretBytes octets;
    append_octets(octets, next(), tag, 0);
    return octets;
}

ByteView Reader::read_number() {
    return without_leading_zeros(read(integer).contents);
}

std::uint64_t Reader::read_count() {
    const ByteView number = read_number();
    return number.size() > 8 ? UINT64_MAX : read_big_endian(number);
}

std::string dotted(std::string_view identifier) {
    constexpr std::size_t longest_shown = 32;
    std::string text;
    std::uint64_t arc = 0;
    for (const std::uint8_t byte : ByteView(identifier.substr(0, longest_shown))) {
        arc = arc << 7 | (byte & 0x7fU);
        if (byte >= 0x80) continue;
        if (text.empty()) {
            const std::uint64_t first = std::min<std::uint64_t>(arc / 40, 2);
            text = std::to_string(first);
            arc -= 40 * first;
        }
        text += "." + std::to_string(std::exchange(arc, 0));
    }
    return text;
}

SecretBytes write(Tag tag, std::initializer_list<ByteView> parts) {
    std::size_t size = 0;
    for (const ByteView part : parts) size += part.size();
    const Bytes wide = big_endian(size, 8);
    const ByteView length = without_leading_zeros(wide);

    SecretBytes element = {tag,
                           static_cast<std::uint8_t>(size < 0x80 ? size : 0x80 + length.size())};
    if (size >= 0x80) append(element, length);
    for (const ByteView part : parts) append(element, part);
    return element;
}

SecretBytes write_number(ByteView big_endian) {
    SecretBytes number = twos_complement(big_endian);
    if (number.empty()) number.push_back(0);
    return write(integer, {number});
}

SecretBytes write_count(std::uint64_t value) {
    return write_number(big_endian(value, 8));
}

}  // namespace rsakit::formats::der
