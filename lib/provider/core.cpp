#include "core.hpp"

#include <openssl/err.h>
#include <openssl/params.h>

#include <algorithm>
#include <cstdarg>
#include <cstring>
#include <new>

namespace rsakit::provider {

Core::~Core() {
    if (default_ != nullptr) call<fn::provider_free>(default_, /*deactivate=*/0);
}

std::optional<std::string> Core::setting(const char* key) const {
    char* value = nullptr;
    OSSL_PARAM params[] = {OSSL_PARAM_utf8_ptr(key, &value, 0), OSSL_PARAM_END};
    if (call<fn::core_get_params>(self_, params) == 0 || value == nullptr) return std::nullopt;
    return value;
}

// Registering reports each active provider at once. A child library context would do the same, but
// would then build a name table and a method store of its own in every process.
Core::Survey::Survey(const Core& core) : core_(core) {
    // OpenSSL holds a lock around these two, so they must not throw, or call the providers.
    const auto add = [](const OSSL_CORE_HANDLE* other, void* self) {
        Survey& survey = *static_cast<Survey*>(self);
        try {
            survey.active.push_back(other);
            survey.core_.call<fn::provider_up_ref>(other, /*activate=*/0);
        } catch (const std::bad_alloc&) {
            survey.complete = false;
        }
        return 1;
    };
    const auto note = [](const char* text, void* self) {
        Survey& survey = *static_cast<Survey*>(self);
        try {
            survey.properties = text != nullptr ? text : "";
        } catch (const std::bad_alloc&) {
            survey.complete = false;
        }
        return 1;
    };
    const auto ignore = [](const OSSL_CORE_HANDLE* /*removed*/, void* /*self*/) { return 1; };
    // OpenSSL keeps one registration for each provider.
    const std::lock_guard lock(core.surveying_);
    if (core.call<fn::provider_register_child_cb>(core.self_, add, ignore, note, this) > 0) {
        core.call<fn::provider_deregister_child_cb>(core.self_);
    } else {
        complete = false;
    }
}

Core::Survey::~Survey() {
    for (const OSSL_CORE_HANDLE* other : active)
        core_.call<fn::provider_free>(other, /*deactivate=*/0);
}

bool Core::find_default() {
    if (default_ != nullptr) return true;
    const Survey survey(*this);
    for (const OSSL_CORE_HANDLE* other : survey.active) {
        if (std::strcmp(name_of(other), "default") == 0 &&
            call<fn::provider_up_ref>(other, /*activate=*/0) > 0) {
            default_ = other;
        }
    }
    return default_ != nullptr;
}

Stock Core::algorithm_of(const OSSL_CORE_HANDLE* provider, int operation, std::string_view name,
                         const char* property) const noexcept {
    void* context = call<fn::provider_get0_provider_ctx>(provider);
    const OSSL_DISPATCH* functions = call<fn::provider_get0_dispatch>(provider);
    const auto query = find<fn::provider_query_operation>(functions);
    int no_cache = 0;
    const OSSL_ALGORITHM* all = query != nullptr ? query(context, operation, &no_cache) : nullptr;
    if (all == nullptr) return {};
    Stock found;
    for (const OSSL_ALGORITHM* one = all; !found && one->algorithm_names != nullptr; ++one) {
        if (is_among(name, one->algorithm_names) &&
            (*property == '\0' || std::strstr(one->property_definition, property) != nullptr)) {
            found = {context, *one};
        }
    }
    if (const auto release = find<fn::provider_unquery_operation>(functions))
        release(context, operation, all);
    return found;
}

void Core::raise(int library, int reason, const char* detail) const noexcept {
    call<fn::core_new_error>(self_);
    call<fn::core_set_error_debug>(self_, "rsakit", 0, "");
    set_error(static_cast<unsigned>(ERR_PACK(library, 0, reason)),
              detail != nullptr ? "%s" : nullptr, detail);
}

void Core::set_error(unsigned code, const char* format, ...) const noexcept {
    va_list arguments;
    va_start(arguments, format);
    find<fn::core_vset_error>(functions_)(self_, code, format, arguments);
    va_end(arguments);
}

bool is_among(std::string_view name, std::string_view names) noexcept {
    // Not std::toupper, which follows the application's locale.
    const auto upper = [](char c) { return c >= 'a' && c <= 'z' ? c - 'a' + 'A' : c; };
    const auto same = [&](char a, char b) { return upper(a) == upper(b); };
    for (std::size_t start = 0, end = 0; end < names.size(); start = end + 1) {
        end = std::min(names.find(':', start), names.size());
        if (std::equal(name.begin(), name.end(), names.begin() + start, names.begin() + end, same))
            return true;
    }
    return false;
}

}  // namespace rsakit::provider
