#include "prime_order.hpp"

#include <openssl/core_names.h>
#include <openssl/params.h>

#include <new>
#include <string>
#include <utility>

#include "functions.hpp"

namespace rsakit::provider {
namespace {

/// Found by trying, since distributions carry fixes back to older versions.
bool import_reverses(const Stock& manager) {
    unsigned n = 3 * 5 * 7 * 11, any = 1, primes[] = {3, 5, 7, 11}, third = 0;
    const OSSL_PARAM toy[] = {OSSL_PARAM_uint(OSSL_PKEY_PARAM_RSA_N, &n),
                              OSSL_PARAM_uint(OSSL_PKEY_PARAM_RSA_E, &any),
                              OSSL_PARAM_uint(OSSL_PKEY_PARAM_RSA_D, &any),
                              OSSL_PARAM_uint(OSSL_PKEY_PARAM_RSA_FACTOR1, &primes[0]),
                              OSSL_PARAM_uint(OSSL_PKEY_PARAM_RSA_FACTOR2, &primes[1]),
                              OSSL_PARAM_uint(OSSL_PKEY_PARAM_RSA_FACTOR3, &primes[2]),
                              OSSL_PARAM_uint(OSSL_PKEY_PARAM_RSA_FACTOR4, &primes[3]),
                              OSSL_PARAM_uint(OSSL_PKEY_PARAM_RSA_EXPONENT1, &any),
                              OSSL_PARAM_uint(OSSL_PKEY_PARAM_RSA_EXPONENT2, &any),
                              OSSL_PARAM_uint(OSSL_PKEY_PARAM_RSA_EXPONENT3, &any),
                              OSSL_PARAM_uint(OSSL_PKEY_PARAM_RSA_EXPONENT4, &any),
                              OSSL_PARAM_uint(OSSL_PKEY_PARAM_RSA_COEFFICIENT1, &any),
                              OSSL_PARAM_uint(OSSL_PKEY_PARAM_RSA_COEFFICIENT2, &any),
                              OSSL_PARAM_uint(OSSL_PKEY_PARAM_RSA_COEFFICIENT3, &any),
                              OSSL_PARAM_END};
    OSSL_PARAM asked[] = {OSSL_PARAM_uint(OSSL_PKEY_PARAM_RSA_FACTOR3, &third), OSSL_PARAM_END};
    void* key = manager.call<fn::keymgmt_new>(manager.provider_context());
    if (key == nullptr) throw std::bad_alloc();
    if (manager.call<fn::keymgmt_import>(key, OSSL_KEYMGMT_SELECT_KEYPAIR, toy).succeeded())
        manager.call<fn::keymgmt_get_params>(key, asked);
    manager.call<fn::keymgmt_free>(key);
    return third == primes[3];
}

}  // namespace

std::vector<OSSL_PARAM> in_order_for_import(const Stock& manager, const OSSL_PARAM params[]) {
    if (OSSL_PARAM_locate_const(params, OSSL_PKEY_PARAM_RSA_FACTOR4) == nullptr) return {};
    if (!import_reverses(manager)) return {};

    const OSSL_PARAM* last = params;
    while (last->key != nullptr) ++last;
    std::vector<OSSL_PARAM> reversed(params, last + 1);
    const auto numbered = [&](const char* stem, int index) {
        return OSSL_PARAM_locate(reversed.data(), (stem + std::to_string(index)).c_str());
    };
    const auto swap = [&](const char* stem, int low, int high) {
        OSSL_PARAM *one = numbered(stem, low), *other = numbered(stem, high);
        if (one != nullptr && other != nullptr) std::swap(one->key, other->key);
    };
    int high = 4;
    while (numbered(OSSL_PKEY_PARAM_RSA_FACTOR, high + 1) != nullptr) ++high;
    for (int low = 3; low < high; ++low, --high) {
        swap(OSSL_PKEY_PARAM_RSA_FACTOR, low, high);
        swap(OSSL_PKEY_PARAM_RSA_EXPONENT, low, high);
        swap(OSSL_PKEY_PARAM_RSA_COEFFICIENT, low - 1, high - 1);
    }
    return reversed;
}

}  // namespace rsakit::provider
