#include "formats/openpgp/openpgp.hpp"

#include "formats/ssh/ssh.hpp"
#include "formats/text/base64.hpp"
#include "formats/text/big_endian.hpp"
#include "formats/text/text.hpp"

namespace rsakit::formats {
namespace {

enum Tag { secret_key = 5, public_key = 6, secret_subkey = 7, user_id = 13, public_subkey = 14 };

void read_key(ByteView body, Entry& found) {
    WireReader fields(body);
    const std::uint8_t version = fields.read_bytes(1)[0];
    fields.read_bytes(version < 4 ? 6 : 4);  // When it was made, and once for how long.
    const std::uint8_t algorithm = fields.read_bytes(1)[0];
    if (version > 4) fields.read_count();
    found.audit_only = true;
    found.problem = found.is_private ? openpgp_secret_key : openpgp_public_key;
    if (version < 2 || version > 6) found.kind = EntryKind::unopened;
    if (found.is_sound() && (algorithm < 1 || algorithm > 3)) found.kind = EntryKind::other;
    if (found.kind != EntryKind::rsa) return;
    for (Bytes* number : {&found.key.n, &found.key.e})
        set_number(*number, fields.read_bytes((read_big_endian(fields.read_bytes(2)) + 7) / 8));
}

}  // namespace

Packet next_packet(ByteView& data) noexcept {
    if (data.size() < 2 || data[0] < 0x80) return {};
    const bool legacy = data[0] < 0xc0;
    // No key has a packet of partial or indeterminate length.
    if (legacy ? (data[0] & 3) == 3 : data[1] >= 224 && data[1] < 255) return {};
    const std::size_t start = !legacy && data[1] == 255 ? 2 : 1;
    const std::size_t size = legacy ? 1U << (data[0] & 3) : start == 2 ? 4 : data[1] < 192 ? 1 : 2;
    std::size_t length = read_big_endian(data.subview(start, size));
    if (!legacy && size == 2) length = length - (192 << 8) + 192;
    if (start + size > data.size() || length > data.size() - start - size) return {};
    const Packet packet = {legacy ? data[0] >> 2 & 15 : data[0] & 63,
                           data.subview(start + size, length)};
    data = data.subview(start + size + length);
    return packet;
}

void read_openpgp(ByteView data, Entries& entries) {
    constexpr std::size_t shortest_key = 38;
    Entries keys;
    std::string owner;  // The first user ID of the last primary key.
    while (!data.empty()) {
        const auto [tag, body] = next_packet(data);
        const bool is_primary = tag == secret_key || tag == public_key;
        if (tag == 0) return;
        if (keys.all.empty() && (!is_primary || body.size() < shortest_key || body[0] > 6)) return;
        if (is_primary) owner.clear();
        if (is_primary || tag == secret_subkey || tag == public_subkey) {
            keys.add(is_primary ? "OpenPGP key" : "OpenPGP subkey",
                     tag == secret_key || tag == secret_subkey,
                     [fields = body](Entry& found) { read_key(fields, found); })
                .name = owner;
        }
        if (tag == user_id && owner.empty())
            keys.all.back().name = owner = body.subview(0, longest_name).text();
    }
    entries.take(std::move(keys));
}

void read_armored_openpgp(std::string_view body, Entries& entries) {
    // Headers end with the line of the last colon, and "=" is padding or starts the checksum.
    if (const std::size_t colon = body.rfind(':'); colon != std::string_view::npos)
        body.remove_prefix(colon + first_line(body.substr(colon)).size());
    read_openpgp(decode_words(body.substr(0, body.find('='))), entries);
}

}  // namespace rsakit::formats
