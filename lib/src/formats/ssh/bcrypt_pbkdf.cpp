// Provos and Mazieres, "A Future-Adaptable Password Scheme", as adapted for OpenBSD.
#include "formats/ssh/bcrypt_pbkdf.hpp"

#include <array>
#include <tuple>
#include <utility>
#include <vector>

#include "base/lasting.hpp"
#include "formats/text/big_endian.hpp"
#include "num/limbs.hpp"
#include "num/nat.hpp"
#include "ossl/hash.hpp"

namespace rsakit::formats {
namespace {

constexpr std::size_t subkey_count = 18;
constexpr std::size_t box_size = 256;
constexpr std::size_t hash_size = 32;

/// Blowfish's subkeys, followed by its four S-boxes.
using Tables = std::array<std::uint32_t, subkey_count + 4 * box_size>;
/// A SHA-512 hash, as the words that Blowfish cycles through.
using KeyWords = std::array<std::uint32_t, 16>;

template <std::size_t Count>
std::array<std::uint32_t, Count> to_words(ByteView bytes) noexcept {
    std::array<std::uint32_t, Count> words{};
    for (std::size_t i = 0; i < Count; ++i) {
        words[i] = static_cast<std::uint32_t>(read_big_endian(bytes.subview(4 * i, 4)));
    }
    return words;
}

/// In fixed point, with a limb more than the tables have, for an error of under 2^44 units.
/// Each step adds two terms of the Taylor series, 1/(k x^k) - 1/((k + 2) x^(k + 2)).
Nat arctangent_of_inverse(Limb x) {
    Nat power = Nat(x) << (8 * sizeof(Tables) + limb_bits);
    Nat part;
    std::vector<Limb> sum(power.size()), carries(power.size());
    for (Limb k = 1; !power.is_zero(); k += 4) {
        power.divide_by(x * x * x * x);
        part = power;
        part.divide_by(k * (k + 2));
        carries[part.size()] += limbs::add_product(sum.data(), part, x * x * (k + 2) - k);
    }
    return Nat(sum) + Nat(carries);
}

/// Blowfish starts from the fraction of pi, here by Machin's formula.
Tables digits_of_pi() {
    const Bytes pi = (16 * arctangent_of_inverse(5) - 4 * arctangent_of_inverse(239)).to_bytes();
    return to_words<std::tuple_size_v<Tables>>(ByteView(pi).subview(1));
}

class Blowfish {
public:
    Blowfish() : tables_(lasting([] { return digits_of_pi(); })) {}
    Blowfish(const Blowfish&) = delete;
    Blowfish& operator=(const Blowfish&) = delete;
    ~Blowfish() { wipe(tables_.data(), sizeof tables_); }

    std::pair<std::uint32_t, std::uint32_t> encrypt(std::uint32_t left,
                                                    std::uint32_t right) const noexcept {
        left ^= tables_[0];
#pragma GCC unroll 8
        for (std::size_t round = 1; round < subkey_count - 1; round += 2) {
            right = (right ^ tables_[round]) ^ mix(left);
            left = (left ^ tables_[round + 1]) ^ mix(right);
        }
        return {right ^ tables_[subkey_count - 1], left};
    }

    /// The paper's ExpandKey. With no salt it is Blowfish's own key schedule.
    void expand(const KeyWords& key, const KeyWords& salt = {}) noexcept {
        for (std::size_t i = 0; i < subkey_count; ++i) tables_[i] ^= key[i % key.size()];
        std::uint32_t left = 0;
        std::uint32_t right = 0;
        for (std::size_t i = 0; i < tables_.size(); i += 2) {
            std::tie(left, right) =
                encrypt(left ^ salt[i % salt.size()], right ^ salt[(i + 1) % salt.size()]);
            tables_[i] = left;
            tables_[i + 1] = right;
        }
    }

private:
    std::uint32_t mix(std::uint32_t x) const noexcept {
        const auto box = [&](std::size_t which) {
            return tables_[subkey_count + which * box_size + (x >> (24 - 8 * which) & 0xff)];
        };
        return ((box(0) + box(1)) ^ box(2)) + box(3);
    }

    Tables tables_{};
};

ossl::Digest bcrypt_hash(ByteView hashed_passphrase, ByteView hashed_salt) {
    constexpr int repeats = 64;
    KeyWords passphrase = to_words<16>(hashed_passphrase);
    KeyWords salt = to_words<16>(hashed_salt);
    Blowfish cipher;
    cipher.expand(passphrase, salt);
    for (int i = 0; i < repeats; ++i) {
        cipher.expand(salt);
        cipher.expand(passphrase);
    }
    auto text = to_words<hash_size / 4>("OxychromaticBlowfishSwatDynamite");
    for (std::size_t at = 0; at < text.size(); at += 2) {
        for (int i = 0; i < repeats; ++i)
            std::tie(text[at], text[at + 1]) = cipher.encrypt(text[at], text[at + 1]);
    }
    ossl::Digest hash(hash_size);
    for (std::size_t i = 0; i < hash_size; ++i)
        hash.data()[i] = static_cast<std::uint8_t>(text[i / 4] >> (8 * (i % 4)));
    wipe(text.data(), sizeof text);
    wipe(passphrase.data(), sizeof passphrase);
    wipe(salt.data(), sizeof salt);
    return hash;
}

}  // namespace

// PBKDF2, except that the blocks' bytes are interleaved, so that no part of the key comes cheaper.
SecretBytes bcrypt_pbkdf(ByteView passphrase, ByteView salt, std::uint32_t rounds,
                         std::size_t size) {
    const ossl::Digest hashed_passphrase = ossl::hash(Hash::sha512, passphrase);
    const std::size_t blocks = divide_up(size, hash_size);
    SecretBytes key(size);
    for (std::size_t block = 0; block < blocks; ++block) {
        ossl::Digest hashed_salt = ossl::hash_parts(Hash::sha512, {salt, big_endian(block + 1, 4)});
        for (std::uint32_t round = 0; round < rounds; ++round) {
            const ossl::Digest hash = bcrypt_hash(hashed_passphrase, hashed_salt);
            for (std::size_t at = block; at < size; at += blocks) key[at] ^= hash[at / blocks];
            hashed_salt = ossl::hash(Hash::sha512, hash);
        }
    }
    return key;
}

}  // namespace rsakit::formats
