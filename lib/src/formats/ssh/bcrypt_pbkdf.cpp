// Provos and Mazieres, "A Future-Adaptable Password Scheme", as adapted for OpenBSD.
#include "formats/ssh/bcrypt_pbkdf.hpp"

#include <array>
#include <tuple>
#include <utility>
#include <vector>

#include "base/lasting.hpp"
#include "base/limb.hpp"
#include "formats/text/big_endian.hpp"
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

/// A fixed-point number, most significant limb first: the whole part, the tables, and a guard limb
/// for the error of one unit in each of fewer than 2^14 terms.
constexpr std::size_t fixed_limbs = 1 + sizeof(Tables) / sizeof(Limb) + 1;

/// Adds factor * atan(1/x), by its Taylor series, to limbs whose carries are not yet propagated.
void add_arctangent(std::vector<SignedDoubleLimb>& sum, int factor, Limb x) {
    const auto divide = [](Limb& remainder, Limb limb, Limb divisor) {
        const Limb quotient = low_limb((DoubleLimb{remainder} << limb_bits | limb) / divisor);
        remainder = limb - quotient * divisor;
        return quotient;
    };
    std::vector<Limb> power(fixed_limbs);
    power[0] = x * static_cast<Limb>(factor < 0 ? -factor : factor);
    bool negative = factor < 0;
    for (Limb k = 1, first = 0; first < fixed_limbs; k += 2, negative = !negative) {
        Limb power_remainder = 0;
        Limb term_remainder = 0;
        for (std::size_t i = first; i < fixed_limbs; ++i) {
            power[i] = divide(power_remainder, power[i], x * x);
            const SignedDoubleLimb term = divide(term_remainder, power[i], k);
            sum[i] += negative ? -term : term;
        }
        if (power[first] == 0) ++first;
    }
}

/// Blowfish starts from the fraction of pi, here by Machin's 16 atan(1/5) - 4 atan(1/239).
Tables digits_of_pi() {
    std::vector<SignedDoubleLimb> pi(fixed_limbs);
    add_arctangent(pi, 16, 5);
    add_arctangent(pi, -4, 239);
    for (std::size_t i = fixed_limbs - 1; i > 0; --i) pi[i - 1] += pi[i] >> limb_bits;
    Tables tables{};
    for (std::size_t i = 0; i < tables.size(); ++i) {
        tables[i] = static_cast<std::uint32_t>(pi[1 + i / 2] >> (i % 2 == 0 ? 32 : 0));
    }
    return tables;
}

template <std::size_t Count>
std::array<std::uint32_t, Count> to_words(ByteView bytes) noexcept {
    std::array<std::uint32_t, Count> words{};
    for (std::size_t i = 0; i < Count; ++i) {
        words[i] = static_cast<std::uint32_t>(read_big_endian(bytes.subview(4 * i, 4)));
    }
    return words;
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
