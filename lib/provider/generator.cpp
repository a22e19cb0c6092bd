#include "generator.hpp"

#include <openssl/core_names.h>
#include <openssl/params.h>

#include "numbers.hpp"
#include "obstacle.hpp"

namespace rsakit::provider {
namespace {

struct Cancelled : std::exception {};

/// Whether a < b, for numbers of one length, with no branch on them.
bool less(ByteView a, ByteView b) noexcept {
    unsigned borrow = 0;
    for (std::size_t i = a.size(); i-- > 0;) borrow = (unsigned{a[i]} - b[i] - borrow) >> 8 & 1;
    return borrow != 0;
}

/// OpenSSL makes p the larger, and some smart cards demand it. Which of the two was found first
/// says nothing about them.
KeyNumbers with_larger_prime_first(const PrivateKey& key, const Options& options) {
    KeyNumbers numbers = key.to_numbers();
    if (!less(numbers.p, numbers.q)) return numbers;
    return PrivateKey::from_numbers({numbers.n, numbers.e, numbers.d, numbers.q, numbers.p},
                                    options)
        .to_numbers();
}

}  // namespace

Key* adopt(Provider& provider, const Stock& manager, void* made) {
    if (made == nullptr) return nullptr;
    Key* key = provider.create<Key>(provider, manager, made);
    if (key != nullptr) {
        key->learn_from_stock();
    } else {
        manager.call<fn::keymgmt_free>(made);
    }
    return key;
}

Generator::Generator(Provider& owner, const Stock& manager, int selection,
                     const OSSL_PARAM params[])
    : Wrapper{manager,
              manager.call<fn::keymgmt_gen_init>(manager.provider_context(), selection, params)},
      provider_(owner) {
    note(params);
}

Generator::~Generator() {
    if (inner != nullptr) call<fn::keymgmt_gen_cleanup>();
}

Outcome Generator::set_params(const OSSL_PARAM params[]) {
    const Outcome set = call<fn::keymgmt_gen_set_params>(params);
    if (set.succeeded()) {
        note(params);
    } else {
        asks_more_ = true;  // Some of them may have been stored.
    }
    return set;
}

void Generator::note(const OSSL_PARAM params[]) noexcept {
    provider_.core.quietly([&] {
        for (const OSSL_PARAM* param = params; param != nullptr && param->key != nullptr; ++param) {
            const std::string_view key = param->key;
            // Of a parameter that is given twice, OpenSSL reads the first.
            if (OSSL_PARAM_locate_const(params, param->key) != param) continue;
            const bool known =
                (key == OSSL_PKEY_PARAM_RSA_BITS && OSSL_PARAM_get_size_t(param, &bits_) != 0) ||
                (key == OSSL_PKEY_PARAM_RSA_PRIMES &&
                 OSSL_PARAM_get_size_t(param, &primes_) != 0) ||
                (key == OSSL_PKEY_PARAM_RSA_E && OSSL_PARAM_get_uint64(param, &e_) != 0);
            asks_more_ = asks_more_ || !known;
        }
    });
}

// Within these bounds OpenSSL follows SP 800-56B, which is FIPS 186's method with auxiliary primes
// and d modulo lcm(p - 1, q - 1). Outside them it makes other kinds of key, or refuses.
bool Generator::is_met_exactly() const noexcept {
    return !asks_more_ && primes_ == 2 && bits_ >= 2048 && bits_ % 2 == 0 && e_ > 65536 &&
           e_ % 2 == 1;
}

std::optional<Key*> Generator::generate_ours(OSSL_CALLBACK* callback, void* argument) {
    const Policy& policy = provider_.algorithms().policy;
    if (!is_met_exactly() || !policy.takes(bits_) ||
        !default_method_is_stock(provider_.core, stock))
        return std::nullopt;

    KeySpec spec{bits_, {}, /*strong_primes=*/true};
    for (int shift = 56; shift >= 0; shift -= 8)
        spec.e.push_back(static_cast<std::uint8_t>(e_ >> shift));
    int stage = 0, candidates = 0;  // As BN_GENCB counts them: stage 0 is a new candidate.
    spec.progress = [&](std::size_t more) {
        candidates += static_cast<int>(more);
        const OSSL_PARAM params[] = {OSSL_PARAM_int(OSSL_GEN_PARAM_POTENTIAL, &stage),
                                     OSSL_PARAM_int(OSSL_GEN_PARAM_ITERATION, &candidates),
                                     OSSL_PARAM_END};
        if (callback != nullptr && callback(params, argument) == 0) throw Cancelled();
    };
    try {
        const PrivateKey made = PrivateKey::from_spec(spec, policy.options());
        const KeyParams params(with_larger_prime_first(made, policy.options()));
        std::unique_ptr<Key> key(provider_.create<Key>(provider_, stock));
        return key && key->import(OSSL_KEYMGMT_SELECT_KEYPAIR, params.get()).succeeded()
                   ? key.release()
                   : nullptr;
    } catch (const Cancelled&) {
        return nullptr;
    }
}

Key* Generator::generate(OSSL_CALLBACK* callback, void* argument) {
    return provider_.attempt(
        Operation::generate, bits_, [&] { return generate_ours(callback, argument); },
        [&] { return adopt(provider_, stock, call<fn::keymgmt_gen>(callback, argument)); });
}

}  // namespace rsakit::provider
