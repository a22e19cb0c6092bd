// The operations that scripts/model-arm records. It is run as
//
//     PROGRAM KEY OPERATION WHO
//
// KEY is a private key in DER. OPERATION is sign, verify, or for a kernel batch. WHO is a kernel,
// or the path of a libcrypto. The operation runs twice to warm its key, and then between the marks.
// The program prints how many results that gave, and a signature in hex.
#include <dlfcn.h>
#include <openssl/evp.h>
#include <openssl/rsa.h>

#include <cstdio>
#include <fstream>
#include <functional>
#include <iterator>
#include <stdexcept>

#include <rsakit/rsa.hpp>

#include "trace_mark.hpp"

namespace rsakit::audit {
namespace {

constexpr std::size_t batch_size = 4;

void require(bool condition, const char* otherwise) {
    if (!condition) throw std::runtime_error(otherwise);
}

void record(const std::function<void()>& operation) {
    operation();
    operation();  // A key keeps its tables only from its second use.
    trace_mark();
    operation();
    trace_mark();
}

Bytes run_kernel(const Bytes& der, const Bytes& digest, const std::string& operation,
                 const std::string& kernel) {
    const PrivateKey key = PrivateKey::load(der, {}, Options{kernel});
    const PublicKey public_key = key.public_key();
    const std::vector<ByteView> digests(batch_size, digest);
    Bytes signature;
    if (operation == "verify") {
        signature = key.sign_digest(digest);
        record([&] { require(public_key.verify_digest(digest, signature), "it does not verify"); });
    } else if (operation == "batch") {
        record([&] { signature = key.sign_digest_batch(digests).back(); });
    } else {
        record([&] { signature = key.sign_digest(digest); });
    }
    return signature;
}

/// The library is loaded beside the one that rsakit links, which may be older.
Bytes run_libcrypto(const Bytes& der, const Bytes& digest, const std::string& operation,
                    const std::string& path) {
    void* const library = dlopen(path.c_str(), RTLD_NOW | RTLD_DEEPBIND);
    if (library == nullptr) throw std::runtime_error(dlerror());
#define PEER(name) reinterpret_cast<decltype(&(name))>(dlsym(library, #name))
    const std::uint8_t* next = der.data();
    EVP_PKEY* const key = PEER(d2i_AutoPrivateKey)(nullptr, &next, static_cast<long>(der.size()));
    require(key != nullptr, "libcrypto cannot read the key");
    EVP_PKEY_CTX* const context = PEER(EVP_PKEY_CTX_new)(key, nullptr);
    const auto prepare = [&](int (*start)(EVP_PKEY_CTX*)) {
        require(start(context) == 1 &&
                    PEER(EVP_PKEY_CTX_set_signature_md)(context, PEER(EVP_sha256)()) == 1,
                "libcrypto cannot start");
    };
    Bytes signature(static_cast<std::size_t>(PEER(EVP_PKEY_get_size)(key)));
    const auto sign = [&, call = PEER(EVP_PKEY_sign)] {
        std::size_t size = signature.size();
        require(call(context, signature.data(), &size, digest.data(), digest.size()) == 1,
                "libcrypto cannot sign");
    };
    prepare(PEER(EVP_PKEY_sign_init));
    if (operation == "verify") {
        sign();
        prepare(PEER(EVP_PKEY_verify_init));
        record([&, call = PEER(EVP_PKEY_verify)] {
            require(call(context, signature.data(), signature.size(), digest.data(),
                         digest.size()) == 1,
                    "it does not verify");
        });
    } else {
        record(sign);
    }
#undef PEER
    return signature;
}

}  // namespace
}  // namespace rsakit::audit

int main(int argc, char** argv) try {
    using namespace rsakit;
    audit::require(argc == 4, "run this through scripts/model-arm");
    std::ifstream file(argv[1], std::ios::binary);
    const Bytes der(std::istreambuf_iterator<char>(file), {});
    const std::string operation = argv[2];
    const bool peer = argv[3][0] == '/';
    const Bytes signature =
        (peer ? audit::run_libcrypto : audit::run_kernel)(der, Bytes(32, 1), operation, argv[3]);
    std::printf("%zu ", operation == "batch" ? audit::batch_size : 1);
    for (const std::uint8_t byte : signature) std::printf("%02x", byte);
    std::puts("");
} catch (const std::exception& error) {
    std::puts(error.what());
    return 1;
}
