// OpenSSL's tables of numbered functions, with their types put back.
#pragma once

#include <openssl/core.h>
#include <openssl/core_dispatch.h>

#include <array>
#include <cstddef>
#include <type_traits>
#include <vector>

namespace rsakit::provider {

/// Names one function of a table.
template <int Id, class Signature>
struct Function {
    static constexpr int id = Id;
    using Type = Signature;
};

/// F's entry in a table that OpenSSL passed, or null.
template <class F>
typename F::Type* find(const OSSL_DISPATCH* table) noexcept {
    for (; table->function_id != 0; ++table) {
        if (table->function_id == F::id)
            return reinterpret_cast<typename F::Type*>(table->function);
    }
    return nullptr;
}

template <class F>
OSSL_DISPATCH entry(typename F::Type* function) noexcept {
    return {F::id, reinterpret_cast<void (*)()>(function)};
}

/// What a function of OpenSSL's returned. Some fail with a negative number, which as a bool would
/// mean success, so this converts to nothing.
class Outcome {
public:
    constexpr explicit Outcome(int code) noexcept : code_(code) {}

    bool succeeded() const noexcept { return code_ > 0; }
    /// To hand back to OpenSSL.
    int code() const noexcept { return code_; }

private:
    int code_;
};

inline constexpr Outcome success{1}, failure{0};

/// One algorithm of the default provider: "stock" OpenSSL.
class Stock {
public:
    Stock() = default;
    Stock(void* provider_context, const OSSL_ALGORITHM& algorithm) noexcept
        : provider_context_(provider_context), names_(algorithm.algorithm_names) {
        for (const OSSL_DISPATCH* row = algorithm.implementation; row->function_id != 0; ++row) {
            const auto id = static_cast<std::size_t>(row->function_id);
            if (id < functions_.size()) functions_[id] = row->function;
        }
    }

    /// False if this OpenSSL lacks the algorithm.
    explicit operator bool() const noexcept { return names_ != nullptr; }
    /// Separated by colons.
    const char* names() const noexcept { return names_; }
    void* provider_context() const noexcept { return provider_context_; }
    bool has(int id) const noexcept { return functions_[static_cast<std::size_t>(id)] != nullptr; }

    template <class F>
    typename F::Type* function() const noexcept {
        return reinterpret_cast<typename F::Type*>(std::get<F::id>(functions_));
    }
    template <class F, class... Arguments>
    auto call(Arguments... arguments) const {
        if constexpr (std::is_same_v<decltype(function<F>()(arguments...)), int>) {
            return Outcome(function<F>()(arguments...));
        } else {
            return function<F>()(arguments...);
        }
    }

private:
    void* provider_context_ = nullptr;
    const char* names_ = nullptr;
    std::array<void (*)(), 48> functions_{};
};

/// An object of the default provider, inside one of ours.
struct Wrapper {
    const Stock& stock;
    void* inner;

    template <class F, class... Arguments>
    auto call(Arguments... arguments) const {
        return stock.call<F>(inner, arguments...);
    }
};

/// One that is freed with this.
template <class Free>
struct Owned : Wrapper {
    Owned(const Stock& algorithm, void* object) noexcept : Wrapper{algorithm, object} {}
    template <class New>
    Owned(const Stock& algorithm, New /*function*/)
        : Owned(algorithm, algorithm.call<New>(algorithm.provider_context())) {}
    Owned(const Owned&) = delete;
    ~Owned() {
        if (inner != nullptr) call<Free>();
    }
};

template <class Object, class F, class Signature = typename F::Type>
struct Forwarder;

template <class Object, class F, class Result, class Self, class... Arguments>
struct Forwarder<Object, F, Result(Self*, Arguments...)> {
    static Result call(Self* self, Arguments... arguments) {
        if (self == nullptr) return {};
        const Wrapper& object = *static_cast<const Object*>(self);
        return object.stock.function<F>()(object.inner, arguments...);
    }
};

/// The entry that unwraps its first argument, an Object, and calls the default provider's F.
template <class Object, class F>
OSSL_DISPATCH forward() noexcept {
    return entry<F>(Forwarder<Object, F>::call);
}

/// One of our tables, without its closing zeros.
using Entries = std::vector<OSSL_DISPATCH>;

}  // namespace rsakit::provider
