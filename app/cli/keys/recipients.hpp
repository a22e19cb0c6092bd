// Whom a file is encrypted to.
#pragma once

#include <vector>

#include <rsakit/key_set.hpp>

#include "frame/arguments.hpp"
#include "io/input.hpp"

namespace rsakit::app {

/// The members' keys. One that is too short for an age file, which only --insecure lets through, is
/// a key error, or under --skip-unusable a warning.
std::vector<PublicKey> age_recipients(const Arguments& arguments, const KeySet& members);

/// The shell makes `-k team/*.pub` one recipient and a FILE, and the piped data would be lost.
void refuse_recipient_as_file(const Arguments& arguments, const io::Input& file);

}  // namespace rsakit::app
