#include "registration.hpp"

#include <mutex>
#include <utility>

#include "functions.hpp"
#include "interface/provider_interface.hpp"

namespace rsakit::provider {
namespace {

thread_local const Attachment* serving = nullptr;

std::mutex list_lock;
Registration* list = nullptr;

/// With the fallback retained, OpenSSL still decides by itself whether to load its default
/// provider. The list of providers keeps the only reference, so that it ends with the context.
bool load(const Attachment& attachment) {
    OSSL_PROVIDER* loaded =
        attachment.try_load(attachment.library, leading_name, /*retain_fallbacks=*/1);
    const OSSL_DISPATCH* core = Registration::core_of(attachment.library);
    if (loaded == nullptr || core == nullptr) return false;
    find<fn::provider_free>(core)(reinterpret_cast<OSSL_CORE_HANDLE*>(loaded), /*deactivate=*/0);
    return true;
}

}  // namespace

const Attachment* current_attachment() noexcept {
    return serving;
}

Registration::Registration(const OSSL_DISPATCH* core) noexcept
    : library_(serving != nullptr ? serving->library : nullptr), core_(core) {
    const std::lock_guard lock(list_lock);
    next_ = std::exchange(list, this);
}

Registration::~Registration() {
    const std::lock_guard lock(list_lock);
    Registration** link = &list;
    while (*link != this) link = &(*link)->next_;
    *link = next_;
}

const OSSL_DISPATCH* Registration::core_of(const OSSL_LIB_CTX* library) noexcept {
    const std::lock_guard lock(list_lock);
    for (const Registration* one = list; one != nullptr; one = one->next_) {
        if (one->library_ == library) return one->core_;
    }
    return nullptr;
}

}  // namespace rsakit::provider

extern "C" [[gnu::visibility("default")]] bool rsakit_provider_attach(
    const rsakit::provider::Attachment* attachment) {
    using namespace rsakit::provider;
    // `openssl req` runs its configuration twice. Asking OpenSSL would sort its providers.
    if (Registration::core_of(attachment->library) != nullptr) return true;
    const Attachment* outer = std::exchange(serving, attachment);
    bool attached =
        attachment->add_builtin(attachment->library, leading_name, OSSL_provider_init) != 0;
    // The first load appends the provider to the list. The second sorts it to the front.
    for (int round = 0; round < 2; ++round) attached = attached && load(*attachment);
    serving = outer;
    return attached;
}
