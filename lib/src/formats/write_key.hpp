#pragma once

#include <string>

#include "rsa/material/key_material.hpp"

namespace rsakit::formats {

/// A key file. A private key needs all eight numbers. The public form of pkcs8 is SPKI, and that
/// of ssh is an `ssh-rsa` line. Throws ErrorCode::usage for options that do not go together, and
/// for a format that would drop the restrictions of an RSA-PSS key.
SecretBytes write_key(const rsa::KeyMaterial& key, const ExportOptions& options);
/// Only those checks.
void check_export(const rsa::KeyMaterial& key, const ExportOptions& options);

/// "SHA256:" and the hex of the hash of the DER SubjectPublicKeyInfo.
std::string spki_fingerprint(const rsa::KeyMaterial& key);
/// "SHA256:" and unpadded base64, as `ssh-keygen -l` prints it.
std::string ssh_fingerprint(const rsa::KeyMaterial& key);

}  // namespace rsakit::formats
