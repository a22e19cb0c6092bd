// Keys in SSH's wire format (RFC 4251 and 4253) and in OpenSSH's private key file (PROTOCOL.key).
#pragma once

#include <cstdint>
#include <string>

#include "formats/entry/entry.hpp"

namespace rsakit::formats {

inline constexpr std::string_view openssh_magic = {"openssh-key-v1\0", 15};
inline constexpr const char* ssh_public_form = "OpenSSH public key";

/// Reads fields in turn. Throws ErrorCode::key if they run out.
class WireReader {
public:
    explicit WireReader(ByteView data) noexcept : rest_(data) {}

    ByteView rest() const noexcept { return rest_; }
    ByteView read_bytes(std::size_t size);
    std::uint32_t read_count();
    ByteView read_string() { return read_bytes(read_count()); }

private:
    ByteView rest_;
};

void write_wire_string(SecretBytes& to, ByteView value);
void write_wire_number(SecretBytes& to, ByteView number);

/// Whether it starts with the name of a type of SSH key or certificate: as text, or as a field.
bool starts_like_ssh_type(ByteView name) noexcept;
bool starts_like_ssh_public(ByteView data);
/// A public key or a certificate. Returns the size of a plain `ssh-rsa` key, or else 0.
std::size_t read_ssh_public(ByteView blob, Entry& found);
SecretBytes write_ssh_public(const KeyMaterial& key);
/// As `ssh-keygen -l` prints it.
std::string fingerprint_of_blob(ByteView blob);

/// The decoded body of an OpenSSH private key file.
void read_openssh(ByteView file, Entries& entries);
SecretBytes write_openssh(const KeyMaterial& key, const std::string& comment, ByteView passphrase);

}  // namespace rsakit::formats
