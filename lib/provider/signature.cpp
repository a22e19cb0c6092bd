// Signature contexts. The default provider never gives out the digest of a message, so where rsakit
// is likely to sign, the message goes to a digest context of ours and not to it.
#include <openssl/core_names.h>
#include <openssl/evp.h>
#include <openssl/params.h>
#include <openssl/rsa.h>

#include "signing.hpp"

namespace rsakit::provider {
namespace {

struct Digest {
    unsigned char bytes[EVP_MAX_MD_SIZE];
    std::size_t size = 0;
};

class Context : public KeyUser {
public:
    Context(Provider& owner, const Stock& algorithm, const char* properties)
        : KeyUser(owner, algorithm,
                  algorithm.call<fn::signature_newctx>(algorithm.provider_context(), properties)) {}

    Context(const Context& other) : KeyUser(other, other.call<fn::signature_dupctx>()) {
        stage_ = other.stage_;
        if (!other.hash_ || inner == nullptr) return;
        hash_.emplace(other.hash_->stock, other.hash_->call<fn::digest_dupctx>());
        if (hash_->inner == nullptr)
            stock.call<fn::signature_freectx>(std::exchange(inner, nullptr));
    }

    ~Context() {
        if (inner != nullptr) call<fn::signature_freectx>();
    }

    static Context& at(void* self) noexcept { return *static_cast<Context*>(self); }

    /// These two take a digest. `forward` runs the same on the default provider.
    template <class Forward>
    Outcome sign(unsigned char* out, std::size_t* size, std::size_t room, ByteView input,
                 Forward forward) {
        const auto ours = [&]() -> std::optional<Outcome> {
            if (room < key->size()) return std::nullopt;
            const auto signature = provider::sign(*key, SignatureSettings(*this), input);
            return signature ? std::optional(deliver(*signature, out, size)) : std::nullopt;
        };
        return attempt(Operation::sign, ours, forward);
    }

    template <class Forward>
    Outcome verify(ByteView signature, ByteView input, Forward forward) {
        const auto ours = [&]() -> std::optional<Outcome> {
            if (!accepts(*key, SignatureSettings(*this), input, signature)) return std::nullopt;
            return success;
        };
        return attempt(Operation::verify, ours, forward);
    }

    template <class Init>
    Outcome start_message(const char* digest_name, void* given_key, const OSSL_PARAM params[]) {
        end_its_message();
        const Outcome started = call<Init>(digest_name, hold(given_key), params);
        // After a failure the default provider may go on with the message that it had.
        if (!started.succeeded()) return started;
        hash_.reset();
        stage_ = Stage::open;
        if (key == nullptr || !key->suits()) return started;
        const KnownDigest* known = provider.algorithms().digest(SignatureSettings(*this).digest);
        if (known == nullptr) return started;
        hash_.emplace(known->stock, fn::digest_newctx{});
        if (hash_->inner == nullptr || !hash_->call<fn::digest_init>(params).succeeded())
            hash_.reset();
        return started;
    }

    /// The default provider gets each call, if only one byte, and so decides what is allowed when.
    template <class Update>
    Outcome update(const unsigned char* data, std::size_t size) {
        end_its_message();
        const Outcome allowed = call<Update>(data, hash_ && size > 0 ? 1 : size);
        return hash_ && allowed.succeeded() ? hash_->call<fn::digest_update>(data, size) : allowed;
    }

    /// SSL 3.0 mixes its master secret into the digest this way.
    Outcome set_digest_params(const OSSL_PARAM params[]) {
        return hash_ && hash_->stock.has(fn::digest_set_ctx_params::id)
                   ? hash_->call<fn::digest_set_ctx_params>(params)
                   : call<fn::signature_set_ctx_md_params>(params);
    }

    Outcome sign_message(unsigned char* out, std::size_t* size, std::size_t room) {
        const auto whole = [&] { return call<fn::signature_digest_sign_final>(out, size, room); };
        if (out == nullptr) return whole();
        if (!hash_) return attempt(Operation::sign, decline, whole);
        Digest digest;
        if (const Outcome ended = finish(digest, whole); !ended.succeeded()) return ended;
        return sign(out, size, room, {digest.bytes, digest.size}, [&] {
            return forward_digest<fn::signature_sign_init, fn::signature_sign>(
                out, size, room, digest.bytes, digest.size);
        });
    }

    Outcome verify_message(const unsigned char* signature, std::size_t size) {
        const auto whole = [&] { return call<fn::signature_digest_verify_final>(signature, size); };
        if (!hash_) return attempt(Operation::verify, decline, whole);
        Digest digest;
        if (const Outcome ended = finish(digest, whole); !ended.succeeded()) return ended;
        // An empty signature is bad whatever the message, and has errors of its own here.
        if (size == 0) return attempt(Operation::verify, decline, whole);
        return verify({signature, size}, {digest.bytes, digest.size}, [&] {
            return forward_digest<fn::signature_verify_init, fn::signature_verify>(
                signature, size, digest.bytes, digest.size);
        });
    }

private:
    static std::optional<Outcome> decline() noexcept { return std::nullopt; }

    /// Tells the default provider what its own signing would have. Few programs go on after that,
    /// so it is put off until one does.
    void end_its_message() {
        if (stage_ != Stage::ended_here) return;
        stage_ = Stage::ended_in_both;
        unsigned char no_room = 0;
        std::size_t unused = 0;
        provider.core.quietly(
            [&] { call<fn::signature_digest_sign_final>(&no_room, &unused, std::size_t{0}); });
    }

    /// `whole` is called only for the errors that it queues.
    template <class Whole>
    Outcome finish(Digest& digest, Whole whole) {
        end_its_message();
        if (std::exchange(stage_, Stage::ended_here) != Stage::open) {
            // OpenSSL 3.0 goes on with a digest that has ended, and later versions refuse.
            const unsigned char any = 0;
            Outcome goes_on = failure;
            provider.core.quietly(
                [&] { goes_on = call<fn::signature_digest_sign_update>(&any, std::size_t{1}); });
            if (!goes_on.succeeded()) {
                whole();
                return failure;
            }
        }
        // Asking for the size ends the message for the default provider too, which until then
        // refuses another digest. It fails if one was set since, which drops the message.
        std::size_t unused = 0;
        const Outcome open =
            call<fn::signature_digest_sign_final>(nullptr, &unused, std::size_t{0});
        if (!open.succeeded()) return open;
        return hash_->call<fn::digest_final>(digest.bytes, &digest.size, sizeof digest.bytes);
    }

    /// The default provider's context never saw the message, so a copy is initialised again to take
    /// its digest. That keeps both hashes, but resets the padding and the salt length.
    template <class Init, class Run, class... Arguments>
    Outcome forward_digest(Arguments... arguments) {
        const Owned<fn::signature_freectx> copy(stock, call<fn::signature_dupctx>());
        if (copy.inner == nullptr || !copy.call<Init>(key->inner, nullptr).succeeded())
            return failure;
        SignatureSettings wanted(*this);
        const auto restore = [&](const char* name, int* value) {
            const OSSL_PARAM params[] = {OSSL_PARAM_int(name, value), OSSL_PARAM_END};
            copy.call<fn::signature_set_ctx_params>(params);
        };
        // OpenSSL stores some values that it reports as refused, so only the outcome counts.
        provider.core.quietly([&] {
            restore(OSSL_SIGNATURE_PARAM_PAD_MODE, &wanted.padding);
            if (wanted.padding == RSA_PKCS1_PSS_PADDING)
                restore(OSSL_SIGNATURE_PARAM_PSS_SALTLEN, &wanted.salt_length);
        });
        const SignatureSettings got(copy);
        if (got.padding != wanted.padding ||
            (got.padding == RSA_PKCS1_PSS_PADDING && got.salt_length != wanted.salt_length)) {
            return failure;
        }
        return copy.template call<Run>(arguments...);
    }

    std::optional<Owned<fn::digest_freectx>> hash_;  ///< Unset if the default provider hashes.
    enum class Stage { open, ended_here, ended_in_both } stage_ = Stage::open;
};

void* create(void* context, const char* properties) {
    Provider& provider = Provider::from(context);
    return provider.create<Context>(provider, provider.algorithms().signature, properties);
}

void* duplicate(void* self) {
    return Context::at(self).provider.create<Context>(Context::at(self));
}

void destroy(void* self) {
    delete static_cast<Context*>(self);
}

int sign_digest(void* self, unsigned char* out, std::size_t* size, std::size_t room,
                const unsigned char* input, std::size_t input_size) {
    Context& context = Context::at(self);
    const auto forward = [&] {
        return context.call<fn::signature_sign>(out, size, room, input, input_size);
    };
    return (out == nullptr ? forward()
                           : context.sign(out, size, room, {input, input_size}, forward))
        .code();
}

int verify_digest(void* self, const unsigned char* signature, std::size_t size,
                  const unsigned char* input, std::size_t input_size) {
    Context& context = Context::at(self);
    const auto forward = [&] {
        return context.call<fn::signature_verify>(signature, size, input, input_size);
    };
    return context.verify({signature, size}, {input, input_size}, forward).code();
}

/// The entry that calls a member of the Context.
template <class F, auto Member>
OSSL_DISPATCH member() noexcept {
    return entry<F>([](void* self, auto... arguments) -> int {
        return (Context::at(self).*Member)(arguments...).code();
    });
}

template <class Init>
OSSL_DISPATCH start_message() noexcept {
    return member<Init, &Context::start_message<Init>>();
}

template <class Update>
OSSL_DISPATCH update() noexcept {
    return member<Update, &Context::update<Update>>();
}

}  // namespace

Entries signature_entries() {
    return {
        entry<fn::signature_newctx>(create),
        entry<fn::signature_dupctx>(duplicate),
        entry<fn::signature_freectx>(destroy),
        init_with_key<Context, fn::signature_sign_init>(),
        entry<fn::signature_sign>(sign_digest),
        init_with_key<Context, fn::signature_verify_init>(),
        entry<fn::signature_verify>(verify_digest),
        init_with_key<Context, fn::signature_verify_recover_init>(),
        forward<Context, fn::signature_verify_recover>(),
        start_message<fn::signature_digest_sign_init>(),
        update<fn::signature_digest_sign_update>(),
        member<fn::signature_digest_sign_final, &Context::sign_message>(),
        start_message<fn::signature_digest_verify_init>(),
        update<fn::signature_digest_verify_update>(),
        member<fn::signature_digest_verify_final, &Context::verify_message>(),
        forward<Context, fn::signature_get_ctx_params>(),
        forward<Context, fn::signature_set_ctx_params>(),
        list_params<Context, fn::signature_gettable_ctx_params, &Algorithms::signature>(),
        list_params<Context, fn::signature_settable_ctx_params, &Algorithms::signature>(),
        forward<Context, fn::signature_get_ctx_md_params>(),
        member<fn::signature_set_ctx_md_params, &Context::set_digest_params>(),
        forward<Context, fn::signature_gettable_ctx_md_params>(),
        forward<Context, fn::signature_settable_ctx_md_params>(),
    };
}

}  // namespace rsakit::provider
