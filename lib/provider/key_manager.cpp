// A complete key manager. One that only imported would break programs: once OpenSSL has exported a
// key to it, it also picks it to generate keys and to build them from numbers. It has no `load`,
// so keys from files stay the default provider's, and are exported to us once each.
#include "generator.hpp"

namespace rsakit::provider {
namespace {

Key& key_at(const void* key) noexcept {
    return *static_cast<Key*>(const_cast<void*>(key));
}

Generator& generator_at(void* generator) noexcept {
    return *static_cast<Generator*>(generator);
}

/// Those that are told no key, and so cannot ask it for its kind.
template <const Stock Algorithms::*Which>
Entries entries_for_kind(const Algorithms& algorithms) {
    const Stock& manager = algorithms.*Which;
    return {
        entry<fn::keymgmt_new>([](void* context) -> void* {
            Provider& provider = Provider::from(context);
            return provider.create<Key>(provider, provider.algorithms().*Which);
        }),
        entry<fn::keymgmt_gen_init>(
            [](void* context, int selection, const OSSL_PARAM params[]) -> void* {
                Provider& provider = Provider::from(context);
                return provider.create<Generator>(provider, provider.algorithms().*Which, selection,
                                                  params);
            }),
        entry<fn::keymgmt_gettable_params>([](void* context) {
            const Stock& stock = Provider::from(context).algorithms().*Which;
            return stock.call<fn::keymgmt_gettable_params>(stock.provider_context());
        }),
        list_params<Generator, fn::keymgmt_gen_settable_params, Which>(),
        entry<fn::keymgmt_import_types>(manager.function<fn::keymgmt_import_types>()),
        entry<fn::keymgmt_export_types>(manager.function<fn::keymgmt_export_types>()),
        entry<fn::keymgmt_query_operation_name>(
            manager.function<fn::keymgmt_query_operation_name>()),
    };
}

void free_key(void* key) {
    if (key != nullptr) key_at(key).release();
}

void* duplicate(const void* from, int selection) {
    const Key& key = key_at(from);
    return adopt(key.provider, key.stock, key.call<fn::keymgmt_dup>(selection));
}

int match(const void* one, const void* other, int selection) {
    return key_at(one).call<fn::keymgmt_match>(key_at(other).inner, selection).code();
}

int import(void* key, int selection, const OSSL_PARAM params[]) {
    return key != nullptr ? key_at(key).import(selection, params).code() : 0;
}

int export_key(void* key, int selection, OSSL_CALLBACK* callback, void* argument) {
    return key != nullptr ? key_at(key).export_to(selection, callback, argument).code() : 0;
}

int set_generator_params(void* generator, const OSSL_PARAM params[]) {
    return generator != nullptr ? generator_at(generator).set_params(params).code() : 0;
}

void* generate(void* generator, OSSL_CALLBACK* callback, void* argument) {
    return generator != nullptr ? generator_at(generator).generate(callback, argument) : nullptr;
}

void free_generator(void* generator) {
    delete static_cast<Generator*>(generator);
}

}  // namespace

Entries key_entries(const Algorithms& algorithms, bool pss) {
    Entries entries = pss ? entries_for_kind<&Algorithms::pss_keys>(algorithms)
                          : entries_for_kind<&Algorithms::rsa_keys>(algorithms);
    entries.insert(entries.end(), {
                                      entry<fn::keymgmt_free>(free_key),
                                      entry<fn::keymgmt_dup>(duplicate),
                                      entry<fn::keymgmt_match>(match),
                                      entry<fn::keymgmt_import>(import),
                                      entry<fn::keymgmt_gen_set_params>(set_generator_params),
                                      entry<fn::keymgmt_gen>(generate),
                                      entry<fn::keymgmt_gen_cleanup>(free_generator),
                                      forward<Key, fn::keymgmt_has>(),
                                      forward<Key, fn::keymgmt_validate>(),
                                      forward<Key, fn::keymgmt_get_params>(),
                                      entry<fn::keymgmt_export>(export_key),
                                  });
    return entries;
}

}  // namespace rsakit::provider
