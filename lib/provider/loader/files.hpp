// What the loader must learn from files, and not from the configuration that OpenSSL has parsed.
#pragma once

#include "host.hpp"

namespace rsakit::provider::loader {

bool is_same_file(const char* one, const char* other) noexcept;
bool has_contents(const char* path) noexcept;

/// The value of `guess_key` in the file that OPENSSL_CONF names. False if it has none.
bool read_guess(Path& guess) noexcept;

/// If something stands above the first lines that `enable` added to this file: an open copy
/// without those lines. Otherwise -1.
int copy_if_overtaken(const char* path) noexcept;

}  // namespace rsakit::provider::loader
