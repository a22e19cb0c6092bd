#include <algorithm>
#include <iterator>
#include <utility>

#include <rsakit/error.hpp>
#include <rsakit/inspect.hpp>
#include <rsakit/text.hpp>

#include "inspect/nonstandard.hpp"
#include "ossl/hash.hpp"
#include "rsa/key/access.hpp"
#include "rsa/padding/pkcs1_signature.hpp"
#include "rsa/padding/schemes.hpp"

namespace rsakit::rsa {
namespace {

/// So many zero bytes before the salt of a PSS block come by chance once in 2^64.
constexpr std::size_t convincing_zeros = 8;

/// About one foreign signature in 2000 reads as PSS with the longest salt, under each key.
constexpr std::size_t most_keys_for_chance = 16;

/// The ways in which a digest is passed to a signer that then hashes it again.
std::vector<std::pair<const char*, std::string>> spellings(ByteView digest) {
    const std::string hex = encode(digest, TextCode::hex);
    std::string upper = hex;
    for (char& c : upper) c = c >= 'a' ? static_cast<char>(c - 'a' + 'A') : c;
    const std::string base64 = encode(digest, TextCode::base64);
    return {{"", std::string(digest.text())}, {" in hex", hex},
            {" in hex", hex + '\n'},          {" in hex", upper},
            {" in base64", base64},           {" in base64", base64 + '\n'}};
}

std::size_t index_of(const std::vector<Hash>& hashes, Hash hash) {
    return static_cast<std::size_t>(std::find(hashes.begin(), hashes.end(), hash) - hashes.begin());
}

}  // namespace

/// Lists the ways in which a block can be read. PKCS#1 v1.5 names its hash. PSS shows only the
/// length of its hash and the hash of its mask, and with the longest salt hardly even those.
class Inspector {
public:
    static std::vector<InspectedSignature> inspect(const std::vector<const PublicKey*>& keys,
                                                   const std::vector<ByteView>& signatures,
                                                   const SignaturePolicy& policy) {
        std::vector<InspectedSignature> results(signatures.size());
        for (const Pass pass : {Pass::as_given, Pass::reversed}) {
            for (std::size_t i = 0; i < keys.size(); ++i)
                Inspector(Access::state(*keys[i]), i, policy)
                    .add_readings(signatures, pass, results);
        }
        for (InspectedSignature& result : results) {
            result.trusts_chance_ = keys.size() <= most_keys_for_chance;
            std::stable_partition(
                result.readings_.begin(), result.readings_.end(),
                [](const Reading& reading) { return reading.if_matching == Outcome::valid; });
            for (const Reading& reading : result.readings_) {
                const Hash hash = hash_of(reading.scheme);
                if (index_of(result.hashes_, hash) == result.hashes_.size())
                    result.hashes_.push_back(hash);
            }
        }
        return results;
    }

private:
    using Reading = InspectedSignature::Reading;
    /// Windows's CryptoAPI writes the least significant byte first.
    enum class Pass { as_given, reversed };

    Inspector(const PublicState& key, std::size_t index, const SignaturePolicy& policy)
        : key_(key), index_(index), policy_(policy) {}

    static bool needs(Pass pass, const InspectedSignature& result) {
        if (pass == Pass::reversed && result.if_unreadable_.outcome != Outcome::foreign)
            return false;
        return std::none_of(
            result.readings_.begin(), result.readings_.end(), [&](const Reading& reading) {
                return reading.convincing &&
                       (pass == Pass::reversed || reading.if_matching == Outcome::valid);
            });
    }

    void add_readings(std::vector<ByteView> signatures, Pass pass,
                      std::vector<InspectedSignature>& results) const {
        std::vector<Bytes> altered(signatures.size());
        for (std::size_t i = 0; i < signatures.size(); ++i) {
            const ByteView given = std::exchange(signatures[i], {});
            if (!needs(pass, results[i])) continue;
            Outcome& fallback = results[i].if_unreadable_.outcome;
            if (pass == Pass::reversed) {
                if (given.size() != key_.bytes()) continue;
                altered[i].assign(std::reverse_iterator(given.end()),
                                  std::reverse_iterator(given.begin()));
                signatures[i] = altered[i];
            } else if (given.size() == key_.bytes()) {
                if (fallback != Outcome::nonstandard) fallback = Outcome::foreign;
                signatures[i] = given;
            } else if (given.size() + 1 == key_.bytes()) {
                if (fallback == Outcome::wrong_length) fallback = Outcome::one_byte_short;
                altered[i].resize(key_.bytes());
                std::copy(given.begin(), given.end(), altered[i].begin() + 1);
                signatures[i] = altered[i];
            }
        }
        key_.apply(signatures, [&](std::size_t i, ByteView block) {
            std::vector<Reading> readings = read(block);
            if (pass == Pass::as_given && !altered[i].empty()) {
                for (Reading& reading : readings) reading.if_matching = Outcome::one_byte_short;
            } else if (std::string fault = fault_in(signatures[i], block, readings, pass);
                       !fault.empty()) {
                results[i].if_unreadable_ = {Outcome::nonstandard, {}, index_, std::move(fault)};
            }
            if (pass == Pass::as_given)
                std::move(readings.begin(), readings.end(),
                          std::back_inserter(results[i].readings_));
        });
    }

    static std::string fault_in(ByteView signature, ByteView block,
                                const std::vector<Reading>& readings, Pass pass) {
        if (!readings.empty() && readings.front().convincing)
            return pass == Pass::reversed
                       ? "its bytes are in reverse order, as Windows's CryptoAPI writes them"
                       : "";
        // Anybody can raise a small number to a small power.
        const ByteView top = signature.subview(0, convincing_zeros);
        const bool small =
            std::all_of(top.begin(), top.end(), [](std::uint8_t byte) { return byte == 0; });
        return small || pass == Pass::reversed ? "" : describe_nonstandard(block);
    }

    std::vector<Reading> read(ByteView block) const {
        std::vector<SignatureScheme> schemes = read_pkcs1(block);
        bool convinced = !schemes.empty();
        if (!convinced) schemes = read_pss(block, convinced);
        std::vector<Reading> readings;
        readings.reserve(schemes.size());
        for (const SignatureScheme& scheme : schemes)
            readings.push_back({scheme,
                                rule(scheme),
                                index_,
                                key_.bits(),
                                {block.begin(), block.end()},
                                convinced});
        return readings;
    }

    static std::vector<SignatureScheme> read_pkcs1(ByteView block) {
        for (const Hash hash : ossl::all_hashes) {
            const ByteView digest = block.subview(block.size() - digest_size(hash));
            if (pkcs1_signature::matches(block, hash, digest)) return {Pkcs1v15{hash}};
        }
        return {};
    }

    /// What the policy accepts is tried first and in full; the rest only words the refusal.
    std::vector<SignatureScheme> read_pss(ByteView block, bool& convinced) const {
        std::vector<SignatureScheme> schemes;
        const auto attempt = [&](Hash hash, Hash mgf1_hash) {
            const pss::Format format{key_.bits(), hash, mgf1_hash};
            const std::optional<std::size_t> salt = pss::salt_length(block, format);
            if (!salt) return;
            const bool convincing = *salt + convincing_zeros <= *pss::max_salt_length(format);
            const bool usual =
                mgf1_hash == hash || mgf1_hash == Hash::sha1 || accepts_hashes(hash, mgf1_hash);
            if (!convincing && (convinced || !usual)) return;
            if (convincing && !convinced) schemes.clear();  // Those were chance.
            convinced = convinced || convincing;
            schemes.emplace_back(Pss{hash, mgf1_hash, salt});
        };
        for (const Hash hash : policy_.hashes) attempt(hash, accepted_mgf1_hash(hash));
        for (const Hash hash : ossl::all_hashes) {
            if (!convinced && !accepts_hashes(hash, hash)) attempt(hash, hash);
        }
        if (convinced) return schemes;
        for (const Hash hash : ossl::all_hashes) {
            for (const Hash mgf1_hash : ossl::all_hashes) {
                if (mgf1_hash != hash && !accepts_hashes(hash, mgf1_hash)) attempt(hash, mgf1_hash);
            }
        }
        return schemes;
    }

    bool accepts_hash(Hash hash) const {
        return index_of(policy_.hashes, hash) < policy_.hashes.size();
    }
    Hash accepted_mgf1_hash(Hash hash) const {
        return policy_.mgf1_hash.value_or(key_.pss_limits ? key_.pss_limits->mgf1_hash : hash);
    }
    bool accepts_hashes(Hash hash, Hash mgf1_hash) const {
        return accepts_hash(hash) && mgf1_hash == accepted_mgf1_hash(hash);
    }

    Outcome rule(const SignatureScheme& scheme) const {
        if (!key_allows(key_, scheme)) return Outcome::forbidden_by_key;
        const Pss* pss = std::get_if<Pss>(&scheme);
        const bool accepted =
            pss == nullptr ? policy_.pkcs1 && accepts_hash(hash_of(scheme))
                           : policy_.pss && accepts_hashes(pss->hash, *pss->mgf1_hash) &&
                                 (!policy_.salt_length || policy_.salt_length == pss->salt_length);
        return accepted ? Outcome::valid : Outcome::outside_policy;
    }

    const PublicState& key_;
    std::size_t index_;
    const SignaturePolicy& policy_;
};

}  // namespace rsakit::rsa

namespace rsakit {

bool InspectedSignature::Reading::matches(ByteView digest) const {
    const Pss* pss = std::get_if<Pss>(&scheme);
    if (pss == nullptr) return rsa::pkcs1_signature::matches(block, rsa::hash_of(scheme), digest);
    return rsa::pss::matches(block, {modulus_bits, pss->hash, *pss->mgf1_hash}, digest,
                             *pss->salt_length, *pss->salt_length);
}

std::string InspectedSignature::Reading::sign_of_double_hashing(ByteView digest) const {
    const Hash hash = rsa::hash_of(scheme);
    for (const auto& [form, text] : rsa::spellings(digest)) {
        if (matches(ossl::hash(hash, text)))
            return std::string("its maker signed the message's digest") + form +
                   " as if that were the message";
    }
    if (std::holds_alternative<Pss>(scheme)) return {};  // It does not show the digest.
    for (const auto& [form, text] :
         rsa::spellings(ByteView(block).subview(block.size() - digest.size()))) {
        if (ByteView(ossl::hash(hash, text)).text() == digest.text())
            return std::string("what was given as the message is its digest") + form;
    }
    return {};
}

Verdict InspectedSignature::judge(const std::vector<Bytes>& digests) const {
    const auto fits = [](const Bytes& digest, Hash hash) {
        return digest.size() == digest_size(hash);
    };
    if (!std::equal(digests.begin(), digests.end(), hashes_.begin(), hashes_.end(), fits)) {
        throw Error(ErrorCode::usage, "the digests are not those that the signature asked for");
    }
    const auto digest_for = [&](const Reading& reading) -> const Bytes& {
        return digests[rsa::index_of(hashes_, rsa::hash_of(reading.scheme))];
    };
    for (const Reading& reading : readings_) {
        if (reading.matches(digest_for(reading)))
            return {reading.if_matching, reading.scheme, reading.key};
    }
    const Reading* likeliest = nullptr;
    for (const Reading& reading : readings_) {
        if (reading.if_matching == Outcome::one_byte_short) continue;
        if (std::string detail = reading.sign_of_double_hashing(digest_for(reading));
            !detail.empty())
            return {Outcome::hashed_twice, reading.scheme, reading.key, std::move(detail)};
        if (likeliest == nullptr || (reading.convincing && !likeliest->convincing))
            likeliest = &reading;
    }
    const bool guesses = trusts_chance_ && if_unreadable_.outcome == Outcome::foreign;
    if (likeliest == nullptr || !(likeliest->convincing || guesses)) return if_unreadable_;
    return {Outcome::changed_message, likeliest->scheme, likeliest->key};
}

std::vector<InspectedSignature> inspect(const PublicKey& key,
                                        const std::vector<ByteView>& signatures,
                                        const SignaturePolicy& policy) {
    return rsa::Inspector::inspect({&key}, signatures, policy);
}

std::vector<InspectedSignature> inspect(const KeySet& keys, const std::vector<ByteView>& signatures,
                                        const SignaturePolicy& policy) {
    std::vector<const PublicKey*> members;
    members.reserve(keys.keys.size());
    for (const StoredKey& key : keys.keys) members.push_back(&key.public_key);
    return rsa::Inspector::inspect(members, signatures, policy);
}

}  // namespace rsakit
