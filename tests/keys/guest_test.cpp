// The key readers inside a program that has its own ideas about libcrypto.
#include <openssl/crypto.h>
#include <openssl/provider.h>

#include <cstdlib>
#include <new>

#include "peers.hpp"
#include "support/catch.hpp"
#include "support/text.hpp"

using namespace rsakit;
using namespace rsakit::test;

namespace {

/// How many more of libcrypto's allocations succeed; negative for all.
long allocations_left = -1;

bool may_allocate() {
    return allocations_left < 0 || (allocations_left > 0 && allocations_left-- > 0);
}

// libcrypto takes an allocator only before its first allocation.
const bool allocator_is_ours =
    CRYPTO_set_mem_functions([](std::size_t size, const char*,
                                int) { return may_allocate() ? std::malloc(size) : nullptr; },
                             [](void* block, std::size_t size, const char*, int) {
                                 return may_allocate() ? std::realloc(block, size) : nullptr;
                             },
                             [](void* block, const char*, int) { std::free(block); }) == 1;

}  // namespace

TEST_CASE("PKCS#12 opens whatever the host's library context holds") {
    SKIP_UNLESS(installed("openssl"), "no openssl command");
    const Peers peers;
    const std::string file = peers.run(
        "openssl req -x509 -key key -subj /CN=me | openssl pkcs12 -export -inkey key -passout "
        "pass:x");
    OSSL_LIB_CTX* const empty = OSSL_LIB_CTX_new();
    OSSL_PROVIDER* const nothing = OSSL_PROVIDER_load(empty, "null");
    OSSL_LIB_CTX* const usual = OSSL_LIB_CTX_set0_default(empty);
    std::string found;
    CHECK_NOTHROW(found = numbers(find_key(file, KeyPart::private_key, passphrase("x"))));
    OSSL_LIB_CTX_set0_default(usual);
    OSSL_PROVIDER_unload(nothing);
    OSSL_LIB_CTX_free(empty);
    REQUIRE(found == numbers(peers.key));
}

TEST_CASE("a lack of memory is neither a damaged key nor a wrong passphrase") {
    SKIP_UNLESS(installed("openssl"), "no openssl command");
    REQUIRE(allocator_is_ours);
    const Peers peers;
    for (const std::string command : {"pkcs8 -topk8 -iter 1", "rsa -traditional -des3",
                                      "pkcs12 -export -nocerts -iter 1 -keypbe PBE-SHA1-3DES"}) {
        INFO(command);
        const std::string file = peers.run("openssl " + command + " -in key -passout pass:x");
        const auto load = [&] { return find_key(file, KeyPart::private_key, passphrase("x")); };
        load();
        long failures = 0;
        for (std::string found; found.empty(); ++failures) {
            allocations_left = failures;
            try {
                found = numbers(load());
            } catch (const std::bad_alloc&) {
            } catch (const Error& error) {
                found = error.what();
            }
            allocations_left = -1;
            REQUIRE((found.empty() ? numbers(load()) : found) == numbers(peers.key));
        }
        // OpenSSL 4.0 makes only four allocations for DES in PEM.
        REQUIRE(failures > (OPENSSL_version_major() < 4 ? 5 : 4));
    }
}
