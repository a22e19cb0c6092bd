#include "jwt/algorithm.hpp"

#include <rsakit/wording.hpp>

namespace rsakit::app::jwt {
namespace {

constexpr std::size_t least_bits = 2048;

constexpr Algorithm algorithms[] = {
    {"RS256", Hash::sha256, false}, {"RS384", Hash::sha384, false}, {"RS512", Hash::sha512, false},
    {"PS256", Hash::sha256, true},  {"PS384", Hash::sha384, true},  {"PS512", Hash::sha512, true},
};

bool suits(const KeyDescription& key, const Algorithm& algorithm) {
    const std::optional<Pss>& limits = key.pss_limits;
    if (!limits) return algorithm.pss || !key.pss_only;
    return algorithm.pss && limits->hash == algorithm.hash && limits->mgf1_hash == algorithm.hash &&
           limits->salt_length <= digest_size(algorithm.hash);
}

}  // namespace

SignatureScheme Algorithm::scheme() const {
    if (pss) return Pss{hash, hash, digest_size(hash)};
    return Pkcs1v15{hash};
}

SignaturePolicy Algorithm::policy() const {
    if (pss) return {/*pkcs1=*/false, /*pss=*/true, {hash}, hash, digest_size(hash)};
    return {/*pkcs1=*/true, /*pss=*/false, {hash}};
}

std::vector<std::string> algorithm_names() {
    std::vector<std::string> names;
    for (const Algorithm& algorithm : algorithms) names.emplace_back(algorithm.name);
    return names;
}

const Algorithm* find_algorithm(std::string_view name) {
    for (const Algorithm& algorithm : algorithms) {
        if (name == algorithm.name) return &algorithm;
    }
    return nullptr;
}

std::string obstacle(const StoredKey& key, const Algorithm& algorithm) {
    const KeyDescription description = key.public_key.describe();
    if (!key.alg.empty() && key.alg != algorithm.name)
        return "the key's \"alg\" is " + quote(key.alg) + ", not " + algorithm.name;
    if (!suits(description, algorithm))
        return std::string("this RSA-PSS key forbids ") + algorithm.name;
    if (description.bits < least_bits) {
        return "the key has " + std::to_string(description.bits) + " bits, and RFC 7518 requires " +
               std::to_string(least_bits) + " for a token";
    }
    return {};
}

bool has_kid(const KeyInfo& entry) noexcept {
    return entry.name_is_kid && !entry.name.empty();
}

std::string published_kid(const StoredKey& key) {
    return has_kid(key) ? key.name : key.public_key.fingerprint(Fingerprint::jwk);
}

}  // namespace rsakit::app::jwt
