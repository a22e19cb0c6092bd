#include <algorithm>
#include <iterator>
#include <utility>

#include <rsakit/error.hpp>
#include <rsakit/inspect.hpp>
#include <rsakit/text.hpp>

#include "inspect/block_reader.hpp"
#include "inspect/nonstandard.hpp"
#include "ossl/hash.hpp"
#include "rsa/key/access.hpp"
#include "rsa/padding/pkcs1_signature.hpp"
#include "rsa/padding/schemes.hpp"

namespace rsakit::rsa {
namespace {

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

/// Where the policy leaves a choice of scheme or of hash, a JWK's `alg` makes it.
SignaturePolicy policy_for(const KeyUses& key, SignaturePolicy policy) {
    const std::optional<SignatureScheme> named = signature_scheme_of(key);
    if (!named) return policy;
    if (policy.pkcs1 && policy.pss) {
        policy.pss = std::holds_alternative<Pss>(*named);
        policy.pkcs1 = !policy.pss;
    }
    std::vector<Hash>& hashes = policy.hashes;
    const auto is_other = [&](Hash hash) { return hash != hash_of(*named); };
    if (hashes.size() > 1)
        hashes.erase(std::remove_if(hashes.begin(), hashes.end(), is_other), hashes.end());
    return policy;
}

/// Calls `use(BlockReader)` for the key at this place in a set. A key keeps tables of many times
/// its size, so all but the first keys of a set are tried on a copy, which takes its tables with
/// it.
template <class Use>
void with_reader(const PublicKey& key, std::size_t place, const SignaturePolicy& policy, Use use) {
    constexpr std::size_t most_keys_with_tables = 256;
    const PublicState& state = Access::state(key);
    if (place < most_keys_with_tables) return use(BlockReader(state, policy));
    use(BlockReader(PublicState(state), policy));
}

/// Empty unless the block shows that the key's owner made a signature that we do not accept.
std::string fault_in(ByteView signature, ByteView block) {
    // Anybody can raise a small number to a small power.
    const ByteView top = signature.subview(0, convincing_zeros);
    const bool small = std::all_of(top.begin(), top.end(), [](auto byte) { return byte == 0; });
    return small ? "" : describe_nonstandard(block);
}

}  // namespace

/// Opens a batch of signatures under one key after another. Only read() can lead to acceptance; the
/// later steps look for the cause of a failure.
class Inspector {
public:
    explicit Inspector(const std::vector<ByteView>& signatures)
        : signatures_(signatures), results_(signatures.size()) {}

    /// As they are given, and with a zero in front of those that are one byte short.
    void read(const BlockReader& reader, std::size_t member) {
        const std::size_t size = reader.key().bytes();
        std::vector<Bytes> padded(results_.size());
        std::vector<ByteView> chosen(results_.size());
        for (std::size_t i = 0; i < results_.size(); ++i) {
            if (is_accepted(i)) continue;
            Outcome& fallback = results_[i].if_unreadable_.outcome;
            if (signatures_[i].size() == size) {
                if (fallback != Outcome::nonstandard) fallback = Outcome::foreign;
                chosen[i] = signatures_[i];
            } else if (signatures_[i].size() + 1 == size) {
                if (fallback == Outcome::wrong_length) fallback = Outcome::one_byte_short;
                padded[i].resize(size);
                std::copy(signatures_[i].begin(), signatures_[i].end(), padded[i].begin() + 1);
                chosen[i] = padded[i];
            }
        }
        reader.key().apply(chosen, [&](std::size_t i, ByteView block) {
            const bool whole = padded[i].empty();
            const BlockReadings found = reader.read(block);
            for (const SignatureScheme& scheme : found.schemes) {
                results_[i].readings_.push_back(
                    {scheme, whole ? reader.outcome_of(scheme) : Outcome::one_byte_short, member,
                     reader.key().bits(), Bytes(block.begin(), block.end()), found.convincing});
            }
            if (!whole || found.convincing) return;
            if (std::string fault = fault_in(signatures_[i], block); !fault.empty())
                results_[i].if_unreadable_ = {Outcome::nonstandard, {}, member, std::move(fault)};
        });
    }

    /// Windows's CryptoAPI writes the least significant byte first.
    void try_reversed(const BlockReader& reader, std::size_t member) {
        std::vector<Bytes> reversed(results_.size());
        for (std::size_t i = 0; i < results_.size(); ++i) {
            if (!is_unexplained(i, reader)) continue;
            reversed[i].assign(signatures_[i].begin(), signatures_[i].end());
            std::reverse(reversed[i].begin(), reversed[i].end());
        }
        const char* fault = "its bytes are in reverse order, as Windows's CryptoAPI writes them";
        reader.key().apply({reversed.begin(), reversed.end()}, [&](std::size_t i, ByteView block) {
            if (reader.read(block).convincing)
                results_[i].if_unreadable_ = {Outcome::nonstandard, {}, member, fault};
        });
    }

    /// For an entry of the set that is a sound RSA key but no member.
    void try_excluded(const BlockReader& reader, const KeySet& set, const ExcludedKey& entry) {
        std::vector<ByteView> chosen(results_.size());
        for (std::size_t i = 0; i < results_.size(); ++i) {
            if (is_unexplained(i, reader)) chosen[i] = signatures_[i];
        }
        reader.key().apply(chosen, [&](std::size_t i, ByteView block) {
            if (reader.read(block).convincing)
                results_[i].if_unreadable_ = {Outcome::foreign, {}, {}, set.explain(entry)};
        });
    }

    bool has_accepted_all() const {
        for (std::size_t i = 0; i < results_.size(); ++i) {
            if (!is_accepted(i)) return false;
        }
        return true;
    }

    std::vector<InspectedSignature> finish(std::size_t key_count) {
        for (InspectedSignature& result : results_) {
            result.trusts_chance_ =
                key_count <= most_keys_for_chance && result.if_unreadable_.detail.empty();
            std::stable_partition(
                result.readings_.begin(), result.readings_.end(),
                [](const Reading& reading) { return reading.if_matching == Outcome::valid; });
            for (const Reading& reading : result.readings_) {
                const Hash hash = hash_of(reading.scheme);
                if (index_of(result.hashes_, hash) == result.hashes_.size())
                    result.hashes_.push_back(hash);
            }
        }
        return std::move(results_);
    }

private:
    using Reading = InspectedSignature::Reading;

    /// Whether a key is known to have made it, under a scheme that is accepted.
    bool is_accepted(std::size_t i) const {
        const std::vector<Reading>& readings = results_[i].readings_;
        return std::any_of(readings.begin(), readings.end(), [](const Reading& reading) {
            return reading.convincing && reading.if_matching == Outcome::valid;
        });
    }

    /// Whether it has the size of the reader's key, and no key is known to have made it.
    bool is_unexplained(std::size_t i, const BlockReader& reader) const {
        const std::vector<Reading>& readings = results_[i].readings_;
        return signatures_[i].size() == reader.key().bytes() &&
               results_[i].if_unreadable_.detail.empty() &&
               std::none_of(readings.begin(), readings.end(),
                            [](const Reading& reading) { return reading.convincing; });
    }

    const std::vector<ByteView>& signatures_;
    std::vector<InspectedSignature> results_;
};

}  // namespace rsakit::rsa

namespace rsakit {

bool InspectedSignature::Reading::matches(ByteView digest) const {
    const Pss* pss = std::get_if<Pss>(&scheme);
    if (pss == nullptr) return rsa::pkcs1_signature::matches(block, hash_of(scheme), digest);
    return rsa::pss::matches(block, {modulus_bits, pss->hash, *pss->mgf1_hash}, digest,
                             *pss->salt_length, *pss->salt_length);
}

std::string InspectedSignature::Reading::sign_of_double_hashing(ByteView digest) const {
    const Hash hash = hash_of(scheme);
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
        return digests[rsa::index_of(hashes_, hash_of(reading.scheme))];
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
    const rsa::BlockReader reader(rsa::Access::state(key), policy);
    rsa::Inspector inspector(signatures);
    inspector.read(reader, 0);
    inspector.try_reversed(reader, 0);
    return inspector.finish(1);
}

std::vector<InspectedSignature> inspect(const KeySet& keys, const std::vector<ByteView>& signatures,
                                        const SignaturePolicy& policy) {
    keys.check_revocations();
    // A set that was only loaded may still hold keys that must not verify.
    std::vector<std::size_t> members;
    for (std::size_t i = 0; i < keys.keys.size(); ++i) {
        if (!exclusion_of(keys.keys[i], Operation::verify)) members.push_back(i);
    }

    rsa::Inspector inspector(signatures);
    for (const auto step : {&rsa::Inspector::read, &rsa::Inspector::try_reversed}) {
        for (const std::size_t i : members) {
            if (inspector.has_accepted_all()) break;
            const StoredKey& key = keys.keys[i];
            rsa::with_reader(key.public_key, i, rsa::policy_for(key, policy),
                             [&](const rsa::BlockReader& reader) { (inspector.*step)(reader, i); });
        }
    }
    for (std::size_t i = 0; i < keys.excluded.size() && !inspector.has_accepted_all(); ++i) {
        const ExcludedKey& entry = keys.excluded[i];
        if (!entry.public_key) continue;
        rsa::with_reader(*entry.public_key, i, policy, [&](const rsa::BlockReader& reader) {
            inspector.try_excluded(reader, keys, entry);
        });
    }
    return inspector.finish(members.size());
}

}  // namespace rsakit
