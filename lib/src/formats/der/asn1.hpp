// Keys in ASN.1: PKCS#1, PKCS#8, SPKI, certificates, requests, PKCS#7 bundles and PKCS#12.
#pragma once

#include <string>

#include "formats/der/der.hpp"
#include "formats/entry/entry.hpp"

namespace rsakit::formats {

/// Tells the structure from its shape, and adds nothing if it is none of these.
/// `encoding` ends the name of the form: "PEM", "DER", "base64".
void read_asn1(ByteView data, const std::string& encoding, Entries& entries);

/// For what came out of a cipher. False if nothing shows that the passphrase was right.
bool read_decrypted_asn1(ByteView data, const std::string& encoding, Entries& entries);

/// Adds the key that `decrypt` gives under the passphrase, or refuses that as wrong.
void unlock_asn1(Unlocker& unlocker, const std::string& encoding, Entries& entries,
                 const std::function<std::optional<SecretBytes>(ByteView passphrase)>& decrypt);
void unlock_pkcs12(ByteView file, Unlocker& unlocker, Entries& entries);

void add_certificate(const der::Element& outer, const std::string& form, Entries& entries);

/// Each takes the fields of its structure.
void read_spki(der::Reader fields, Entry& found);
void read_request(der::Reader outer, Entry& found);

/// Whether an object identifier is that of an RSA key, cipher or signature.
bool is_rsa_algorithm(std::string_view oid) noexcept;
/// A string of any ASN.1 type, in UTF-8.
std::string read_text(const der::Element& string);

SecretBytes write_pkcs1_public(const KeyMaterial& key);
SecretBytes write_pkcs1_private(const KeyMaterial& key);
SecretBytes write_spki(const KeyMaterial& key);
SecretBytes write_pkcs8(const KeyMaterial& key, ByteView passphrase);

}  // namespace rsakit::formats
