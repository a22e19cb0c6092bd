// The libcrypto that loaded the module, reached only through the functions that it hands over.
// So the module acts on the application's library context, even where a program such as Node
// carries a libcrypto of its own.
#pragma once

#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "functions.hpp"
#include "interface/image.hpp"

namespace rsakit::provider {

class Core {
public:
    Core(const OSSL_CORE_HANDLE* self, const OSSL_DISPATCH* functions) noexcept
        : self_(self), functions_(functions), image_(functions) {}
    Core(const Core&) = delete;
    Core& operator=(const Core&) = delete;
    ~Core();

    /// A value from the provider's section of the configuration.
    std::optional<std::string> setting(const char* key) const;

    /// The library context at one moment. The providers stay loaded while this exists.
    class Survey {
    public:
        explicit Survey(const Core& core);
        Survey(const Survey&) = delete;
        Survey& operator=(const Survey&) = delete;
        ~Survey();

        std::vector<const OSSL_CORE_HANDLE*> active;
        std::string properties;  ///< The default ones, as OpenSSL spells them.
        bool complete = true;

    private:
        const Core& core_;
    };

    /// Whether the library context has an active default provider. Once it is found, it stays
    /// loaded until this is destroyed. One thread at a time.
    bool find_default();
    /// Its algorithm that has this among its names, and `property` among its properties.
    Stock stock(int operation, std::string_view name, const char* property = "") const noexcept {
        return algorithm_of(default_, operation, name, property);
    }
    /// The same of any provider. Only the default one's may be used; others' only tested.
    Stock algorithm_of(const OSSL_CORE_HANDLE* provider, int operation, std::string_view name,
                       const char* property = "") const noexcept;
    const char* name_of(const OSSL_CORE_HANDLE* provider) const noexcept {
        return call<fn::provider_name>(provider);
    }
    /// The file that this libcrypto is in.
    const Image& image() const noexcept { return image_; }

    /// Queues an error under one of OpenSSL's own libraries, such as ERR_LIB_RSA.
    void raise(int library, int reason, const char* detail = nullptr) const noexcept;

    /// Runs `action`, and drops the errors that it queues.
    template <class Action>
    void quietly(Action action) const {
        find<fn::core_set_error_mark>(functions_)(self_);
        action();
        find<fn::core_pop_error_to_mark>(functions_)(self_);
    }

private:
    template <class F, class... Arguments>
    std::invoke_result_t<typename F::Type, Arguments...> call(Arguments... arguments) const {
        return find<F>(functions_)(arguments...);
    }
    void set_error(unsigned code, const char* format, ...) const noexcept;

    const OSSL_CORE_HANDLE* self_;
    const OSSL_DISPATCH* functions_;
    Image image_;
    mutable std::mutex surveying_;
    const OSSL_CORE_HANDLE* default_ = nullptr;
};

/// Whether `name` is in a list such as "SHA2-256:SHA-256:SHA256", in either case.
bool is_among(std::string_view name, std::string_view names) noexcept;

}  // namespace rsakit::provider
