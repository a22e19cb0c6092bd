// OpenSSL with and without the module, and a record of what it answers.
#pragma once

#if __has_include(<catch2/catch_test_macros.hpp>)
#include <catch2/catch_test_macros.hpp>
#else
#define CATCH_CONFIG_DISABLE_MATCHERS
#include <catch2/catch.hpp>
#endif

#include <openssl/evp.h>
#include <openssl/provider.h>

#include <cstdint>
#include <memory>
#include <random>
#include <string>
#include <vector>

namespace rsakit::test {

using Bytes = std::vector<unsigned char>;

template <class T>
std::shared_ptr<T> own(T* object, void (*free)(T*)) {
    return {object, free};
}

using Pkey = std::shared_ptr<EVP_PKEY>;
using PkeyContext = std::shared_ptr<EVP_PKEY_CTX>;

extern const char* const module_path;

/// A library context of its own.
class Library {
public:
    static Library stock();
    /// Naming an algorithm makes the module take all that it can, at any size and on any CPU.
    static Library with_module(const std::string& settings = "exp = fixed-window");
    /// From a `providers` section, and not through the loader.
    static Library with_listed_module();
    /// The module, and not the default provider.
    static Library with_module_alone();

    OSSL_LIB_CTX* get() const noexcept { return context_.get(); }
    PkeyContext context_for(const Pkey& key) const;
    PkeyContext context_for(const char* type) const;

    std::uint64_t taken() const { return counter("taken"); }
    std::uint64_t forwarded() const { return counter("forwarded"); }
    std::string report(const char* name) const;

private:
    explicit Library(const std::string& configuration);
    std::uint64_t counter(const char* name) const;
    void ask(OSSL_PARAM param) const;

    std::shared_ptr<OSSL_LIB_CTX> context_;
};

/// Results, outputs and error codes, a line for each call.
class Transcript {
public:
    /// Records a call's result and empties the error queue into the record. True if it succeeded.
    bool note(const std::string& call, long result);
    void data(const std::string& what, const Bytes& bytes);

    std::string text;
};

class Random {
public:
    explicit Random(std::uint64_t seed) : engine_(seed) {}

    std::size_t below(std::size_t limit) { return engine_() % limit; }
    bool one_in(std::size_t count) { return below(count) == 0; }
    Bytes bytes(std::size_t count);

    template <class T>
    T pick(std::initializer_list<T> items) {
        return items.begin()[below(items.size())];
    }

private:
    std::mt19937_64 engine_;
};

/// SHA-256 and PKCS#1 v1.5. The signature is empty if signing fails.
Bytes sign(const Library& library, const Pkey& key, const Bytes& message);
bool verify(const Library& library, const Pkey& key, const Bytes& message, const Bytes& signature);
/// OAEP. The result is empty if they fail.
Bytes encrypt(const Library& library, const Pkey& key, const Bytes& message);
Bytes decrypt(const Library& library, const Pkey& key, const Bytes& ciphertext);
/// True if all four work.
bool use_every_way(const Library& library, const Pkey& key, const Bytes& message);

}  // namespace rsakit::test
