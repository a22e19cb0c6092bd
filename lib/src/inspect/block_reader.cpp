#include "inspect/block_reader.hpp"

#include <algorithm>

#include "ossl/hash.hpp"
#include "rsa/padding/pkcs1_signature.hpp"
#include "rsa/padding/schemes.hpp"

namespace rsakit::rsa {

BlockReadings BlockReader::read(ByteView block) const {
    for (const Hash hash : ossl::all_hashes) {
        const ByteView digest = block.subview(block.size() - digest_size(hash));
        if (pkcs1_signature::matches(block, hash, digest)) return {{Pkcs1v15{hash}}, true};
    }

    // What the policy accepts is tried first and in full; the rest only words the refusal.
    BlockReadings found;
    for (const Hash hash : policy_.hashes) try_pss(block, hash, accepted_mgf1_hash(hash), found);
    for (const Hash hash : ossl::all_hashes) {
        if (!found.convincing && !accepts(hash, hash)) try_pss(block, hash, hash, found);
    }
    if (found.convincing) return found;
    for (const Hash hash : ossl::all_hashes) {
        for (const Hash mgf1_hash : ossl::all_hashes) {
            if (mgf1_hash != hash && !accepts(hash, mgf1_hash))
                try_pss(block, hash, mgf1_hash, found);
        }
    }
    return found;
}

// A salt that fills nearly all the room leaves too few zeros to convince. Such a reading is kept
// only for hashes that are used together, and only until a convincing one shows it to be chance.
void BlockReader::try_pss(ByteView block, Hash hash, Hash mgf1_hash, BlockReadings& found) const {
    const pss::Format format{key_->bits(), hash, mgf1_hash};
    const std::optional<std::size_t> salt = pss::salt_length(block, format);
    if (!salt) return;
    const bool convincing = *salt + convincing_zeros <= pss::max_salt_length(format).value();
    const bool usual = mgf1_hash == hash || mgf1_hash == Hash::sha1 || accepts(hash, mgf1_hash);
    if (!convincing && (found.convincing || !usual)) return;
    if (convincing && !found.convincing) found = {{}, true};
    found.schemes.emplace_back(Pss{hash, mgf1_hash, salt});
}

Outcome BlockReader::outcome_of(const SignatureScheme& scheme) const {
    if (!key_allows(*key_, scheme)) return Outcome::forbidden_by_key;
    const Pss* pss = std::get_if<Pss>(&scheme);
    const bool accepted =
        pss == nullptr ? policy_.pkcs1 && accepts(hash_of(scheme))
                       : policy_.pss && accepts(pss->hash, pss->mgf1_hash.value()) &&
                             (!policy_.salt_length || policy_.salt_length == pss->salt_length);
    return accepted ? Outcome::valid : Outcome::outside_policy;
}

bool BlockReader::accepts(Hash hash) const {
    return std::count(policy_.hashes.begin(), policy_.hashes.end(), hash) != 0;
}

bool BlockReader::accepts(Hash hash, Hash mgf1_hash) const {
    return accepts(hash) && mgf1_hash == accepted_mgf1_hash(hash);
}

Hash BlockReader::accepted_mgf1_hash(Hash hash) const {
    return policy_.mgf1_hash.value_or(key_->pss_limits ? key_->pss_limits->mgf1_hash : hash);
}

}  // namespace rsakit::rsa
