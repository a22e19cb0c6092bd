// A signature or encryption scheme, checked against the key that it is used with.
#pragma once

#include <optional>

#include "rsa/key/public_state.hpp"
#include "rsa/padding/block.hpp"
#include "rsa/padding/pss.hpp"

namespace rsakit::rsa {

/// Whether the key's purposes, and the restrictions of an RSA-PSS key, allow the scheme.
bool key_allows(const PublicState& key, const SignatureScheme& scheme) noexcept;

/// What a batch of signatures is made from, or checked against.
enum class Given { messages, digests };

class SignatureCoding {
public:
    /// Fills in what the scheme leaves open. Throws a key error if the key does not allow it.
    SignatureCoding(const PublicState& key, const SignatureScheme& scheme);

    Hash hash() const noexcept { return format_.hash; }
    /// How many random bytes encode() takes.
    std::size_t salt_length() const noexcept { return salt_length_; }

    /// Throws a usage error if the key is too small to sign with this hash and salt.
    void require_room() const;

    /// All three throw a usage error for a digest of the wrong size.
    void require_size(ByteView digest) const;
    void encode(ByteSpan block, ByteView digest, ByteView salt) const;
    /// An empty block, standing for a signature out of range, matches nothing.
    bool matches(ByteView block, ByteView digest) const;

    /// Empty unless the scheme is PSS and the block has its form, with a salt of any length.
    std::optional<std::size_t> salt_length_in(ByteView block) const;

private:
    bool pss_;
    pss::Format format_;
    std::size_t salt_length_ = 0;
    std::size_t min_salt_ = 0;  ///< What verification accepts.
    std::size_t max_salt_ = SIZE_MAX;
};

/// The longest message. Throws a key error for an RSA-PSS key, and a usage error if the key is too
/// small for the scheme.
std::size_t message_room(const PublicState& key, const EncryptionScheme& scheme);

/// Pads with fresh randomness. Throws a usage error if the message does not fit.
void encode_message(ByteSpan block, const PublicState& key, const EncryptionScheme& scheme,
                    ByteView message);

}  // namespace rsakit::rsa
