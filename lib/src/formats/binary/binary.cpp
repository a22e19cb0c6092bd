#include "formats/binary/binary.hpp"

#include "formats/der/asn1.hpp"
#include "formats/openpgp/openpgp.hpp"
#include "formats/ssh/ssh.hpp"
#include "formats/text/text.hpp"

namespace rsakit::formats {

void read_binary(ByteView data, const std::string& encoding, Entries& entries) {
    if (starts_with(data, openssh_magic)) {
        read_openssh(data, entries);
    } else if (starts_like_ssh_public(data)) {
        entries.add(ssh_public_form, false, [&](Entry& found) { read_ssh_public(data, found); });
    } else if (!data.empty() && data[0] >= 0x80) {
        read_openpgp(data, entries);
    } else {
        read_asn1(data, encoding, entries);
    }
}

}  // namespace rsakit::formats
