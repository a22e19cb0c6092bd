// Verifying when the scheme is not known beforehand, and saying why a signature fails.
// It uses public data only, and accepts by the same strict check as PublicKey::verify.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include <rsakit/key_set.hpp>
#include <rsakit/open_signature.hpp>
#include <rsakit/rsa.hpp>

namespace rsakit {

namespace rsa {
class Inspector;
}

/// Which signatures the verifier will accept. An RSA-PSS key narrows this further.
struct SignaturePolicy {
    bool pkcs1 = true;
    bool pss = true;
    std::vector<Hash> hashes = {Hash::sha256, Hash::sha384, Hash::sha512};
    /// Unset: the same as the message's hash, or what an RSA-PSS key asks for.
    std::optional<Hash> mgf1_hash = {};
    std::optional<std::size_t> salt_length = {};  ///< Unset: any.
};

/// Later releases may tell more kinds of failure apart. Only `valid` will ever be acceptance.
enum class Outcome {
    valid,
    changed_message,  ///< This key made the signature, but over other content.
    outside_policy,  ///< It matches the message, under a scheme, hash or salt that is not accepted.
    forbidden_by_key,  ///< The same, where the key's restrictions forbid it.
    one_byte_short,    ///< Most often a leading zero was dropped.
    wrong_length,      ///< Cut, padded, or made by a key of another size.
    foreign,           ///< Made by another key, or damaged.
    nonstandard,       ///< Made by this key, but not in an encoding that rsakit accepts.
    hashed_twice,      ///< One side took the message's digest for the message.
};

struct Verdict {
    Outcome outcome = Outcome::foreign;
    /// What the signature really uses, with every field of Pss set. Empty for `foreign`,
    /// `nonstandard` and `wrong_length`; set for `one_byte_short` only if a zero in front makes it
    /// match the message.
    std::optional<SignatureScheme> scheme = {};
    /// The member of the set that made the signature, where that shows. A single key is number 0.
    std::optional<std::size_t> key = {};
    /// For `nonstandard` and `hashed_twice`: what was found, in words for people. For `foreign`:
    /// KeySet::explain() of the excluded entry that made the signature, if one did.
    std::string detail = {};
};

/// A signature after the public operation, waiting for the digests of its message.
class InspectedSignature {
public:
    /// The hashes to run over the message, in one pass. Nearly always one: PSS with the longest
    /// salt may leave a few open, and a signature that is not this key's needs none.
    const std::vector<Hash>& hashes() const noexcept { return hashes_; }

    /// Takes one digest for each of hashes(), in that order.
    Verdict judge(const std::vector<Bytes>& digests) const;

private:
    friend class rsa::Inspector;

    /// One way to read the encoded message, and the outcome if the digest then matches.
    struct Reading {
        SignatureScheme scheme;
        Outcome if_matching;
        std::size_t key;
        std::size_t modulus_bits;
        Bytes block;
        bool convincing;  ///< Another key's signature would not read like this by chance.

        bool matches(ByteView digest) const;
        std::string sign_of_double_hashing(ByteView digest) const;
    };

    Verdict if_unreadable_ = {Outcome::wrong_length};
    bool trusts_chance_ = true;      ///< Among many keys, some reading is found by chance.
    std::vector<Reading> readings_;  ///< The accepted ones first.
    std::vector<Hash> hashes_;
};

/// Raw signatures of any length. The public operations run as one batch.
std::vector<InspectedSignature> inspect(const PublicKey& key,
                                        const std::vector<ByteView>& signatures,
                                        const SignaturePolicy& policy = {});
/// The same, where any member of the set that counts for Operation::verify may have signed. Where
/// the policy leaves a choice of scheme or of hash, a member's `alg` makes it.
std::vector<InspectedSignature> inspect(const KeySet& keys, const std::vector<ByteView>& signatures,
                                        const SignaturePolicy& policy = {});

}  // namespace rsakit
