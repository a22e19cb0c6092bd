#include <algorithm>
#include <set>

#include <rsakit/error.hpp>
#include <rsakit/key_set.hpp>
#include <rsakit/wording.hpp>

#include "keyio/find_key.hpp"
#include "keyio/jwk/jwk.hpp"
#include "keyio/write_key.hpp"
#include "num/limbs.hpp"
#include "rsa/key/factor.hpp"
#include "rsa/key/keys.hpp"
#include "rsa/key/private_exponent.hpp"
#include "rsa/stack_wiper.hpp"

namespace rsakit {
namespace {

using Sentences = std::vector<std::string>;

/// For a key that has its primes but not d.
keyio::KeyMaterial with_exponent(keyio::KeyMaterial material) {
    rsa::make_public_key(material);  // Bounds the sizes of n and e.
    const Nat e = Nat::from_bytes(material.e);
    std::vector<ByteView> given = {material.p, material.q};
    for (const OtherPrime& other : material.other_primes) given.emplace_back(other.prime);
    rsa::require_supported_prime_count(given.size());
    std::vector<SecretNat> primes;
    SecretNat product(Nat(1));
    for (const ByteView prime : given) {
        primes.push_back(SecretNat::from_bytes(prime.subview(0, material.n.size() + 1)));
        product = secret::multiply(product, primes.back());
    }
    // Every key that loads passes.
    const bool factors = limbs::equal(product, Nat::from_bytes(material.n)).declassify();
    const auto d = factors ? rsa::private_exponent(primes, e) : std::nullopt;
    if (!d) throw Error(ErrorCode::key, "the key is damaged: its primes do not fit n and e");
    material.d = d->to_bytes(material.n.size());
    return material;
}

StoredKey validate(const keyio::KeyMaterial& material, const Options& options) {
    std::optional<PrivateKey> key;
    if (!material.is_private() && !material.p.empty())
        return validate(with_exponent(material), options);
    if (material.is_private()) key = rsa::make_private_key(material, options);
    return {key ? key->public_key() : rsa::make_public_key(material, options),
            key,
            material.comment,
            material.form,
            material.encrypted,
            material.certificate,
            material.uses.alg,
            material.uses.use,
            material.uses.key_ops};
}

std::string describe(const StoredKey& key) {
    return (key.name.empty() ? "" : quote(key.name) + ", ") +
           std::to_string(key.public_key.bits()) + "-bit " +
           (key.private_key ? "private" : "public") + " key " +
           key.public_key.fingerprint(Fingerprint::ssh) + " (" + key.form + ")";
}

std::string listing(const std::vector<StoredKey>& keys, const Sentences& others) {
    constexpr std::size_t most_listed = 8;
    const std::size_t count = keys.size() + others.size();
    std::string text;
    for (std::size_t i = 0; i < std::min(count, most_listed); ++i) {
        text += (i == 0 ? "" : "; ") + std::to_string(i + 1) + ") " +
                (i < keys.size() ? describe(keys[i]) : others[i - keys.size()]);
    }
    return count > most_listed ? text + "; and " + std::to_string(count - most_listed) + " more"
                               : text;
}

std::size_t count_different(const std::vector<StoredKey>& keys) {
    if (keys.size() < 2) return keys.size();
    std::set<std::pair<Bytes, Bytes>> different;
    for (const StoredKey& key : keys) {
        KeyNumbers numbers = key.public_key.to_numbers();
        different.emplace(std::move(numbers.n), std::move(numbers.e));
    }
    return different.size();
}

/// A fingerprint outranks a name, which anybody who adds a key to a file may choose.
int rank_as(const StoredKey& key, std::string_view kid) {
    constexpr std::size_t thumbprint_size = 43;
    const auto is = [&](Fingerprint kind) { return key.public_key.fingerprint(kind) == kid; };
    const bool fingerprint = kid.substr(0, 7) == "SHA256:"
                                 ? is(Fingerprint::ssh) || is(Fingerprint::spki)
                                 : kid.size() == thumbprint_size && is(Fingerprint::jwk);
    return (fingerprint ? 2 : 0) + (!kid.empty() && key.name == kid ? 1 : 0);
}

template <class T>
void move_to_end(std::vector<T>& to, std::vector<T>& from) {
    to.insert(to.end(), std::make_move_iterator(from.begin()), std::make_move_iterator(from.end()));
}

}  // namespace

KeySet KeySet::load(ByteView contents, KeyPart part, const PassphraseSource& passphrase,
                    const Options& options) {
    const rsa::StackWiper wiper;
    keyio::FoundKeys found = keyio::find_keys(contents, part, passphrase);
    KeySet set;
    set.keys.reserve(found.keys.size());
    for (const keyio::KeyMaterial& material : found.keys) {
        try {
            set.keys.push_back(validate(material, options));
        } catch (const Error& error) {
            if (error.code() != ErrorCode::key) throw;
            found.left_out.push_back(keyio::unreadable(material, error.what()));
        }
    }
    if (set.keys.empty()) throw Error(ErrorCode::key, found.left_out.back().reason);
    for (const keyio::LeftOut& key : found.left_out) {
        set.left_out.push_back(key.sentence);
        if (key.why == keyio::LeftOut::unreadable) set.unreadable_.push_back(key.sentence);
    }
    return set;
}

void KeySet::add(KeySet other) {
    move_to_end(keys, other.keys);
    move_to_end(left_out, other.left_out);
    move_to_end(unreadable_, other.unreadable_);
}

KeySet KeySet::named(std::string_view kid) const {
    KeySet chosen;
    int best = 1;
    for (const StoredKey& key : keys) {
        const int rank = rank_as(key, kid);
        if (rank > best) chosen.keys.clear();
        best = std::max(best, rank);
        if (rank == best) chosen.keys.push_back(key);
    }
    const auto with_name = [start = quote(kid) + " ("](const Sentences& all) {
        Sentences some;
        std::copy_if(all.begin(), all.end(), std::back_inserter(some),
                     [&](const std::string& sentence) { return sentence.rfind(start, 0) == 0; });
        return some;
    };
    if (best == 1) {
        chosen.left_out = with_name(left_out);
        chosen.unreadable_ = with_name(unreadable_);
    }
    if (!chosen.keys.empty()) return chosen;
    if (!chosen.left_out.empty()) throw Error(ErrorCode::key, chosen.left_out.front());
    throw Error(ErrorCode::key, "no key has the name or fingerprint " + quote(kid) +
                                    "; the keys are: " + listing(keys, left_out));
}

const StoredKey& KeySet::only() const {
    if (keys.empty()) throw Error(ErrorCode::key, "the set holds no key");
    if (const std::size_t count = count_different(keys) + unreadable_.size(); count > 1) {
        throw Error(ErrorCode::key, "there are " + std::to_string(count) +
                                        " different keys; pick one by its name or fingerprint "
                                        "(--kid): " +
                                        listing(keys, unreadable_));
    }
    const auto secret = std::find_if(keys.begin(), keys.end(),
                                     [](const StoredKey& key) { return key.private_key; });
    return secret == keys.end() ? keys.front() : *secret;
}

Bytes KeySet::to_jwks() const {
    std::vector<keyio::KeyMaterial> members;
    members.reserve(keys.size());
    for (const StoredKey& key : keys) {
        keyio::KeyMaterial& member =
            members.emplace_back(keyio::KeyMaterial{rsa::material_of(key.public_key)});
        const bool has_kid = key.form == keyio::jwk_form && !key.name.empty();
        member.comment = has_kid ? key.name : keyio::jwk_thumbprint(member);
        member.uses = {key.alg, key.use, key.key_ops};
    }
    return keyio::write_key_set(members);
}

}  // namespace rsakit
