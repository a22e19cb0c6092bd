// SSH public keys as text: the lines of authorized_keys and known_hosts (sshd(8)) and of
// allowed_signers (ssh-keygen(1)), and RFC 4716.
#pragma once

#include <string_view>

#include "formats/entry/entry.hpp"

namespace rsakit::formats {

/// Adds the key of each line that OpenSSH would read. Returns what it passes over: the same lines,
/// with "#:" in place of each key and all that stands before it.
SecretBytes take_ssh_lines(std::string_view text, Entries& entries);

/// What the markers and options before a key make of it.
Standing ssh_standing(std::string_view lead);

bool starts_ssh_blob(std::string_view text);
/// Reads a key that may be wrapped, and that other words may follow. Returns where its digits end.
const char* read_ssh_words(std::string_view text, Entry& found);

/// What lies between the BEGIN and END lines.
void read_rfc4716(std::string_view body, Entries& entries);

}  // namespace rsakit::formats
