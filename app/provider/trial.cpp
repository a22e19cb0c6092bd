#include "provider/trial.hpp"

#include <dlfcn.h>
#include <openssl/core_names.h>
#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/provider.h>
#include <strings.h>

#include <algorithm>
#include <array>

#include "provider_interface.hpp"

namespace rsakit::app {
namespace {

using provider::Tally;

template <class T, class Free>
std::unique_ptr<T, Free> own(T* object, Free free) {
    return {object, free};
}

/// Children inherit the descriptor.
io::Descriptor announce_tally() {
    io::Descriptor file(Tally::make_file());
    const std::string place = std::to_string(getpid()) + "/fd/" + std::to_string(file.get());
    if (!file || setenv(Tally::variable, place.c_str(), 1) != 0)
        io::fail("share", "memory with the provider");
    return file;
}

bool is_ours(const OSSL_PROVIDER* loaded) {
    return strcasecmp(OSSL_PROVIDER_get0_name(loaded), provider::name) == 0;
}

/// Makes a key and signs with it, as a program that knows nothing of rsakit does.
bool signs(OSSL_LIB_CTX* library) {
    const auto key =
        own(EVP_PKEY_Q_keygen(library, nullptr, "RSA", std::size_t{2048}), EVP_PKEY_free);
    const auto context = own(EVP_MD_CTX_new(), EVP_MD_CTX_free);
    std::array<unsigned char, 256> signature{};
    std::size_t size = signature.size();
    return key && context &&
           EVP_DigestSignInit_ex(context.get(), nullptr, "SHA256", library, nullptr, key.get(),
                                 nullptr) > 0 &&
           EVP_DigestSignFinal(context.get(), signature.data(), &size) > 0;
}

}  // namespace

Observer::Observer() : file_(announce_tally()) {
    if (!shared_) io::fail("share", "memory with the provider");
}

Observer::~Observer() {
    unsetenv(Tally::variable);
}

std::string Observer::problem() const {
    return {tally().problem, strnlen(tally().problem, sizeof tally().problem)};
}

Trial::Trial(const std::string& path) : library_(OSSL_LIB_CTX_new(), OSSL_LIB_CTX_free) {
    if (!library_) throw std::bad_alloc();
    ERR_clear_error();
    if (OSSL_LIB_CTX_load_config(library_.get(), path.c_str()) == 1) return;
    const char* detail = "";
    ERR_peek_last_error_data(&detail, nullptr);
    refusal_ = *detail != '\0' ? detail : "no reason given";
    ERR_clear_error();
}

std::vector<OSSL_PROVIDER*> Trial::providers() const {
    std::vector<OSSL_PROVIDER*> all;
    const auto add = [](OSSL_PROVIDER* one, void* list) {
        static_cast<std::vector<OSSL_PROVIDER*>*>(list)->push_back(one);
        return 1;
    };
    OSSL_PROVIDER_do_all(library_.get(), add, &all);
    return all;
}

std::vector<std::string> Trial::policy() const {
    std::vector<std::string> facts;
    for (const OSSL_PROVIDER* one : providers()) {
        if (!is_ours(one)) facts.emplace_back(OSSL_PROVIDER_get0_name(one));
    }
    std::sort(facts.begin(), facts.end());
    if (EVP_default_properties_is_fips_enabled(library_.get()) != 0) facts.emplace_back("fips=yes");
    return facts;
}

Trial::Report Trial::report() const {
    const std::vector<OSSL_PROVIDER*> all = providers();
    const auto ours = std::find_if(all.begin(), all.end(), is_ours);
    if (ours == all.end()) return {};
    const char *version = "", *kernel = "";
    const char* problem = "the module is not rsakit's; write the configuration again";
    std::uint64_t taken = 0;
    OSSL_PARAM params[] = {OSSL_PARAM_utf8_ptr(OSSL_PROV_PARAM_VERSION, &version, 0),
                           OSSL_PARAM_utf8_ptr(provider::report::kernel, &kernel, 0),
                           OSSL_PARAM_utf8_ptr(provider::report::problem, &problem, 0),
                           OSSL_PARAM_uint64(provider::report::taken, &taken), OSSL_PARAM_END};
    OSSL_PROVIDER_get_params(*ours, params);
    Dl_info module = {};
    const bool found = dladdr(OSSL_PROVIDER_get0_dispatch(*ours), &module) != 0;
    return {found ? module.dli_fname : "unknown", version, kernel, problem, taken};
}

std::string Trial::problem() const {
    const Report before = report();
    if (before.module.empty()) return observer_.problem();
    if (EVP_default_properties_is_fips_enabled(library_.get()) != 0)
        return "the configuration demands FIPS, and rsakit is no FIPS module";
    if (!before.problem.empty()) return before.problem;
    if (signs(library_.get()) && report().taken > before.taken) return "";
    ERR_clear_error();
    return "the configuration's default_properties choose another provider, or rule this one out";
}

}  // namespace rsakit::app
