// The options that choose a padding, and the words for one.
#pragma once

#include <string>
#include <vector>

#include <rsakit/inspect.hpp>
#include <rsakit/rsa.hpp>

#include "frame/command.hpp"

namespace rsakit::app {

/// --scheme, --hash, --mgf1-hash and --salt-len.
std::vector<Option> signature_options();
/// What the options say, and the key's own default, or its JWK's `alg`, for the rest. `hash` is
/// that of a given digest. Throws if the key does not suit the result.
SignatureScheme signing_scheme(const Arguments& arguments, const StoredKey& key,
                               std::optional<Hash> hash = {});
/// The options narrow what is accepted.
SignaturePolicy verifying_policy(const Arguments& arguments);

/// "pkcs1, sha256" or "pss, sha256, salt 32".
std::string describe_scheme(const SignatureScheme& scheme);
/// The options that select exactly this scheme.
std::string options_for(const SignatureScheme& scheme);

/// --format, and the options of OAEP.
std::vector<Option> encryption_options(const std::string& format_help);
/// Refuses the options that do not apply to `format`. Empty for age.
std::optional<EncryptionScheme> block_scheme(const Arguments& arguments, const std::string& format);
/// That scheme, with the hash of the key's `alg` unless --hash gives one.
EncryptionScheme with_default_of(const KeyUses& key, const Arguments& arguments,
                                 EncryptionScheme scheme);
/// The same, with a warning if the result is not what `alg` names.
EncryptionScheme encrypting_scheme(const StoredKey& key, const Arguments& arguments,
                                   const EncryptionScheme& given);
/// Whatever their labels.
bool same_padding(const EncryptionScheme& a, const EncryptionScheme& b);

}  // namespace rsakit::app
