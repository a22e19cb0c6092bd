#include <openssl/core_dispatch.h>
#include <openssl/core_names.h>
#include <openssl/encoder.h>
#include <openssl/rsa.h>

#include <set>

#include "differential.hpp"

using namespace rsakit::test;

namespace {

void note_encoded(const Pkey& key, int selection, const char* format, Transcript& out) {
    const auto encoder =
        own(OSSL_ENCODER_CTX_new_for_pkey(key.get(), selection, format, nullptr, nullptr),
            OSSL_ENCODER_CTX_free);
    unsigned char* data = nullptr;
    std::size_t size = 0;
    out.note(format, OSSL_ENCODER_to_data(encoder.get(), &data, &size));
    out.data("encoded", {data, data + size});
    OPENSSL_free(data);
}

void note_names(const OSSL_PARAM* params, Transcript& out) {
    for (; params != nullptr && params->key != nullptr; ++params) out.note(params->key, 1);
}

Number number_of(const Pkey& key, const char* name) {
    BIGNUM* value = nullptr;
    EVP_PKEY_get_bn_param(key.get(), name, &value);
    return own(value, BN_free);
}

using Settings = std::vector<std::pair<const char*, const char*>>;

Pkey generate(const Library& library, const char* type, const Settings& settings, Transcript& out,
              EVP_PKEY_gen_cb* callback = nullptr) {
    const PkeyContext context = library.context_for(type);
    out.note("init", EVP_PKEY_keygen_init(context.get()));
    for (const auto& [name, value] : settings)
        out.note(name, EVP_PKEY_CTX_ctrl_str(context.get(), name, value));
    EVP_PKEY_CTX_set_cb(context.get(), callback);
    EVP_PKEY* key = nullptr;
    out.note("generate", EVP_PKEY_generate(context.get(), &key));
    return own(key, EVP_PKEY_free);
}

std::set<int> function_ids(OSSL_PROVIDER* provider, int operation, const std::string& first_name) {
    int no_cache = 0;
    std::set<int> ids;
    for (const OSSL_ALGORITHM* algorithm =
             OSSL_PROVIDER_query_operation(provider, operation, &no_cache);
         algorithm->algorithm_names != nullptr; ++algorithm) {
        if (std::string(algorithm->algorithm_names).rfind(first_name + ":", 0) != 0) continue;
        for (const OSSL_DISPATCH* row = algorithm->implementation; row->function_id != 0; ++row)
            ids.insert(row->function_id);
    }
    return ids;
}

}  // namespace

TEST_CASE("a key is described, compared, checked, copied and written as stock's is") {
    Sides sides;
    for (std::size_t index = 0; index < sides.stock.keys.size(); ++index) {
        CAPTURE(index, key_behind(index).name);
        // Stock may spoil these in building them. The next test has them.
        if (index % 2 == 0 && key_behind(index).numbers.count("rsa-factor4") != 0) continue;
        sides.compare(Expect::forwarded, [&](const Side& side, Transcript& out) {
            const Pkey& key = side.keys[index];
            out.note(EVP_PKEY_get0_type_name(key.get()), EVP_PKEY_get_base_id(key.get()));
            out.note("bits", EVP_PKEY_get_bits(key.get()));
            out.note("strength", EVP_PKEY_get_security_bits(key.get()));
            char digest[64] = "";
            out.note("digest", EVP_PKEY_get_default_digest_name(key.get(), digest, sizeof digest));
            out.note(digest, EVP_PKEY_can_sign(key.get()));
            note_names(EVP_PKEY_gettable_params(key.get()), out);
            for (const Pkey& other : side.keys)
                out.note("same", EVP_PKEY_eq(key.get(), other.get()));
            const PkeyContext context = side.library.context_for(key);
            out.note("check", EVP_PKEY_private_check(context.get()));
            if (key_behind(index).size() < 150)
                out.note("pair", EVP_PKEY_pairwise_check(context.get()));
            const Pkey copy = own(EVP_PKEY_dup(key.get()), EVP_PKEY_free);
            for (const char* format : {"PEM", "DER", "TEXT"}) {
                note_encoded(copy, EVP_PKEY_KEYPAIR, format, out);
                note_encoded(key, EVP_PKEY_PUBLIC_KEY, format, out);
            }
            out.note("init", EVP_PKEY_sign_init(context.get()));
            note_names(EVP_PKEY_CTX_settable_params(context.get()), out);
            note_names(EVP_PKEY_CTX_gettable_params(context.get()), out);
            return true;
        });
    }
}

TEST_CASE("four or five primes keep their order, into the module and out to a file") {
    const Library library = Library::with_module();
    Transcript out;
    const Settings four = {{"rsa_keygen_bits", "4096"}, {"rsa_keygen_primes", "4"}};
    const TestKey five = seeded_key(8, {256, 256, 256, 256, 255});
    for (const Pkey& key :
         {generate(library, "RSA", four, out), five.build(library), five.decode(library)}) {
        const Pkey stored = read_key(library, file_of(key, true), true);
        for (const char* name : {"rsa-factor3", "rsa-exponent4", "rsa-coefficient2"})
            CHECK(BN_cmp(number_of(key, name).get(), number_of(stored, name).get()) == 0);
        // rsakit takes a key only if each coefficient is right.
        const std::uint64_t before = library.taken();
        CHECK(sign(library, key, {1}) == sign(library, stored, {1}));
        CHECK(library.taken() == before + 2);
    }
}

TEST_CASE("a copy of a key runs on rsakit, and outlives the original") {
    const Library library = Library::with_module();
    Pkey key = seeded_key(1, {384, 384}).build(library);
    CHECK(std::string(OSSL_PROVIDER_get0_name(EVP_PKEY_get0_provider(key.get()))) == "RSAKIT");
    key = own(EVP_PKEY_dup(key.get()), EVP_PKEY_free);
    CHECK(use_every_way(library, key, {1, 2, 3}));
    CHECK(library.taken() == 4);
}

TEST_CASE("a key that rsakit generates passes OpenSSL's checks for its own") {
    const Library library = Library::with_module();
    const Settings requests[] = {{}, {{"rsa_keygen_bits", "2050"}, {"rsa_keygen_pubexp", "65539"}}};
    for (const char* type : {"RSA", "RSA-PSS"}) {
        for (const Settings& settings : requests) {
            Transcript out;
            const std::uint64_t before = library.taken();
            const Pkey key = generate(library, type, settings, out);
            INFO(out.text);
            REQUIRE(key);
            CHECK(library.taken() == before + 1);
            CHECK(EVP_PKEY_is_a(key.get(), type));
            CHECK(EVP_PKEY_get_bits(key.get()) == (settings.empty() ? 2048 : 2050));
            CHECK(BN_get_word(number_of(key, "e").get()) == (settings.empty() ? 65537 : 65539));
            CHECK(BN_cmp(number_of(key, "rsa-factor1").get(), number_of(key, "rsa-factor2").get()) >
                  0);
            CHECK(EVP_PKEY_check(library.context_for(key).get()) == 1);
            CHECK(verify(library, key, {1}, sign(library, key, {1})));
        }
    }
}

TEST_CASE("any other request for a key is stock's to meet or refuse") {
    Sides sides;
    const std::pair<const char*, Settings> requests[] = {
        {"RSA", {{"rsa_keygen_bits", "1024"}}},
        {"RSA", {{"rsa_keygen_bits", "500"}, {"rsa_keygen_bits", "512"}}},
        {"RSA", {{"rsa_keygen_primes", "3"}}},
        {"RSA", {{"rsa_keygen_primes", "9"}}},
        {"RSA", {{"rsa_keygen_pubexp", "3"}}},
        {"RSA", {{"rsa_keygen_pubexp", "65538"}}},
        {"RSA-PSS", {{"rsa_pss_keygen_md", "sha384"}, {"rsa_pss_keygen_saltlen", "48"}}},
    };
    for (const auto& request : requests) {
        sides.compare(Expect::forwarded, [&](const Side& side, Transcript& out) {
            const Pkey key = generate(side.library, request.first, request.second, out);
            if (!key) return false;
            int salt = 0;
            out.note("limited", EVP_PKEY_get_int_param(key.get(), "saltlen", &salt));
            out.note("salt", salt);
            out.note("bits", EVP_PKEY_get_bits(key.get()));
            out.note("e", static_cast<long>(BN_get_word(number_of(key, "e").get())));
            out.note("third prime", number_of(key, "rsa-factor3") != nullptr);
            return true;
        });
    }
}

TEST_CASE("a callback can stop key generation") {
    const Library library = Library::with_module();
    Transcript out;
    CHECK_FALSE(generate(library, "RSA", {}, out, [](EVP_PKEY_CTX* /*context*/) { return 0; }));
    CHECK(library.forwarded() == 0);
}

TEST_CASE("the module offers every function that this OpenSSL's RSA has") {
    const Library library = Library::with_listed_module();
    OSSL_PROVIDER* stock = OSSL_PROVIDER_load(library.get(), "default");
    OSSL_PROVIDER* ours = OSSL_PROVIDER_load(library.get(), "rsakit");
    const std::pair<int, const char*> algorithms[] = {{OSSL_OP_KEYMGMT, "RSA"},
                                                      {OSSL_OP_KEYMGMT, "RSA-PSS"},
                                                      {OSSL_OP_SIGNATURE, "RSA"},
                                                      {OSSL_OP_ASYM_CIPHER, "RSA"}};
    for (const auto& [operation, name] : algorithms) {
        std::set<int> wanted = function_ids(stock, operation, name);
        REQUIRE(wanted.size() > 10);
        // These two pass objects that only the default provider can read. NEW_EX came with 4.0.
        constexpr int keymgmt_new_ex = 17;
        for (const int id : {OSSL_FUNC_KEYMGMT_LOAD, keymgmt_new_ex}) {
            if (operation == OSSL_OP_KEYMGMT) wanted.erase(id);
        }
        CHECK(function_ids(ours, operation, name) == wanted);
    }
    OSSL_PROVIDER_unload(ours);
    OSSL_PROVIDER_unload(stock);
}
