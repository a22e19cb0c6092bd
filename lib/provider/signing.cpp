#include "signing.hpp"

#include <openssl/core_names.h>
#include <openssl/params.h>
#include <openssl/rsa.h>

#include <algorithm>

namespace rsakit::provider {
namespace {

/// RSA_PSS_SALTLEN_AUTO_DIGEST_MAX, which the headers of 3.0 lack.
constexpr int salt_up_to_digest = -4;

/// A block that is signed as it stands, or a digest and the scheme that pads it.
using Encoding = std::variant<Bytes, SignatureScheme>;

/// PKCS#1 v1.5 without a DigestInfo, as TLS 1.0 and `openssl speed` use it.
std::optional<Encoding> bare_pkcs1(const Key& key, ByteView input) {
    if (input.empty() || input.size() + RSA_PKCS1_PADDING_SIZE > key.size()) return std::nullopt;
    Bytes block(key.size(), 0xff);
    block[0] = 0;
    block[1] = 1;
    *(std::copy_backward(input.begin(), input.end(), block.end()) - 1) = 0;
    return block;
}

std::optional<Encoding> pss(const Key& key, const SignatureSettings& settings,
                            Operation operation) {
    const Algorithms& algorithms = key.provider.algorithms();
    const std::optional<Hash> hash = algorithms.padding_hash(settings.digest);
    const std::optional<Hash> mgf1_hash = algorithms.padding_hash(settings.mgf1_digest);
    const std::size_t encoded_size = (key.bits() + 6) / 8;
    if (!hash || !mgf1_hash || encoded_size < digest_size(*hash) + 2) return std::nullopt;

    const int code = settings.salt_length;
    const std::size_t longest = encoded_size - digest_size(*hash) - 2;
    std::optional<std::size_t> salt;
    if (code >= 0) {
        salt = static_cast<std::size_t>(code);
    } else if (code == RSA_PSS_SALTLEN_DIGEST) {
        salt = digest_size(*hash);
    } else if (code == RSA_PSS_SALTLEN_MAX) {
        salt = longest;
    } else if (code != RSA_PSS_SALTLEN_AUTO && code != salt_up_to_digest) {
        return std::nullopt;
    } else if (operation == Operation::sign) {  // In verifying, both mean any length.
        salt = code == RSA_PSS_SALTLEN_AUTO ? longest : std::min(longest, digest_size(*hash));
    }
    // Versions differ in which lengths they check against a key's limit.
    if (salt.value_or(0) < key.min_salt() || salt > longest) return std::nullopt;
    return Pss{*hash, mgf1_hash, salt};
}

std::optional<Encoding> encoding_of(const Key& key, const SignatureSettings& settings,
                                    ByteView input, Operation operation) {
    if (!key.suits()) return std::nullopt;
    if (*settings.digest == '\0') {
        if (settings.padding == RSA_PKCS1_PADDING) return bare_pkcs1(key, input);
        if (settings.padding != RSA_NO_PADDING || !key.in_range(input)) return std::nullopt;
        return Bytes(input.begin(), input.end());
    }
    const KnownDigest* digest = key.provider.algorithms().digest(settings.digest);
    if (digest == nullptr || input.size() != digest->size) return std::nullopt;
    if (settings.padding == RSA_PKCS1_PSS_PADDING) return pss(key, settings, operation);
    if (settings.padding != RSA_PKCS1_PADDING) return std::nullopt;
    if (!digest->hash) return bare_pkcs1(key, input);
    return Pkcs1v15{*digest->hash};
}

}  // namespace

SignatureSettings::SignatureSettings(const Wrapper& context) {
    OSSL_PARAM params[] = {
        OSSL_PARAM_int(OSSL_SIGNATURE_PARAM_PAD_MODE, &padding),
        OSSL_PARAM_utf8_string(OSSL_SIGNATURE_PARAM_DIGEST, digest, sizeof digest - 1),
        OSSL_PARAM_utf8_string(OSSL_SIGNATURE_PARAM_MGF1_DIGEST, mgf1_digest,
                               sizeof mgf1_digest - 1),
        OSSL_PARAM_int(OSSL_SIGNATURE_PARAM_PSS_SALTLEN, &salt_length), OSSL_PARAM_END};
    const auto answered = [](const OSSL_PARAM& param) { return OSSL_PARAM_modified(&param) != 0; };
    if (!context.call<fn::signature_get_ctx_params>(params).succeeded() ||
        !std::all_of(params, std::end(params) - 1, answered)) {
        padding = 0;
    }
}

std::optional<Bytes> sign(Key& key, const SignatureSettings& settings, ByteView input) {
    const std::optional<Encoding> encoding = encoding_of(key, settings, input, Operation::sign);
    const PrivateKey* ours = encoding ? key.private_key() : nullptr;
    if (ours == nullptr) return std::nullopt;
    if (const auto* scheme = std::get_if<SignatureScheme>(&*encoding))
        return ours->sign_digest(input, *scheme);
    const SecretBytes signature = ours->decrypt(std::get<Bytes>(*encoding), Raw{}).value();
    return Bytes(signature.begin(), signature.end());
}

bool accepts(Key& key, const SignatureSettings& settings, ByteView input, ByteView signature) {
    if (!key.in_range(signature)) return false;
    const std::optional<Encoding> encoding = encoding_of(key, settings, input, Operation::verify);
    const PublicKey* ours = encoding ? key.public_key() : nullptr;
    if (ours == nullptr) return false;
    if (const auto* scheme = std::get_if<SignatureScheme>(&*encoding))
        return ours->verify_digest(input, signature, *scheme);
    return ours->encrypt(signature, Raw{}) == std::get<Bytes>(*encoding);
}

}  // namespace rsakit::provider
