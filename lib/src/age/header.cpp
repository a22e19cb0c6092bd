#include "age/header.hpp"

#include <algorithm>

#include <rsakit/wording.hpp>

#include "formats/text/base64.hpp"
#include "formats/text/text.hpp"
#include "ossl/hash.hpp"

namespace rsakit::age {
namespace {

using formats::Base64;
using formats::starts_with;

constexpr std::size_t columns = 64;
/// The arguments of a post-quantum stanza take 1,500.
constexpr std::size_t longest_line = std::size_t{16} * 1024;

ossl::Digest header_mac(ByteView file_key, std::string_view covered) {
    return ossl::hmac(Hash::sha256, ossl::hkdf_sha256(file_key, {}, "header"), {covered});
}

std::string over_the_limits() {
    return "an age header is limited to " + std::to_string(max_stanzas) + " recipients and " +
           std::to_string(max_header_size >> 20) + " MiB";
}

/// Without its line feed. It is added to `text`.
std::string_view next_line(Input& input, std::string& text) {
    const std::string_view line = input.read_line(longest_line);
    if (line.empty() || line.back() != '\n') {
        if (line.size() == longest_line) reject_header("a line is too long");
        reject(cut_short);
    }
    if (text.size() + line.size() > max_header_size) reject(over_the_limits());
    text += line;
    return line.substr(0, line.size() - 1);
}

Stanza read_stanza(std::string_view arguments, Input& input, std::string& text) {
    const bool printable = std::all_of(arguments.begin(), arguments.end(),
                                       [](char c) { return c >= ' ' && c <= '~'; });
    if (!printable || (" " + std::string(arguments) + " ").find("  ") != std::string::npos) {
        reject_header("a recipient line is malformed");
    }
    const std::string_view type = arguments.substr(0, arguments.find(' '));
    Stanza stanza = {std::string(type),
                     std::string(arguments.substr(std::min(type.size() + 1, arguments.size()))),
                     {}};
    for (std::size_t width = columns; width == columns;) {
        const std::string_view line = next_line(input, text);
        width = line.size();
        const auto bytes = width <= columns ? decode_canonical(line) : std::nullopt;
        if (!bytes) reject_header("a recipient's data is not base64 in 64 columns");
        stanza.body.insert(stanza.body.end(), bytes->begin(), bytes->end());
    }
    return stanza;
}

}  // namespace

std::optional<Bytes> decode_canonical(std::string_view text) {
    const auto bytes = formats::decode_base64(text);
    if (!bytes || formats::to_base64(*bytes, Base64::unpadded) != text) return std::nullopt;
    return Bytes(bytes->begin(), bytes->end());
}

bool Header::is_authentic(ByteView file_key) const {
    return ossl::same_secret(header_mac(file_key, covered), mac);
}

Header read_header(Input& input) {
    const std::string_view start = input.peek(version_prefix.size()).text();
    if (!starts_with(version_prefix, start)) reject("this is not an age file");
    Header header;
    const std::string_view version = next_line(input, header.covered).substr(version_prefix.size());
    if (version != "v1")
        reject("this age file has version " + quote(version) + "; only v1 is supported");

    std::string_view line = next_line(input, header.covered);
    for (; starts_with(line, "-> "); line = next_line(input, header.covered)) {
        if (header.stanzas.size() == max_stanzas) reject(over_the_limits());
        header.stanzas.push_back(read_stanza(line.substr(3), input, header.covered));
    }
    if (header.stanzas.empty()) reject_header("it names no recipient");
    auto mac = starts_with(line, "--- ") ? decode_canonical(line.substr(4)) : std::nullopt;
    if (!mac || mac->size() != digest_size(Hash::sha256)) reject_header("it does not end in a MAC");
    header.mac = std::move(*mac);
    header.covered.resize(header.covered.rfind(' '));
    return header;
}

std::string write_header(const std::vector<Stanza>& stanzas, ByteView file_key) {
    std::string text = std::string(version_prefix) + "v1\n";
    for (const Stanza& stanza : stanzas) {
        text +=
            "-> " + stanza.type + (stanza.arguments.empty() ? "" : " ") + stanza.arguments + "\n";
        // The last line is short, and so empty if the body fills its lines.
        const std::string body = formats::to_base64(stanza.body, Base64::unpadded);
        for (std::size_t at = 0; at <= body.size(); at += columns)
            text += body.substr(at, columns) + "\n";
    }
    text += "---";
    text += " " + formats::to_base64(header_mac(file_key, text), Base64::unpadded) + "\n";
    if (stanzas.size() > max_stanzas || text.size() > max_header_size) {
        throw Error(ErrorCode::usage, over_the_limits());
    }
    return text;
}

}  // namespace rsakit::age
