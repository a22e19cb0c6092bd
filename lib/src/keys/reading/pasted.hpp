// The repairs of one key that was pasted. Each counts only if the key's own structure confirms it.
#pragma once

#include <string_view>

#include "keys/reading/detect.hpp"

namespace rsakit::keys {

/// The lines of base64 or hex that the text starts with, up to the start of another key.
std::string_view first_run(std::string_view text);

/// Adds the keys of a run, and returns where they end. That may be later in `rest`, which starts
/// with the run, if the run was only a first piece.
const char* read_run(std::string_view run, std::string_view rest, Depth depth, Entries& found);

/// The same for the run of an SSH key, or null if it is none. `before` ends where the run starts.
const char* read_ssh_run(std::string_view before, std::string_view run, std::string_view rest,
                         Entries& found);

/// Whether a BEGIN line announces a key, rather than a part of a script or a list.
bool is_key_label(std::string_view label);
/// The keys of a block that may have margins, or have lost its line ends or its plus signs.
Entries read_pasted_block(std::string_view label, std::string_view body);
/// What there is to say of a block in which nothing was found.
Entries explain_block(std::string_view label, std::string_view body, bool ended);

}  // namespace rsakit::keys
