// The module's state in one library context.
#pragma once

#include <atomic>
#include <cstdint>
#include <exception>
#include <memory>
#include <mutex>
#include <optional>
#include <set>

#include <rsakit/hash.hpp>

#include "core.hpp"
#include "interface/tally.hpp"
#include "policy.hpp"
#include "registration.hpp"

namespace rsakit::provider {

/// Runs `action`, and gives a null, zero or empty result if it throws. Everything that rsakit and
/// the C++ runtime throw is a std::exception; the unwinding of a cancelled thread must pass.
template <class Action>
auto guarded(Action action) -> decltype(action()) {
    try {
        return action();
    } catch (const std::exception&) {
        return {};
    }
}

enum class Operation { sign, verify, encrypt, decrypt, generate };

/// A hash that both sides know.
struct KnownDigest {
    Stock stock;
    std::optional<Hash> hash;  ///< Unset for TLS 1.0's MD5-SHA1, which gets no DigestInfo.
    std::size_t size;
    /// rsakit runs the others through the default library context, which may not be the
    /// application's, so they are not used inside PSS and OAEP.
    bool self_contained;
};

/// The default provider's RSA, and ours that stands in front of it.
struct Algorithms {
    Algorithms(const Core& core, const Options& options);
    Algorithms(const Algorithms&) = delete;
    Algorithms& operator=(const Algorithms&) = delete;

    /// Null for any other name.
    const KnownDigest* digest(std::string_view name) const noexcept;
    /// A hash for use inside PSS or OAEP.
    std::optional<Hash> padding_hash(std::string_view name) const noexcept;
    /// Ours for an OSSL_OP_ number, or null.
    const OSSL_ALGORITHM* offered(int operation) const noexcept;

    const Policy policy;
    const Stock rsa_keys, pss_keys, signature, cipher, rsa_printer, pss_printer;

private:
    struct Offer {
        int operation;
        std::vector<OSSL_ALGORITHM> algorithms;
    };
    OSSL_ALGORITHM stand_in(const Stock& stock, Entries entries,
                            const char* properties = "provider=rsakit");

    std::vector<KnownDigest> digests_;
    std::vector<Entries> tables_;
    std::vector<Offer> offers_;
};

class Provider {
public:
    Provider(const OSSL_CORE_HANDLE* self, const OSSL_DISPATCH* functions);

    static Provider& from(void* context) noexcept { return *static_cast<Provider*>(context); }

    /// Null while the library context has no default provider. They are set up at the first call,
    /// since the configuration may name the providers in any order.
    const Algorithms* prepare();
    /// For use once prepare() has succeeded, as it has wherever OpenSSL knows our functions.
    const Algorithms& algorithms() const noexcept { return *algorithms_; }

    /// Runs `ours`, which returns an empty optional or throws to decline. Then `stock` runs.
    template <class Ours, class Otherwise>
    auto attempt(Operation operation, std::size_t bits, Ours ours, Otherwise stock) {
        const auto result = guarded(ours);
        count(operation, bits, result.has_value());
        return result ? *result : stock();
    }

    /// A new object for OpenSSL to own, or null and an error in the queue.
    template <class Object, class... Arguments>
    Object* create(Arguments&&... arguments) {
        Object* object = guarded([&] { return new Object(std::forward<Arguments>(arguments)...); });
        if (object != nullptr && object->inner != nullptr) return object;
        if (object == nullptr) report_no_memory();
        delete object;
        return nullptr;
    }

    /// Ours for an OSSL_OP_ number, or null if there are none or they must not be used.
    const OSSL_ALGORITHM* offer(int operation);
    int get_params(OSSL_PARAM params[]);

    Core core;

private:
    void count(Operation operation, std::size_t bits, bool taken);
    void report_no_memory() const noexcept;
    /// Why nothing is taken now, or empty. The text lasts as long as the provider.
    const char* problem();

    Registration registration_;
    SharedTally tally_;
    Options options_;
    bool trace_;
    std::set<std::string> problems_;
    std::mutex preparing_;
    std::unique_ptr<const Algorithms> algorithms_;
    std::atomic<std::uint64_t> taken_{0}, forwarded_{0};
};

Entries key_entries(const Algorithms& algorithms, bool pss);
Entries signature_entries();
Entries cipher_entries();
Entries printer_entries(bool pss);

}  // namespace rsakit::provider
