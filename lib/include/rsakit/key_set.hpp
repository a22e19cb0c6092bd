// All the entries of a key file, or of several, and which of them count for an operation.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <rsakit/key_data.hpp>
#include <rsakit/rsa.hpp>

namespace rsakit {

/// A file that is longer, or that holds more keys of any kind, is refused.
inline constexpr std::size_t max_key_file_size = std::size_t{32} << 20;
inline constexpr std::size_t max_keys_in_file = 50'000;
/// A smaller key neither verifies nor is encrypted to, unless loaded with Options::insecure.
inline constexpr std::size_t min_trusted_bits = 1024;

enum class KeyPart {
    private_key,  ///< A file with only public keys is refused.
    public_key,   ///< The private numbers are left out. An OpenSSH key needs no passphrase.
    either,       ///< The private key where there is one, else the public key.
};

enum class EntryKind {
    rsa,
    other,     ///< A key of another algorithm.
    unopened,  ///< It may be an RSA key, but is locked, or in a format that is not read.
    damaged,   ///< It may have been an RSA key.
};

/// What the file says of an entry, from best to worst.
enum class Standing {
    live,
    issuer,     ///< A certificate that stands above another in its file's chain.
    authority,  ///< An SSH `cert-authority`.
    commented,
    revoked,  ///< An SSH `@revoked` line, or any other form of that key in the set.
};

/// Where an entry stands, and what its file says about it.
struct KeyInfo : KeyUses {
    std::size_t file = 0;  ///< An index into KeySet::files.
    std::size_t line = 0;  ///< From 1; 0 in a binary file.
    /// An SSH comment or else its hosts, a JWK's `kid`, its name in a JSON map, a PKCS#12 alias or
    /// a certificate's name. Untrusted.
    std::string name = {};
    std::string hosts = {};  ///< Of a known_hosts or allowed_signers line. Untrusted.
    std::string form = {};   ///< For people: "PKCS#8 PEM", "OpenSSH private key", "JWK".
    EntryKind kind = EntryKind::rsa;
    Standing standing = Standing::live;
    bool name_is_kid = false;  ///< The name is a JWK's `kid`, or from a JSON map.
    bool encrypted = false;    ///< Whether the file protects it with a passphrase.
    bool certificate = false;  ///< Whether the file has it only in an X.509 certificate.
    bool jwk = false;          ///< Whether the file has it as a JWK, with restrictions or none.
    bool too_small = false;    ///< Under min_trusted_bits, and loaded without Options::insecure.
    /// What the set's JWKs of the same key rule out, for a form that has no room for restrictions.
    bool barred_from_signatures = false, barred_from_encryption = false;
    /// The dates of its X.509 or SSH certificate, in seconds since 1970. Both ends are inside.
    std::optional<std::int64_t> not_before = {}, not_after = {};
    /// Its X.509 certificate, also where that stands beside the private key or in `x5c`.
    Bytes certificate_der = {};
};

/// A validated key.
struct StoredKey : KeyInfo {
    StoredKey(PublicKey key, std::optional<PrivateKey> secret = {}, KeyInfo info = {})
        : KeyInfo(std::move(info)), public_key(std::move(key)), private_key(std::move(secret)) {}

    PublicKey public_key;
    std::optional<PrivateKey> private_key;
};

/// Why an entry is no member.
enum class Exclusion {
    /// Its `kind` is not rsa, its private part cannot be read, or it is RSA-PSS and cannot encrypt.
    unusable,
    too_small,
    public_only,  ///< The private key is wanted.
    restricted,   ///< Its `use`, `key_ops` or `alg` rules the operation out.
    standing,     ///< It is not live.
};

struct ExcludedKey : KeyInfo {
    Exclusion why = Exclusion::unusable;
    std::string reason = {};  ///< For people: "this is an Ed25519 key, not an RSA key".
    /// Set if it is a sound RSA key.
    std::optional<PublicKey> public_key = {};
    std::optional<PrivateKey> private_key = {};
    std::string fingerprint = {};  ///< SSH's, of a key that is known but is no sound RSA key.

    /// Whether its file lists it for the operation, so that somebody would miss it.
    bool is_missed() const noexcept {
        return why == Exclusion::unusable || why == Exclusion::too_small;
    }
};

enum class Operation {
    verify,
    encrypt,
    sign,     ///< As extract, but only private keys whose restrictions allow it.
    decrypt,  ///< Every private key, whatever its standing, size or restrictions.
    /// Describing or converting. Size and restrictions do not matter, and a commented key or an
    /// SSH authority serves if its file has no live entry.
    extract,
};

/// What Operation::encrypt does about an entry that is_missed().
enum class IfUnusable { refuse, skip };

class KeySet {
public:
    /// The RSA keys in the contents of a key file, in their order. Throws a key error if there is
    /// no member. A public key is a member if it is live and not too small, and a private key as
    /// for Operation::extract. Call members_for() to apply a JWK's restrictions too.
    static KeySet load(ByteView contents, KeyPart part, const PassphraseSource& passphrase = {},
                       const Options& options = {});
    /// For one file of several: it may have no member, since it may only revoke. Throws a key error
    /// if it has no entry at all, or the passphrase opens nothing and `part` is not public_key. The
    /// errors of the functions below, but not of this one, start with any `file_name`.
    static KeySet read(ByteView contents, KeyPart part, std::string file_name,
                       const PassphraseSource& passphrase = {}, const Options& options = {});

    /// Appends the other's files and entries, even keys that are members already. A key that either
    /// revokes is then no member.
    void add(KeySet other);

    /// The entries of any kind with this fingerprint or thumbprint, or else with this name or host.
    /// The result may have no member, and even no entry. What the rest of the set said of them
    /// holds.
    KeySet find(std::string_view kid) const;
    /// The same, but throws a key error that lists the keys if there is no entry, or that says why
    /// none of them is a sound RSA key. Then call members_for() to apply the rules.
    KeySet named(std::string_view kid) const;

    /// The same entries, with those that count for the operation as the members. Throws a key error
    /// if none does. To encrypt, it also refuses a file of certificates that are not one chain, and
    /// names each entry that is_missed().
    KeySet members_for(Operation operation, IfUnusable unusable = IfUnusable::refuse) const;

    /// Throws a key error if a `@revoked` line is damaged, since it may be meant for any member.
    /// members_for() does this itself, to verify or encrypt.
    void check_revocations() const;

    /// The one key that all the members are, in its private form if there is one. Throws a key
    /// error that lists the keys if they differ, or if one that was meant may have been damaged.
    const StoredKey& only() const;

    /// The public keys as a JWK set. A key keeps its `kid` and restrictions, with the public
    /// counterpart of each operation; one with no `kid` gets its thumbprint. Throws a usage error
    /// for an RSA-PSS key, and a key error for two keys that nothing tells apart under one `kid`.
    Bytes to_jwks() const;

    /// "FILE, line 3: 'bob' (OpenSSH public key)", with the parts that are known.
    std::string locate(const KeyInfo& entry) const;
    /// That, and why it is no member.
    std::string explain(const ExcludedKey& entry) const;

    /// One key under two names, or with two sets of restrictions, is two members.
    std::vector<StoredKey> keys;
    /// Every other entry.
    std::vector<ExcludedKey> excluded;
    /// explain() of each that is missed or revoked.
    std::vector<std::string> left_out;
    std::vector<std::string> files;
};

/// Whether the contents as a whole are in a key format, and hold only public keys or certificates,
/// of any algorithm. A document with a key pasted into it is not.
bool is_public_key_file(ByteView contents);

/// Why this member would not be one of members_for(operation).
std::optional<Exclusion> exclusion_of(const StoredKey& key, Operation operation);
/// For use apart from its set: a copy whose keys themselves refuse what its restrictions rule out.
StoredKey with_restrictions(StoredKey key);
/// Why a JWK's restrictions rule the operation out, or empty if they allow it.
std::string restriction_against(const KeyUses& uses, Operation operation);
/// The scheme that `alg` names: RS256, PS384, RSA-OAEP-256, RSA1_5 and so on. Empty for any other.
std::optional<SignatureScheme> signature_scheme_of(const KeyUses& uses);
std::optional<EncryptionScheme> encryption_scheme_of(const KeyUses& uses);

/// "the certificate expired on 2020-01-02", "the certificate is not valid until ...", or empty if
/// it is valid at that time, in seconds since 1970.
std::string date_warning(const KeyInfo& entry, std::int64_t now);
/// "2020-01-02T03:04:05Z".
std::string format_time(std::int64_t seconds);

}  // namespace rsakit
