#include "key.hpp"

#include <openssl/core_names.h>
#include <openssl/params.h>

#include <algorithm>

#include "numbers.hpp"
#include "obstacle.hpp"
#include "prime_order.hpp"

namespace rsakit::provider {
namespace {

/// The longest public exponent that OpenSSL takes at every size (OPENSSL_RSA_MAX_PUBEXP_BITS).
constexpr std::size_t max_e_bytes = 8;

/// Calls `take` with the parameters that the default provider exports, and returns what it does.
template <class Take>
Outcome pass_exported(const Key& key, int selection, Take take) {
    const auto callback = [](const OSSL_PARAM params[], void* taker) {
        return guarded([&] { return (*static_cast<Take*>(taker))(params); });
    };
    return key.call<fn::keymgmt_export>(selection, callback, &take);
}

/// The same for our own use: false if it fails, with no error left behind.
template <class Read>
bool read_exported(const Key& key, int selection, Read read) {
    bool done = false;
    key.provider.core.quietly([&] {
        done = pass_exported(key, selection, [&](const OSSL_PARAM params[]) {
                   read(params);
                   return 1;
               }).succeeded();
    });
    return done;
}

}  // namespace

Key::Key(Provider& owner, const Stock& manager)
    : Key(owner, manager, manager.call<fn::keymgmt_new>(manager.provider_context())) {}

Key::Key(Provider& owner, const Stock& manager, void* made) noexcept
    : Wrapper{manager, made},
      provider(owner),
      stock_method_(made != nullptr && has_stock_method(owner.core, made)) {}

Key::~Key() {
    if (inner != nullptr) call<fn::keymgmt_free>();
}

void Key::release() noexcept {
    if (holders_.fetch_sub(1, std::memory_order_acq_rel) == 1) delete this;
}

void Key::forget() noexcept {
    numbers_ = {};
    bits_ = 0;
    public_.reset();
    private_.reset();
}

void Key::learn(const OSSL_PARAM params[]) {
    // A number that is given but cannot be read rules out every salt length.
    const OSSL_PARAM* salt = OSSL_PARAM_locate_const(params, OSSL_PKEY_PARAM_RSA_PSS_SALTLEN);
    if (salt != nullptr && OSSL_PARAM_get_size_t(salt, &min_salt_) == 0) min_salt_ = SIZE_MAX;
    numbers_ = {public_number(params, OSSL_PKEY_PARAM_RSA_N),
                public_number(params, OSSL_PKEY_PARAM_RSA_E)};
    bits_ = bit_length(numbers_.n);
}

Outcome Key::import(int selection, const OSSL_PARAM params[]) {
    forget();
    const auto attempt = [&]() -> std::optional<Outcome> {
        const std::vector<OSSL_PARAM> ordered = in_order_for_import(stock, params);
        const Outcome imported =
            call<fn::keymgmt_import>(selection, ordered.empty() ? params : ordered.data());
        if (imported.succeeded() && (selection & OSSL_KEYMGMT_SELECT_KEYPAIR) != 0) learn(params);
        return imported;
    };
    return guarded(attempt).value_or(failure);
}

Outcome Key::export_to(int selection, OSSL_CALLBACK* callback, void* argument) const {
    return pass_exported(*this, selection, [&](const OSSL_PARAM params[]) {
        const std::vector<OSSL_PARAM> ordered = in_order_for_import(stock, params);
        return callback(ordered.empty() ? params : ordered.data(), argument);
    });
}

void Key::learn_from_stock() {
    read_exported(*this, OSSL_KEYMGMT_SELECT_PUBLIC_KEY | OSSL_KEYMGMT_SELECT_OTHER_PARAMETERS,
                  [&](const OSSL_PARAM params[]) { learn(params); });
}

bool Key::in_range(ByteView block) const noexcept {
    const Bytes& n = numbers_.n;
    return block.size() == n.size() &&
           std::lexicographical_compare(block.begin(), block.end(), n.begin(), n.end());
}

bool Key::suits() const noexcept {
    return numbers_.e.size() <= max_e_bytes && provider.algorithms().policy.takes(bits_) &&
           stock_method_;
}

const PublicKey* Key::public_key() {
    const Policy& policy = provider.algorithms().policy;
    if (!suits()) return nullptr;
    return public_.get([&] { return PublicKey::from_numbers(numbers_, policy.options()); });
}

PrivateKey Key::make_private_key() const {
    KeyNumbers numbers;
    if (!read_exported(*this, OSSL_KEYMGMT_SELECT_KEYPAIR,
                       [&](const OSSL_PARAM params[]) { numbers = key_numbers(params); })) {
        throw Error(ErrorCode::io, "the key cannot be read now");
    }
    // Finding the primes would take many times as long as the operation.
    if (numbers.p.empty() || numbers.q.empty()) throw Error(ErrorCode::key, "it has no primes");
    return PrivateKey::from_numbers(numbers, provider.algorithms().policy.options());
}

const PrivateKey* Key::private_key() {
    return suits() ? private_.get([&] { return make_private_key(); }) : nullptr;
}

Outcome deliver(ByteView result, unsigned char* out, std::size_t* size) noexcept {
    std::copy(result.begin(), result.end(), out);
    *size = result.size();
    return success;
}

}  // namespace rsakit::provider
