// The public numbers of OpenPGP keys and subkeys (RFC 9580, sections 4.2 and 5.5), for auditing.
// Their signatures, which say what a key is for and whether it is revoked, are not read.
#pragma once

#include "formats/entry/entry.hpp"

namespace rsakit::formats {

// A key that has no authentication subkey is exported only if its name ends in "!".
inline constexpr const char* openpgp_public_key =
    "this is an OpenPGP public key; run `gpg --import FILE`, take the fingerprint of the key or "
    "subkey from `gpg -k --with-subkey-fingerprint`, and convert it with "
    "`gpg --export-ssh-key FINGERPRINT! > NEW`";
inline constexpr const char* openpgp_secret_key =
    "this is an OpenPGP secret key, which only gpg uses; for its public half, run "
    "`gpg --import FILE` and `gpg --export-ssh-key FINGERPRINT! > NEW`";

struct Packet {
    int tag = 0;  ///< 0 if the data does not start with a whole packet.
    ByteView body = {};
};
/// Takes it off the data.
Packet next_packet(ByteView& data) noexcept;

/// Adds nothing unless the data is whole packets, of which the first is a key.
void read_openpgp(ByteView data, Entries& entries);
/// The same for what stands between the BEGIN and END lines.
void read_armored_openpgp(std::string_view body, Entries& entries);

}  // namespace rsakit::formats
