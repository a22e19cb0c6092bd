#include "formats/ssh/ssh.hpp"
#include "formats/text/base64.hpp"
#include "formats/text/big_endian.hpp"
#include "formats/text/text.hpp"
#include "ossl/hash.hpp"

namespace rsakit::formats {
namespace {

/// By the start of the type's name, which covers its certificates.
constexpr std::pair<std::string_view, const char*> kinds[] = {
    {"ssh-rsa", ""},
    {"ssh-ed25519", "an Ed25519"},
    {"ssh-ed448", "an Ed448"},
    {"ssh-dss", "a DSA"},
    {"ecdsa-sha2", "an ECDSA (elliptic curve)"},
    {"sk-ssh-ed", "a FIDO Ed25519"},
    {"sk-ecdsa", "a FIDO ECDSA"},
    {"ssh-xmss", "an XMSS"},
    {"ssh-mldsa", "an ML-DSA"}};

const char* kind_of(ByteView type) noexcept {
    for (const auto& [prefix, kind] : kinds) {
        if (starts_with(type, prefix)) return kind;
    }
    return nullptr;
}

/// The fields of a certificate after its key (PROTOCOL.certkeys). All time stands for no limit.
void read_validity(WireReader fields, Entry& found) {
    constexpr std::uint64_t year_10000 = 253'402'300'800;
    fields.read_bytes(8 + 4);  // Its serial number and type.
    fields.read_string();      // Its identifier.
    fields.read_string();      // Its principals.
    const std::uint64_t from = read_big_endian(fields.read_bytes(8));
    const std::uint64_t until = read_big_endian(fields.read_bytes(8));
    if (from != 0) found.not_before = static_cast<std::int64_t>(std::min(from, year_10000 - 1));
    if (until < year_10000) found.not_after = static_cast<std::int64_t>(until) - 1;
}

}  // namespace

ByteView WireReader::read_bytes(std::size_t size) {
    if (size > rest_.size()) refuse(key_is_cut_short);
    const ByteView bytes = rest_.subview(0, size);
    rest_ = rest_.subview(size);
    return bytes;
}

std::uint32_t WireReader::read_count() {
    return static_cast<std::uint32_t>(read_big_endian(read_bytes(4)));
}

void write_wire_string(SecretBytes& to, ByteView value) {
    append(to, big_endian(value.size(), 4));
    append(to, value);
}

void write_wire_number(SecretBytes& to, ByteView number) {
    write_wire_string(to, twos_complement(number));
}

bool starts_like_ssh_type(ByteView name) noexcept {
    return kind_of(name) != nullptr;
}

bool starts_like_ssh_public(ByteView data) {
    return starts_with(data, {"\0\0\0", 3}) && data.size() > 4 && kind_of(data.subview(4));
}

std::size_t read_ssh_public(ByteView blob, Entry& found) {
    WireReader fields(blob);
    const std::string_view type = fields.read_string().text();
    const char* kind = kind_of(type);
    if (!kind || *kind != '\0') {
        found.set_algorithm(kind ? kind : "some other kind of");
        found.fingerprint = fingerprint_of_blob(blob);
        return 0;
    }
    if (type == "ssh-rsa-cert-v01@openssh.com") {
        if (!found.is_private) found.form = "OpenSSH certificate";
        fields.read_string();  // Its nonce.
    } else if (type != "ssh-rsa") {
        refuse(key_is_damaged);
    }
    set_number(found.key.e, fields.read_string());
    set_number(found.key.n, fields.read_string());
    if (type == "ssh-rsa") return blob.size() - fields.rest().size();
    read_validity(fields, found);
    return 0;
}

SecretBytes write_ssh_public(const KeyMaterial& key) {
    SecretBytes blob;
    write_wire_string(blob, "ssh-rsa");
    write_wire_number(blob, key.e);
    write_wire_number(blob, key.n);
    return blob;
}

std::string fingerprint_of_blob(ByteView blob) {
    return "SHA256:" + to_base64(ossl::hash(Hash::sha256, blob), Base64::unpadded);
}

}  // namespace rsakit::formats
