// RSA_METHOD is deprecated, but programs still use it.
#undef OPENSSL_NO_DEPRECATED
#define OPENSSL_SUPPRESS_DEPRECATED

#include "obstacle.hpp"

#include <openssl/rsa.h>

#include "interface/provider_interface.hpp"

namespace rsakit::provider {
namespace {

bool has_rsa(const Core& core, const OSSL_CORE_HANDLE* other) noexcept {
    return core.algorithm_of(other, OSSL_OP_KEYMGMT, "RSA") ||
           core.algorithm_of(other, OSSL_OP_KEYMGMT, "RSA-PSS") ||
           core.algorithm_of(other, OSSL_OP_SIGNATURE, "RSA") ||
           core.algorithm_of(other, OSSL_OP_ASYM_CIPHER, "RSA");
}

}  // namespace

// Default properties need no other test: the provider's algorithms have only the property that
// names it, as the default provider's do, so fips=yes and its like rule out both or neither.
std::string find_obstacle(const Core& core, const Stock& rsa_keys) {
    const Core::Survey survey(core);
    if (!survey.complete) return "OpenSSL's other providers cannot be listed";
    for (const OSSL_CORE_HANDLE* other : survey.active) {
        const std::string other_name = core.name_of(other);
        if (other_name != "default" && !is_among(other_name, name) && has_rsa(core, other))
            return "the provider '" + other_name + "' has RSA too, and keeps its work";
    }
    if (survey.properties.find("provider!=default") != std::string::npos)
        return "the default properties rule out OpenSSL's default provider, which it needs";
    if (!default_method_is_stock(core, rsa_keys))
        return "the program, or an engine, has replaced OpenSSL's default RSA_METHOD";
    return "";
}

// The default provider's key is an RSA. OpenSSL's method is a static variable, and any other comes
// from RSA_meth_new or RSA_meth_dup. Its address tells them apart even in a libcrypto that hides
// its functions, or is not the one that the module links.
bool has_stock_method(const Core& core, const void* key) noexcept {
    return core.image().holds(RSA_get_method(static_cast<const RSA*>(key)));
}

bool default_method_is_stock(const Core& core, const Stock& manager) {
    void* key = manager.call<fn::keymgmt_new>(manager.provider_context());
    if (key == nullptr) return false;
    const bool stock = has_stock_method(core, key);
    manager.call<fn::keymgmt_free>(key);
    return stock;
}

}  // namespace rsakit::provider
