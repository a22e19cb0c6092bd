// Which format a file is in, and all the entries that it holds.
#pragma once

#include <string>
#include <vector>

#include "formats/entry/entry.hpp"

namespace rsakit::keys {

using formats::Entries;
using formats::Entry;

/// The entries in their order, unlocked as far as `want` needs. Each key stands once for each name
/// and set of restrictions that it has. Throws a key error if there is no entry, or if nothing that
/// is locked opens for a private key. `cost_share` scales the limits on key derivation, to fuzz.
std::vector<Entry> read_entries(ByteView contents, KeyPart want,
                                const PassphraseSource& passphrase = {}, double cost_share = 1);

/// For auditing: each RSA key once, whatever its standing, and every other entry. What stays locked
/// is `unopened`, even if the source of the passphrase fails.
std::vector<Entry> inventory(ByteView contents, KeyPart want,
                             const PassphraseSource& passphrase = {});

/// As KeySet::locate.
std::string locate(const KeyInfo& entry, const std::string& file_name);

}  // namespace rsakit::keys
