// Whichever allocation fails, the caller gets std::bad_alloc or the right answer, and the same call
// works once there is memory again.
#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/pkcs12.h>

#include <functional>
#include <new>

#include <rsakit/rsakit.hpp>

#include "guest/scarcity.hpp"
#include "guest/streams.hpp"
#include "ossl/handle.hpp"
#include "support/catch.hpp"

namespace rsakit::test {
namespace {

/// Returns whether the answer is right.
using Operation = std::function<bool()>;

/// Empty if the operation ended as it may.
std::string fault_under(Heap heap, std::size_t allocation, Lasts lasts,
                        const Operation& operation) {
    try {
        const bool right = (Scarcity(heap, allocation, lasts), operation());
        return right ? "" : "a wrong answer";
    } catch (const std::bad_alloc&) {
        return Scarcity::struck() ? "" : "bad_alloc with memory to spare";
    } catch (const std::exception& error) {
        return error.what();
    }
}

/// Ours come first, so that libcrypto has built its tables, which it does only once, by its turn.
/// Returns the number of libcrypto's.
std::size_t fail_each_allocation(const Operation& operation, std::size_t stride = 1) {
    std::size_t allocation = 0;
    for (const Heap heap : {Heap::ours, Heap::libcrypto}) {
        for (const Lasts lasts : {Lasts::once, Lasts::from_then_on}) {
            for (allocation = 0;; allocation += stride) {
                const std::string fault = fault_under(heap, allocation, lasts, operation);
                if (!fault.empty() || ERR_peek_error() != 0) {
                    CAPTURE(heap, lasts, allocation, ERR_peek_error());
                    FAIL(fault);
                }
                if (!Scarcity::struck()) break;
            }
            if (heap == Heap::ours) REQUIRE(allocation > 0);
            REQUIRE(operation());
        }
    }
    return allocation;
}

bool refused(ErrorCode code, const std::function<void()>& action) {
    try {
        action();
    } catch (const Error& error) {
        if (error.code() == code) return true;
        throw;
    }
    return false;
}

PassphraseSource passphrase_of(std::string_view text) {
    return [text] { return SecretBytes(text.begin(), text.end()); };
}

/// The key under the passphrase "open", at the least cost, in each form that libcrypto unlocks.
std::vector<std::string> encrypted_forms(const PrivateKey& key) {
    const SecretBytes der = key.to_der();
    const unsigned char* cursor = der.data();
    const ossl::Handle<EVP_PKEY, EVP_PKEY_free> theirs(
        d2i_AutoPrivateKey(nullptr, &cursor, ossl::int_size(der)));
    const ossl::Handle<PKCS8_PRIV_KEY_INFO, PKCS8_PRIV_KEY_INFO_free> info(
        EVP_PKEY2PKCS8(theirs.get()));
    const ossl::Handle<X509_SIG, X509_SIG_free> pkcs8(
        PKCS8_encrypt(-1, EVP_aes_128_cbc(), "open", 4, nullptr, 0, 1, info.get()));
    const ossl::Handle<PKCS12, PKCS12_free> pkcs12(
        PKCS12_create("open", nullptr, theirs.get(), nullptr, nullptr, 0, 0, 1, 1, 0));

    std::vector<std::string> forms;
    const auto add = [&](const std::function<int(BIO*)>& write) {
        const ossl::Handle<BIO, BIO_free> memory(BIO_new(BIO_s_mem()));
        REQUIRE(write(memory.get()) == 1);
        char* data = nullptr;
        const auto size = static_cast<std::size_t>(BIO_get_mem_data(memory.get(), &data));
        forms.emplace_back(data, size);
    };
    add([&](BIO* out) { return PEM_write_bio_PKCS8(out, pkcs8.get()); });
    add([&](BIO* out) { return i2d_PKCS12_bio(out, pkcs12.get()); });
    add([&](BIO* out) {
        return PEM_write_bio_PrivateKey_traditional(out, theirs.get(), EVP_aes_128_cbc(),
                                                    ByteView("open").data(), 4, nullptr, nullptr);
    });
    ERR_clear_error();
    return forms;
}

TEST_CASE("out of memory: a fresh key's operations") {
    const KeyNumbers numbers = PrivateKey::generate(768).to_numbers();
    const Bytes signature = PrivateKey::from_numbers(numbers).sign("a");
    fail_each_allocation([&] {
        const PrivateKey key = PrivateKey::from_numbers(numbers);
        const std::vector<Bytes> batch = key.sign_batch({"a", "b", "c", "d"});
        const auto opened = key.decrypt(key.public_key().encrypt("b"));
        return batch[0] == signature && ByteView(opened.value()).text() == "b" &&
               key.public_key().verify_batch({"a", "a"}, {signature, batch[1]}) ==
                   std::vector{true, false};
    });
}

TEST_CASE("out of memory: a key in use stays sound") {
    const PrivateKey key = PrivateKey::generate(768);
    const Pss scheme{Hash::sha3_256};
    const auto operation = [&] {
        const Bytes signature = key.sign("a", scheme);
        return key.public_key().verify("a", signature, scheme) &&
               inspect(key.public_key(), {signature}).size() == 1;
    };
    CHECK(fail_each_allocation(operation) > 0);
}

TEST_CASE("out of memory: the first use of a hash is tried again") {
    Hasher(Hash::sha3_384).finish();
    const auto first_use = [] { return Hasher(Hash::sha3_512).finish().size() == 64; };
    CHECK(fault_under(Heap::libcrypto, 0, Lasts::from_then_on, first_use).empty());
    CHECK(Scarcity::struck());
    CHECK(first_use());
}

TEST_CASE("out of memory: making a key") {
    fail_each_allocation([] { return PrivateKey::generate(512).bits() == 512; }, 61);
}

TEST_CASE("out of memory: the papers' algorithms, and their threads") {
    for (const Options& options :
         {Options{"karatsuba:cutoff=1", "barrett", "addition-chain", true},
          Options{"delayed-carry:threads=2", "division", "clnw", true},
          Options{"big-ones", "auto", "naf:threads=2", true}, Options{"ntt"}}) {
        CAPTURE(options.mul);
        fail_each_allocation(
            [&] { return mod_exp(Bytes{7}, Bytes{23}, Bytes{251}, options)[0] == 85; });
    }
}

Options any_size() {
    Options options;
    options.insecure = true;
    return options;
}

TEST_CASE("out of memory: writing and reading keys") {
    const PrivateKey key = PrivateKey::generate(512);
    const std::string fingerprint = key.public_key().fingerprint();
    for (const KeyFormat format :
         {KeyFormat::pkcs8, KeyFormat::pkcs1, KeyFormat::ssh, KeyFormat::jwk}) {
        CAPTURE(format);
        fail_each_allocation([&] {
            const PublicKey half = PrivateKey::load(key.export_as({format})).public_key();
            return PublicKey::load(half.export_as({format}), {}, any_size()).fingerprint() ==
                   fingerprint;
        });
    }
    fail_each_allocation(
        [] { return refused(ErrorCode::key, [] { PublicKey::load("{\"a\":[1]}"); }); });
}

TEST_CASE("out of memory: it is never called a wrong passphrase or a damaged key") {
    const PrivateKey key = PrivateKey::generate(512);
    const std::string fingerprint = key.public_key().fingerprint();
    for (const std::string& file : encrypted_forms(key)) {
        CAPTURE(file.substr(0, 32));
        const auto unlock = [&] {
            return PublicKey::load(file, passphrase_of("open"), any_size()).fingerprint() ==
                   fingerprint;
        };
        CHECK(fail_each_allocation(unlock) > 0);
    }
}

TEST_CASE("out of memory: age files") {
    const PrivateKey key = PrivateKey::generate(2048);
    const auto round_trip = [&] {
        return opens_as(key, sealed_for(key.public_key(), "text", age::Encoding::armored), "text");
    };
    CHECK(fail_each_allocation(round_trip) > 0);

    const Bytes plain(long_stream);
    fail_each_allocation([&] {
        std::size_t size = 0;
        age::encrypt({key.public_key()}, reader_of(plain),
                     [&](ByteView part) { size += part.size(); });
        return size > plain.size();
    });
}

}  // namespace
}  // namespace rsakit::test
