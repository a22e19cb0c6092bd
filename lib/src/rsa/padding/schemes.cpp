#include "rsa/padding/schemes.hpp"

#include <algorithm>
#include <string>

#include <rsakit/error.hpp>

#include "ossl/hash.hpp"
#include "rsa/padding/oaep.hpp"
#include "rsa/padding/pkcs1_encryption.hpp"
#include "rsa/padding/pkcs1_signature.hpp"
#include "rsa/random.hpp"

namespace rsakit::rsa {
namespace {

std::string key_of(std::size_t bits) {
    return "a " + std::to_string(bits) + "-bit key";
}

[[noreturn]] void throw_too_small(std::size_t bits, const std::string& scheme, Hash hash) {
    throw Error(ErrorCode::usage, key_of(bits) + " is too small for " + scheme + " with " +
                                      hash_name(hash) + "; use a shorter hash or a larger key");
}

[[noreturn]] void throw_restricted(const PublicState& key) {
    std::string message = "this is an RSA-PSS key, which is only for PSS signatures";
    if (const auto& limits = key.pss_limits) {
        message += " with " + hash_name(limits->hash) + ", MGF1 with " +
                   hash_name(limits->mgf1_hash) + " and a salt of at least " +
                   std::to_string(limits->min_salt_length) + " bytes";
    }
    throw Error(ErrorCode::key, message);
}

void require_raw_block(const PublicState& key, ByteView message) {
    if (message.size() != key.bytes()) {
        throw Error(ErrorCode::usage, "raw RSA with " + key_of(key.bits()) + " takes exactly " +
                                          std::to_string(key.bytes()) + " bytes, not " +
                                          std::to_string(message.size()) +
                                          "; pad the message with zeros in front");
    }
    if (!key.in_range(message)) {
        throw Error(ErrorCode::usage,
                    "raw RSA takes a number less than the key's modulus; start the message with a "
                    "zero byte");
    }
}

}  // namespace

bool key_allows(const PublicState& key, const SignatureScheme& scheme) noexcept {
    if (!key.purposes.signatures) return false;
    const Pss* pss = std::get_if<Pss>(&scheme);
    if (pss == nullptr) return !key.pss_only;
    const auto& limits = key.pss_limits;
    return !limits || (pss->hash == limits->hash &&
                       pss->mgf1_hash.value_or(limits->mgf1_hash) == limits->mgf1_hash &&
                       pss->salt_length.value_or(SIZE_MAX) >= limits->min_salt_length);
}

SignatureCoding::SignatureCoding(const PublicState& key, const SignatureScheme& scheme)
    : pss_(std::holds_alternative<Pss>(scheme)) {
    if (!key.purposes.signatures)
        throw Error(ErrorCode::key,
                    "the key's \"use\", \"key_ops\" or \"alg\" rules out signatures");
    if (!key_allows(key, scheme)) throw_restricted(key);
    const Hash hash = hash_of(scheme);
    format_ = {key.bits(), hash, hash};
    if (!pss_) return;

    const Pss& pss = std::get<Pss>(scheme);
    format_.mgf1_hash = pss.mgf1_hash.value_or(hash);
    salt_length_ = digest_size(hash);
    if (key.pss_limits) {
        format_.mgf1_hash = key.pss_limits->mgf1_hash;
        salt_length_ = min_salt_ = key.pss_limits->min_salt_length;
    }
    if (pss.salt_length) salt_length_ = min_salt_ = max_salt_ = *pss.salt_length;
}

void SignatureCoding::require_room() const {
    const std::size_t bits = format_.modulus_bits;
    if (!pss_) {
        if (divide_up(bits, 8) >= pkcs1_signature::min_block_size(hash())) return;
        throw_too_small(bits, "a PKCS#1 v1.5 signature", hash());
    }
    const std::optional<std::size_t> longest = pss::max_salt_length(format_);
    if (!longest) throw_too_small(bits, "PSS", hash());
    if (salt_length_ > *longest) {
        throw Error(ErrorCode::usage, "PSS with " + hash_name(hash()) + " and " + key_of(bits) +
                                          " has room for a salt of at most " +
                                          std::to_string(*longest) + " bytes, not " +
                                          std::to_string(salt_length_));
    }
}

void SignatureCoding::require_size(ByteView digest) const {
    if (digest.size() == digest_size(hash())) return;
    throw Error(ErrorCode::usage, "a " + hash_name(hash()) + " digest has " +
                                      std::to_string(digest_size(hash())) + " bytes, not " +
                                      std::to_string(digest.size()));
}

void SignatureCoding::encode(ByteSpan block, ByteView digest, ByteView salt) const {
    require_size(digest);
    if (pss_) {
        pss::encode(block, format_, digest, salt);
    } else {
        pkcs1_signature::encode(block, hash(), digest);
    }
}

bool SignatureCoding::matches(ByteView block, ByteView digest) const {
    require_size(digest);
    if (block.empty()) return false;
    return pss_ ? pss::matches(block, format_, digest, min_salt_, max_salt_)
                : pkcs1_signature::matches(block, hash(), digest);
}

std::optional<std::size_t> SignatureCoding::salt_length_in(ByteView block) const {
    return pss_ && !block.empty() ? pss::salt_length(block, format_) : std::nullopt;
}

std::size_t message_room(const PublicState& key, const EncryptionScheme& scheme) {
    if (key.pss_only) throw_restricted(key);
    if (const Oaep* oaep = std::get_if<Oaep>(&scheme)) {
        const std::size_t overhead = oaep::overhead(oaep->hash);
        if (key.bytes() < overhead) throw_too_small(key.bits(), "OAEP", oaep->hash);
        return key.bytes() - overhead;
    }
    return key.bytes() - (std::holds_alternative<Raw>(scheme) ? 0 : pkcs1_encryption::overhead);
}

void encode_message(ByteSpan block, const PublicState& key, const EncryptionScheme& scheme,
                    ByteView message) {
    const std::size_t room = message_room(key, scheme);
    if (std::holds_alternative<Raw>(scheme)) {
        require_raw_block(key, message);
        std::copy(message.begin(), message.end(), block.begin());
    } else if (message.size() > room) {
        throw Error(ErrorCode::usage,
                    "the message is too long: " + key_of(key.bits()) + " holds at most " +
                        std::to_string(room) +
                        " bytes with this padding; the age format takes any size");
    } else if (const Oaep* oaep = std::get_if<Oaep>(&scheme)) {
        ossl::Digest seed(digest_size(oaep->hash));
        fill_with_secrets(seed.data(), seed.size());
        oaep::encode(block, *oaep, message, seed);
    } else {
        pkcs1_encryption::encode(block, message,
                                 pkcs1_encryption::random_padding(block.size(), message.size()));
    }
}

}  // namespace rsakit::rsa
