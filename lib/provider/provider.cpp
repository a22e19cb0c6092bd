// An OpenSSL provider that stands in front of the default one. Every key and context of ours wraps
// one of that provider's, which gets every call that sets or reads a parameter. So names, limits,
// algorithm identifiers and refusals are those of the running OpenSSL. At the operation itself the
// parameters are read back: a known set runs on rsakit, and anything else is forwarded.
#include "provider.hpp"

#include <openssl/core_names.h>
#include <openssl/err.h>
#include <openssl/params.h>

#include <cstdio>

#include <rsakit/version.hpp>

#include "interface/provider_interface.hpp"
#include "obstacle.hpp"

namespace rsakit::provider {
namespace {

const OSSL_PARAM* gettable_params(void* /*context*/) {
    static const OSSL_PARAM params[] = {OSSL_PARAM_utf8_ptr(OSSL_PROV_PARAM_NAME, nullptr, 0),
                                        OSSL_PARAM_utf8_ptr(OSSL_PROV_PARAM_VERSION, nullptr, 0),
                                        OSSL_PARAM_int(OSSL_PROV_PARAM_STATUS, nullptr),
                                        OSSL_PARAM_utf8_ptr(report::kernel, nullptr, 0),
                                        OSSL_PARAM_utf8_ptr(report::problem, nullptr, 0),
                                        OSSL_PARAM_uint64(report::taken, nullptr),
                                        OSSL_PARAM_uint64(report::forwarded, nullptr),
                                        OSSL_PARAM_END};
    return params;
}

int get_params(void* context, OSSL_PARAM params[]) {
    return guarded([&] { return Provider::from(context).get_params(params); });
}

const OSSL_ALGORITHM* query_operation(void* context, int operation, int* no_cache) {
    *no_cache = 0;
    if (operation != OSSL_OP_KEYMGMT && operation != OSSL_OP_SIGNATURE &&
        operation != OSSL_OP_ASYM_CIPHER && operation != OSSL_OP_ENCODER) {
        return nullptr;
    }
    return guarded([&] {
        Provider& provider = Provider::from(context);
        *no_cache = provider.prepare() == nullptr;  // The default provider may yet be loaded.
        return provider.offer(operation);
    });
}

void teardown(void* context) {
    delete &Provider::from(context);
}

}  // namespace

Provider::Provider(const OSSL_CORE_HANDLE* self, const OSSL_DISPATCH* functions)
    : core(self, functions), registration_(functions) {
    const Attachment* attachment = current_attachment();
    const auto read = [&](const char* key, const char* Attachment::*given, const char* otherwise) {
        if (attachment == nullptr) return core.setting(key).value_or(otherwise);
        return std::string(attachment->*given != nullptr ? attachment->*given : otherwise);
    };
    options_.mul = read(setting::mul, &Attachment::mul, "auto");
    options_.exp = read(setting::exp, &Attachment::exp, "auto");
    trace_ = read(setting::trace, &Attachment::trace, "0") != "0";
    if (tally_) ++tally_->loaded;
}

const Algorithms* Provider::prepare() {
    const std::lock_guard lock(preparing_);
    if (!algorithms_ && core.find_default())
        algorithms_ = std::make_unique<Algorithms>(core, options_);
    return algorithms_.get();
}

const char* Provider::problem() {
    const Algorithms* ready = prepare();
    if (ready == nullptr) return "it needs OpenSSL's default provider, which is not active";
    if (!ready->policy.problem().empty()) return ready->policy.problem().c_str();
    if (!ready->rsa_keys) return "this OpenSSL's default provider has no RSA";
    std::string obstacle;
    // Not under the lock: it asks other providers, which may in turn ask this one.
    core.quietly([&] { obstacle = find_obstacle(core, ready->rsa_keys); });
    if (obstacle.empty()) return "";
    const std::lock_guard lock(preparing_);
    return problems_.insert(std::move(obstacle)).first->c_str();
}

const OSSL_ALGORITHM* Provider::offer(int operation) {
    // Encoders serve only keys of ours, which may be older than an obstacle.
    const char* why_not = operation == OSSL_OP_ENCODER ? "" : problem();
    if (*why_not != '\0' && tally_) tally_->explain(why_not);
    const Algorithms* ready = *why_not == '\0' ? prepare() : nullptr;
    return ready != nullptr ? ready->offered(operation) : nullptr;
}

int Provider::get_params(OSSL_PARAM params[]) {
    const Algorithms* ready = prepare();
    const char* why_not = problem();
    const auto set = [&](const char* key, auto setter, auto value) {
        OSSL_PARAM* param = OSSL_PARAM_locate(params, key);
        return param == nullptr || setter(param, value) != 0;
    };
    const auto text = OSSL_PARAM_set_utf8_ptr;
    return set(OSSL_PROV_PARAM_NAME, text, name) && set(OSSL_PROV_PARAM_VERSION, text, version()) &&
           set(OSSL_PROV_PARAM_STATUS, OSSL_PARAM_set_int, *why_not == '\0') &&
           set(report::kernel, text, ready != nullptr ? ready->policy.kernel().c_str() : "") &&
           set(report::problem, text, why_not) &&
           set(report::taken, OSSL_PARAM_set_uint64, taken_.load()) &&
           set(report::forwarded, OSSL_PARAM_set_uint64, forwarded_.load());
}

void Provider::count(Operation operation, std::size_t bits, bool taken) {
    (taken ? taken_ : forwarded_).fetch_add(1, std::memory_order_relaxed);
    if (tally_) ++(taken ? tally_->taken : tally_->forwarded);
    if (!trace_) return;
    constexpr const char* verbs[] = {"sign", "verify", "encrypt", "decrypt", "generate"};
    char line[80];  // Formatted apart, since printing to an unbuffered stream takes 8 KiB of stack.
    std::snprintf(line, sizeof line, "rsakit provider: %s, %zu bits: %s\n",
                  verbs[static_cast<int>(operation)], bits, taken ? "taken" : "forwarded");
    std::fputs(line, stderr);
}

void Provider::report_no_memory() const noexcept {
    core.raise(ERR_LIB_PROV, ERR_R_MALLOC_FAILURE);
}

}  // namespace rsakit::provider

extern "C" [[gnu::visibility("default")]] int OSSL_provider_init(const OSSL_CORE_HANDLE* self,
                                                                 const OSSL_DISPATCH* in,
                                                                 const OSSL_DISPATCH** out,
                                                                 void** context) {
    using namespace rsakit::provider;
    static const OSSL_DISPATCH functions[] = {entry<fn::provider_teardown>(teardown),
                                              entry<fn::provider_gettable_params>(gettable_params),
                                              entry<fn::provider_get_params>(get_params),
                                              entry<fn::provider_query_operation>(query_operation),
                                              {}};
    *out = functions;
    *context = guarded([&] { return new Provider(self, in); });
    return *context != nullptr;
}
