// Encryption contexts.
#include <openssl/core_names.h>
#include <openssl/err.h>
#include <openssl/params.h>
#include <openssl/rsa.h>

#include "key.hpp"

namespace rsakit::provider {
namespace {

/// OSSL_ASYM_CIPHER_PARAM_IMPLICIT_REJECTION, which the headers of 3.0 lack.
constexpr const char* implicit_rejection_param = "implicit-rejection";

/// For bad padding, OpenSSL cuts the made-up length to the bits of k - 10, and rsakit, like the
/// CFRG's draft, to those of k - 11. They differ where k - 10 is a power of two.
bool rejects_alike(std::size_t key_size) noexcept {
    return ((key_size - 10) & (key_size - 11)) != 0;
}

class Context : public KeyUser {
public:
    Context(Provider& owner, const Stock& algorithm)
        : KeyUser(owner, algorithm,
                  algorithm.call<fn::asym_cipher_newctx>(algorithm.provider_context())) {}
    Context(const Context& other) : KeyUser(other, other.call<fn::asym_cipher_dupctx>()) {}
    ~Context() {
        if (inner != nullptr) call<fn::asym_cipher_freectx>();
    }

    /// The caller has checked that `out` has room for a whole block.
    std::optional<Outcome> encrypt(unsigned char* out, std::size_t* size, ByteView message) {
        const std::optional<EncryptionScheme> scheme = read_scheme(Operation::encrypt);
        const PublicKey* ours = scheme ? key->public_key() : nullptr;
        if (ours == nullptr) return std::nullopt;
        return deliver(ours->encrypt(message, *scheme), out, size);
    }

    std::optional<Outcome> decrypt(unsigned char* out, std::size_t* size, ByteView ciphertext) {
        if (!key->in_range(ciphertext)) return std::nullopt;
        const std::optional<EncryptionScheme> scheme = read_scheme(Operation::decrypt);
        const PrivateKey* ours = scheme ? key->private_key() : nullptr;
        if (ours == nullptr) return std::nullopt;
        if (const auto message = ours->decrypt(ciphertext, *scheme))
            return deliver(*message, out, size);
        // Only OAEP rejects a block in range, and OpenSSL has one error for that. Forwarding would
        // let anyone make a server work twice.
        provider.core.raise(ERR_LIB_RSA, RSA_R_OAEP_DECODING_ERROR);
        return failure;
    }

private:
    /// Empty for what the default provider must do, which includes TLS's premaster padding.
    std::optional<EncryptionScheme> read_scheme(Operation operation) const {
        int padding = 0;
        unsigned implicit_rejection = 0;  // Before 3.2 this is unknown, and bad padding an error.
        char digest[64] = "", mgf1_digest[64] = "";
        void* label = nullptr;
        OSSL_PARAM params[] = {
            OSSL_PARAM_octet_ptr(OSSL_ASYM_CIPHER_PARAM_OAEP_LABEL, &label, 0),
            OSSL_PARAM_int(OSSL_ASYM_CIPHER_PARAM_PAD_MODE, &padding),
            OSSL_PARAM_utf8_string(OSSL_ASYM_CIPHER_PARAM_OAEP_DIGEST, digest, sizeof digest - 1),
            OSSL_PARAM_utf8_string(OSSL_ASYM_CIPHER_PARAM_MGF1_DIGEST, mgf1_digest,
                                   sizeof mgf1_digest - 1),
            OSSL_PARAM_uint(implicit_rejection_param, &implicit_rejection),
            OSSL_PARAM_END};
        if (!call<fn::asym_cipher_get_ctx_params>(params).succeeded()) return std::nullopt;

        if (padding == RSA_NO_PADDING) return Raw{};
        if (padding == RSA_PKCS1_PADDING) {
            const bool alike = operation == Operation::encrypt ||
                               (implicit_rejection != 0 && rejects_alike(key->size()));
            return alike ? std::optional<EncryptionScheme>(Pkcs1v15Encryption{}) : std::nullopt;
        }
        const std::optional<Hash> hash = provider.algorithms().padding_hash(digest);
        const std::optional<Hash> mgf1_hash = provider.algorithms().padding_hash(mgf1_digest);
        if (padding != RSA_PKCS1_OAEP_PADDING || !hash || !mgf1_hash) return std::nullopt;
        if (OSSL_PARAM_modified(&params[0]) == 0) return std::nullopt;
        const ByteView text(label, params[0].return_size);
        return Oaep{*hash, mgf1_hash, {text.begin(), text.end()}};
    }
};

void* create(void* context) {
    Provider& provider = Provider::from(context);
    return provider.create<Context>(provider, provider.algorithms().cipher);
}

void* duplicate(void* self) {
    const Context& context = *static_cast<Context*>(self);
    return context.provider.create<Context>(context);
}

void destroy(void* self) {
    delete static_cast<Context*>(self);
}

template <class F, Operation Which, auto Member>
OSSL_DISPATCH operation() noexcept {
    return entry<F>([](void* self, unsigned char* out, std::size_t* size, std::size_t room,
                       const unsigned char* input, std::size_t input_size) {
        Context& context = *static_cast<Context*>(self);
        const auto ours = [&]() -> std::optional<Outcome> {
            if (!context.key->suits() || room < context.key->size()) return std::nullopt;
            return (context.*Member)(out, size, {input, input_size});
        };
        const auto forward = [&] { return context.call<F>(out, size, room, input, input_size); };
        return (out == nullptr ? forward() : context.attempt(Which, ours, forward)).code();
    });
}

}  // namespace

Entries cipher_entries() {
    return {
        entry<fn::asym_cipher_newctx>(create),
        entry<fn::asym_cipher_dupctx>(duplicate),
        entry<fn::asym_cipher_freectx>(destroy),
        init_with_key<Context, fn::asym_cipher_encrypt_init>(),
        operation<fn::asym_cipher_encrypt, Operation::encrypt, &Context::encrypt>(),
        init_with_key<Context, fn::asym_cipher_decrypt_init>(),
        operation<fn::asym_cipher_decrypt, Operation::decrypt, &Context::decrypt>(),
        forward<Context, fn::asym_cipher_get_ctx_params>(),
        forward<Context, fn::asym_cipher_set_ctx_params>(),
        list_params<Context, fn::asym_cipher_gettable_ctx_params, &Algorithms::cipher>(),
        list_params<Context, fn::asym_cipher_settable_ctx_params, &Algorithms::cipher>(),
    };
}

}  // namespace rsakit::provider
