// The default provider's key, and rsakit's keys for the same numbers, made when first used.
#pragma once

#include <atomic>
#include <optional>
#include <utility>

#include <rsakit/error.hpp>
#include <rsakit/rsa.hpp>

#include "lazy.hpp"
#include "provider.hpp"

namespace rsakit::provider {

/// A key that is made once, or refused once.
template <class RsakitKey>
class OnDemand {
public:
    /// Null if `make` throws a key error. Anything else that it throws passes, and is not kept.
    template <class Make>
    const RsakitKey* get(Make make) {
        const std::optional<RsakitKey>& kept = made_.get([&]() -> std::optional<RsakitKey> {
            try {
                return make();
            } catch (const Error& error) {
                if (error.code() != ErrorCode::key) throw;
                return std::nullopt;
            }
        });
        return kept ? &*kept : nullptr;
    }

    void reset() noexcept { made_.reset(); }

private:
    Lazy<std::optional<RsakitKey>> made_;
};

/// Shared between threads, and by the contexts that use it. As in OpenSSL, only importing into it
/// needs it alone.
class Key : public Wrapper {
public:
    Key(Provider& owner, const Stock& manager);
    /// Owns `made`, a key of the default provider's.
    Key(Provider& owner, const Stock& manager, void* made) noexcept;
    ~Key();

    void retain() noexcept { holders_.fetch_add(1, std::memory_order_relaxed); }
    void release() noexcept;

    Outcome import(int selection, const OSSL_PARAM params[]);
    Outcome export_to(int selection, OSSL_CALLBACK* callback, void* argument) const;
    /// Learns the public numbers of a key that did not come through import().
    void learn_from_stock();

    /// 0 where they are not known.
    std::size_t bits() const noexcept { return bits_; }
    std::size_t size() const noexcept { return numbers_.n.size(); }
    /// The least salt length of an RSA-PSS key.
    std::size_t min_salt() const noexcept { return min_salt_; }
    /// Whether the block is as long as the modulus, and less. For public blocks.
    bool in_range(ByteView block) const noexcept;

    /// Whether it may run on rsakit, as far as its method and public numbers tell.
    bool suits() const noexcept;
    /// Null if the operation is to be forwarded.
    const PublicKey* public_key();
    const PrivateKey* private_key();

    Provider& provider;

private:
    void forget() noexcept;
    void learn(const OSSL_PARAM params[]);
    PrivateKey make_private_key() const;

    bool stock_method_;
    std::atomic<unsigned> holders_{1};
    KeyNumbers numbers_;  ///< n and e.
    std::size_t bits_ = 0;
    std::size_t min_salt_ = 0;
    OnDemand<PublicKey> public_;
    OnDemand<PrivateKey> private_;
};

/// What signature and cipher contexts share: the key of the last initialisation.
class KeyUser : public Wrapper {
public:
    KeyUser(Provider& owner, const Stock& algorithm, void* context) noexcept
        : Wrapper{algorithm, context}, provider(owner) {}
    KeyUser(const KeyUser& other, void* context) noexcept
        : KeyUser(other.provider, other.stock, context) {
        hold(other.key);
    }
    KeyUser(const KeyUser&) = delete;
    ~KeyUser() {
        if (key != nullptr) key->release();
    }

    /// Keeps a key that OpenSSL passes, and unwraps it. Null stands for the same key as before.
    void* hold(void* given) noexcept {
        if (given == nullptr) return nullptr;
        static_cast<Key*>(given)->retain();
        if (Key* before = std::exchange(key, static_cast<Key*>(given))) before->release();
        return key->inner;
    }

    /// As Provider::attempt. Without a key there is nothing to try.
    template <class Ours, class Otherwise>
    Outcome attempt(Operation operation, Ours ours, Otherwise stock_way) {
        return key == nullptr ? stock_way()
                              : provider.attempt(operation, key->bits(), ours, stock_way);
    }

    Provider& provider;
    Key* key = nullptr;
};

/// The entry for a function that initialises a Context with a key and parameters.
template <class Context, class F>
OSSL_DISPATCH init_with_key() noexcept {
    return entry<F>([](void* self, void* key, const OSSL_PARAM params[]) {
        Context& context = *static_cast<Context*>(self);
        return context.template call<F>(context.hold(key), params).code();
    });
}

/// The entry for a function that lists parameters. OpenSSL may pass it no Object.
template <class Object, class F, const Stock Algorithms::*Which>
OSSL_DISPATCH list_params() noexcept {
    return entry<F>([](void* self, void* provider) {
        const Stock& stock = Provider::from(provider).algorithms().*Which;
        void* inner = self != nullptr ? static_cast<Object*>(self)->inner : nullptr;
        return stock.call<F>(inner, stock.provider_context());
    });
}

/// Gives OpenSSL a result. The caller has checked the room.
Outcome deliver(ByteView result, unsigned char* out, std::size_t* size) noexcept;

}  // namespace rsakit::provider
