#include "age/encoding.hpp"

#include <algorithm>

#include "age/armor.hpp"
#include "age/header.hpp"
#include "formats/text/base64.hpp"
#include "formats/text/pieces.hpp"
#include "formats/text/text.hpp"

namespace rsakit::age {
namespace {

using formats::starts_with;

using formats::none;
constexpr std::size_t telling_size = 1024;
/// How much other text may stand before the armor, and the most that is unwrapped in memory.
constexpr std::size_t longest_preamble = std::size_t{64} << 10;
constexpr std::size_t longest_wrapped = std::size_t{16} << 20;

bool is_binary(ByteView start) {
    return starts_with(to_utf8(start), version_prefix);
}

/// Whether the file starts with the BEGIN line, and still has line ends.
bool is_armored(ByteView start) {
    const SecretBytes saved = to_utf8(start);
    const std::string_view text = formats::trim(saved).text();
    return starts_with(text, armor_begin) && formats::first_line(text).size() < text.size();
}

bool is_plain(ByteView start) {
    return is_binary(start) || is_armored(start);
}

/// The file inside armor that stands in other text, or inside base64 or hex. Empty if there is
/// none. Its tags protect it, so the reading can be lenient.
SecretBytes unwrap(ByteView contents) {
    using namespace formats;
    const SecretBytes unescaped = unescape(to_utf8(contents));
    std::string_view text = trim(unescaped).text();
    std::vector<SecretBytes> readings;
    if (const std::size_t begin = text.find(armor_begin); begin != none) {
        text.remove_prefix(begin + armor_begin.size());
        text = text.substr(0, text.find("--"));
        readings = {decode_by_columns(text, 1).value_or(SecretBytes()), decode_words(text),
                    decode_words(without_margins(text))};
    } else {
        const SecretBytes digits = only_digits(text);
        readings = {
            decode_words(digits),
            decode_hex(ByteView(digits).subview(0, digits.size() / 2 * 2)).value_or(SecretBytes())};
    }
    for (SecretBytes& reading : readings) {
        if (is_plain(ByteView(reading).subview(0, telling_size))) return std::move(reading);
    }
    return {};
}

bool is_wrapped(ByteView start) {
    start = start.subview(0, longest_preamble);
    return formats::contains(formats::unescape(to_utf8(start)), armor_begin) ||
           !unwrap(start.subview(0, telling_size)).empty();
}

/// Armor survives being saved as UTF-16. It refuses any character but ASCII, so it does not matter
/// that what else does not fit is cut off.
Reader narrowed(Input& wide, formats::Charset charset) {
    return [&wide, charset](std::uint8_t* buffer, std::size_t size) {
        const ByteView units = wide.peek(size * charset.unit_size);
        const SecretBytes text = formats::transcode(units, charset);
        const ByteView fitting = ByteView(text).subview(0, size);
        std::copy(fitting.begin(), fitting.end(), buffer);
        wide.skip(units.size());
        return fitting.size();
    };
}

void reject_if_saved_as_text(ByteView start) {
    if (!is_binary(start)) return;
    const formats::TextEncoding encoding = formats::detect_encoding(start);
    if (encoding.is_wide())
        reject(saved_as_text("as UTF-" + std::to_string(8 * encoding.charset.unit_size)));
    if (encoding.mark_size > 0) reject(saved_as_text("as UTF-8"));
    if (starts_with(start.subview(version_prefix.size()), "v1\r"))
        reject(saved_as_text("with CRLF line ends"));
}

void without_armor(Input& file, const std::function<void(Input&)>& use) {
    const ByteView start = file.peek(telling_size);
    if (!is_armored(start)) {
        reject_if_saved_as_text(start);
        return use(file);
    }
    const formats::TextEncoding encoding = formats::detect_encoding(start);
    file.skip(encoding.mark_size);
    const Reader read_ascii = narrowed(file, encoding.charset);
    Input ascii(read_ascii);
    ArmorReader armor(encoding.is_wide() ? ascii : file);
    const Reader read_binary = [&](std::uint8_t* buffer, std::size_t size) {
        return armor.read(buffer, size);
    };
    Input binary(read_binary);
    use(binary);
}

}  // namespace

std::string saved_as_text(const std::string& how) {
    return "the encrypted file was re-encoded " + how +
           ", as PowerShell's > and | do on Windows, which ruins binary data; encrypt it again and "
           "let the program write the file (-o), or armor it (-a)";
}

bool recognize(ByteView start) {
    return is_plain(start.subview(0, telling_size)) || is_wrapped(start);
}

void with_binary_form(const Reader& read, const std::function<void(Input&)>& use) {
    Input file(read);
    if (is_plain(file.peek(telling_size)) || !is_wrapped(file.peek(longest_preamble)))
        return without_armor(file, use);
    ByteView whole;
    for (std::size_t size = longest_preamble; size <= longest_wrapped; size *= 4) {
        if ((whole = file.peek(size + 1)).size() <= size) break;
    }
    if (whole.size() > longest_wrapped) {
        reject(
            "the age file is inside other text or base64, which is undone only up to 16 MiB; "
            "decode it, or keep only the lines from BEGIN to END");
    }
    const SecretBytes text = to_utf8(whole);
    if (ByteView(text).text().find("BEGIN AGE") != ByteView(text).text().rfind("BEGIN AGE"))
        reject("the text holds more than one age file; give one");
    const SecretBytes inner = unwrap(text);
    if (inner.empty()) reject("the armor is damaged: no age file follows its BEGIN line");
    ByteView rest = inner;
    const Reader read_inner = [&](std::uint8_t* buffer, std::size_t size) {
        const ByteView piece = rest.subview(0, size);
        std::copy(piece.begin(), piece.end(), buffer);
        rest = rest.subview(piece.size());
        return piece.size();
    };
    Input unwrapped(read_inner);
    without_armor(unwrapped, use);
}

}  // namespace rsakit::age
