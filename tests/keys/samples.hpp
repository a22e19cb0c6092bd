// Keys for the tests, and the ways that people save them.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include <rsakit/key_set.hpp>

#include "formats/write_key.hpp"
#include "support/seeded.hpp"

namespace rsakit::test {

/// A key's numbers, and what its file says of them.
struct Sample : rsa::KeyMaterial {
    std::string comment = {};
    bool encrypted = false;
};

struct WriteOptions {
    KeyFormat format = KeyFormat::pkcs8;
    bool der = false;
    bool public_only = false;
    ByteView passphrase = {};
};

/// Numbers of the right sizes. They are no RSA key, but reading and writing do no arithmetic.
Sample sample_key(Seeded& seeded, std::size_t bytes = 256);

std::string written(const Sample& key, const WriteOptions& options = {});
/// n, e, d, p, q and qinv in hex, which is what every private form has.
std::string numbers(const Sample& key);
std::string public_numbers(const Sample& key);
PassphraseSource passphrase(const std::string& text);

/// The key of a file that has one, not validated. Otherwise a key error with the count,
/// fingerprints and names.
Sample find_key(ByteView contents, KeyPart want, const PassphraseSource& source = {});

/// Requires a key error with `phrase` in its message.
void require_refusal(const std::string& phrase, const std::string& contents,
                     KeyPart want = KeyPart::either, const PassphraseSource& source = {});

std::string wrapped(const std::string& text, std::size_t columns);

/// Named copies of a text file as editors, shells and other formats leave it.
std::vector<std::pair<std::string, std::string>> ways_to_save(const std::string& text);

}  // namespace rsakit::test
