// The default provider's encoder to text, for keys of ours. Any other encoder gets a copy of as
// much of the key as is selected. This one prints the modulus whatever is selected, so a copy of
// the parameters alone would crash it.
#include "key.hpp"

namespace rsakit::provider {
namespace {

using Printer = Owned<fn::encoder_freectx>;

template <const Stock Algorithms::*Which>
void* create(void* context) {
    Provider& provider = Provider::from(context);
    const Stock& stock = provider.algorithms().*Which;
    return provider.create<Printer>(stock, fn::encoder_newctx{});
}

void destroy(void* self) {
    delete static_cast<Printer*>(self);
}

int print(void* self, OSSL_CORE_BIO* out, const void* key, const OSSL_PARAM abstract[],
          int selection, OSSL_PASSPHRASE_CALLBACK* callback, void* argument) {
    const void* inner = key != nullptr ? static_cast<const Key*>(key)->inner : nullptr;
    return static_cast<Printer*>(self)
        ->call<fn::encoder_encode>(out, inner, abstract, selection, callback, argument)
        .code();
}

}  // namespace

Entries printer_entries(bool pss) {
    return {entry<fn::encoder_newctx>(pss ? create<&Algorithms::pss_printer>
                                          : create<&Algorithms::rsa_printer>),
            entry<fn::encoder_freectx>(destroy), entry<fn::encoder_encode>(print)};
}

}  // namespace rsakit::provider
