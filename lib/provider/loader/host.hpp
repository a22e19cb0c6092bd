// The libcrypto that called the loader. It may be of any version, or part of the program, so its
// functions are looked up in the file that the call came from, and none is linked.
#pragma once

#include <dlfcn.h>
#include <openssl/conf.h>
#include <openssl/provider.h>
#include <openssl/x509.h>

#include <array>
#include <climits>

#include "image.hpp"

namespace rsakit::provider::loader {

using Path = std::array<char, PATH_MAX>;

class Host {
public:
    explicit Host(const void* caller) noexcept;
    Host(const Host&) = delete;
    Host& operator=(const Host&) = delete;
    ~Host();

    /// Whether it hides its functions, as a static build does. Then only own_file() may be used.
    bool is_sealed() const noexcept;
    /// False before OpenSSL 3.0.
    bool has_providers() const noexcept;
    /// The file that it reads without OPENSSL_CONF. False if that cannot be told.
    bool own_file(Path& path) const noexcept;

private:
    template <class Function>
    Function find(const char* name) const noexcept {
        // dlsym also searches the libraries that this one needs, among them another libcrypto.
        void* address = dlsym(handle_, name);
        return image_.holds(address) ? reinterpret_cast<Function>(address) : nullptr;
    }

    Image image_;
    void* handle_;

public:
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define RSAKIT_FIND(member, name) decltype(&name) const member = find<decltype(&name)>(#name)
    RSAKIT_FIND(module_name, CONF_imodule_get_name);
    RSAKIT_FIND(module_value, CONF_imodule_get_value);
    RSAKIT_FIND(section, NCONF_get_section);
    RSAKIT_FIND(count, OPENSSL_sk_num);
    RSAKIT_FIND(item, OPENSSL_sk_value);
    RSAKIT_FIND(remove, OPENSSL_sk_delete);
    RSAKIT_FIND(append, OPENSSL_sk_push);
    RSAKIT_FIND(own_folder, X509_get_default_cert_area);
    RSAKIT_FIND(run_file, CONF_modules_load_file);
    // From 3.0.
    RSAKIT_FIND(run_file_in, CONF_modules_load_file_ex);
    RSAKIT_FIND(library_of, NCONF_get0_libctx);
    RSAKIT_FIND(set_default_library, OSSL_LIB_CTX_set0_default);
    RSAKIT_FIND(add_builtin, OSSL_PROVIDER_add_builtin);
    RSAKIT_FIND(try_load, OSSL_PROVIDER_try_load);
#undef RSAKIT_FIND
    // From 3.4.
    using SetDiagnostics = void (*)(OSSL_LIB_CTX*, int);
    SetDiagnostics const set_diagnostics =
        find<SetDiagnostics>("OSSL_LIB_CTX_set_conf_diagnostics");
};

}  // namespace rsakit::provider::loader
