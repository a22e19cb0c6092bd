#include <openssl/core_names.h>
#include <openssl/rsa.h>

#include "differential.hpp"

using namespace rsakit::test;

namespace {

constexpr int unset = -100;

struct Request {
    std::size_t key;
    bool whole_message;  ///< EVP_DigestSign, and not EVP_PKEY_sign.
    bool late_padding;   ///< The padding is set after the message.
    int padding = unset;
    int salt = unset;
    std::string digest, mgf1;
    Bytes input;

    bool is_pss() const {
        return padding == RSA_PKCS1_PSS_PADDING || key_behind(key).type == std::string("RSA-PSS");
    }
};

Request any_request(Random& random, const Library& stock) {
    Request request{random.below(2 * test_keys().size()),
                    random.one_in(2),
                    random.one_in(4),
                    unset,
                    unset,
                    "",
                    "",
                    {}};
    const TestKey& key = key_behind(request.key);
    request.padding = random.pick({unset, RSA_PKCS1_PADDING, RSA_PKCS1_PSS_PADDING,
                                   RSA_PKCS1_PSS_PADDING, RSA_NO_PADDING, RSA_X931_PADDING});
    if (!random.one_in(request.padding == RSA_NO_PADDING ? 1 : 5))
        request.digest = key.pss_salt >= 0 && !random.one_in(4) ? "SHA256" : any_hash(random);
    const auto digest =
        own(EVP_MD_fetch(stock.get(), request.digest.c_str(), nullptr), EVP_MD_free);
    ERR_clear_error();
    const int digest_size = digest ? EVP_MD_get_size(digest.get()) : 20;
    const int size = static_cast<int>(key.size());
    if (request.is_pss() || random.one_in(20)) {
        if (random.one_in(4)) request.mgf1 = any_hash(random);
        const int longest = size - digest_size - 2;
        request.salt = random.pick(
            {unset, -1, -1, -2, -3, -4, -5, 0, 19, 20, 32, 40, longest - 1, longest, longest + 1});
    }
    int length = request.padding == RSA_NO_PADDING ? size : digest_size;
    if (request.whole_message) {
        length = random.pick({0, 1, 200, 5000});
    } else if (random.one_in(request.digest.empty() ? 2 : 10)) {
        length = random.pick({0, 1, 36, size - 11, size - 10, size, size + 1});
    }
    request.input = random.bytes(static_cast<std::size_t>(length));
    if (length > 0 && random.one_in(2)) request.input[0] = 0;
    return request;
}

void set_padding(EVP_PKEY_CTX* context, const Request& request, Transcript& out) {
    if (request.padding != unset)
        out.note("padding", EVP_PKEY_CTX_set_rsa_padding(context, request.padding));
    if (!request.mgf1.empty())
        out.note("mgf1", EVP_PKEY_CTX_set_rsa_mgf1_md_name(context, request.mgf1.c_str(), nullptr));
    if (request.salt != unset)
        out.note("salt", EVP_PKEY_CTX_set_rsa_pss_saltlen(context, request.salt));
}

PkeyContext start(const Side& side, const Request& request, bool signing, Transcript& out) {
    const PkeyContext context = side.library.context_for(side.keys[request.key]);
    if (!out.note("init", (signing ? EVP_PKEY_sign_init : EVP_PKEY_verify_init)(context.get())))
        return nullptr;
    if (!request.digest.empty()) {
        std::string name = request.digest;
        const OSSL_PARAM params[] = {
            OSSL_PARAM_utf8_string(OSSL_SIGNATURE_PARAM_DIGEST, name.data(), name.size()),
            OSSL_PARAM_END};
        out.note("digest", EVP_PKEY_CTX_set_params(context.get(), params));
    }
    set_padding(context.get(), request, out);
    return own(EVP_PKEY_CTX_dup(context.get()), EVP_PKEY_CTX_free);
}

/// Has taken the whole message: half of it before it was copied.
std::shared_ptr<EVP_MD_CTX> start_message(const Side& side, const Request& request, bool signing,
                                          Transcript& out) {
    const auto first = own(EVP_MD_CTX_new(), EVP_MD_CTX_free);
    auto copy = own(EVP_MD_CTX_new(), EVP_MD_CTX_free);
    const auto init = signing ? EVP_DigestSignInit_ex : EVP_DigestVerifyInit_ex;
    const auto update = signing ? EVP_DigestSignUpdate : EVP_DigestVerifyUpdate;
    const char* digest = request.digest.empty() ? nullptr : request.digest.c_str();
    EVP_PKEY_CTX* context = nullptr;
    if (!out.note("init", init(first.get(), &context, digest, side.library.get(), nullptr,
                               side.keys[request.key].get(), nullptr))) {
        return nullptr;
    }
    if (!request.late_padding) set_padding(context, request, out);
    const std::size_t half = request.input.size() / 2;
    out.note("update", update(first.get(), request.input.data(), half));
    if (!out.note("copy", EVP_MD_CTX_copy_ex(copy.get(), first.get()))) return nullptr;
    out.note("update",
             update(copy.get(), request.input.data() + half, request.input.size() - half));
    if (request.late_padding) set_padding(EVP_MD_CTX_get_pkey_ctx(copy.get()), request, out);
    return copy;
}

bool run_verify(const Side& side, const Request& request, const Bytes& signature, Transcript& out) {
    if (request.whole_message) {
        const auto context = start_message(side, request, false, out);
        return context && out.note("verify", EVP_DigestVerifyFinal(context.get(), signature.data(),
                                                                   signature.size()));
    }
    const PkeyContext context = start(side, request, false, out);
    return context &&
           out.note("verify", EVP_PKEY_verify(context.get(), signature.data(), signature.size(),
                                              request.input.data(), request.input.size()));
}

/// Empty if it fails.
Bytes run_sign(const Side& side, const Request& request, std::size_t room, Transcript& out) {
    const auto message = request.whole_message ? start_message(side, request, true, out) : nullptr;
    const PkeyContext direct = request.whole_message ? nullptr : start(side, request, true, out);
    if (!message && !direct) return {};
    const auto sign = [&](unsigned char* to, std::size_t* size) {
        return message ? EVP_DigestSignFinal(message.get(), to, size)
                       : EVP_PKEY_sign(direct.get(), to, size, request.input.data(),
                                       request.input.size());
    };
    Bytes signature(room);
    std::size_t size = 0;
    out.note("ask for the size", sign(nullptr, &size));
    out.note("size", static_cast<long>(std::exchange(size, room)));
    signature.resize(out.note("sign", sign(signature.data(), &size)) ? size : 0);
    return signature;
}

/// A salt is random, so a signature is known by the lengths at which stock OpenSSL accepts it.
void note_salt(const Side& stock, Request request, const Bytes& signature, Transcript& out) {
    for (const int salt : {request.salt, -1, -3, 0, 20, 40}) {
        request.salt = salt;
        Transcript ignored;
        out.note("good with salt " + std::to_string(salt),
                 run_verify(stock, request, signature, ignored));
    }
}

/// The public operation.
Bytes opened(const TestKey& key, const Bytes& signature) {
    const int size = static_cast<int>(signature.size());
    const Number value = own(BN_bin2bn(signature.data(), size, nullptr), BN_free);
    REQUIRE(BN_mod_exp(value.get(), value.get(), key.numbers.at("e").get(),
                       key.numbers.at("n").get(), own(BN_CTX_new(), BN_CTX_free).get()));
    Bytes block(key.size());
    REQUIRE(BN_bn2binpad(value.get(), block.data(), size) == static_cast<int>(key.size()));
    return block;
}

Expect expectation(const Request& request, bool signing) {
    const TestKey& key = key_behind(request.key);
    if (key.reach == Reach::none || (signing && key.reach != Reach::all)) return Expect::forwarded;
    // A parameter that OpenSSL refuses leaves its default in force, which is not modelled here.
    if (request.padding == RSA_X931_PADDING || request.input.empty()) return Expect::either;
    if (request.is_pss()) {
        const bool known = is_padding_hash(request.digest) &&
                           (request.mgf1.empty() || is_padding_hash(request.mgf1));
        return known && (key.pss_salt <= 0 || request.salt > -2) ? Expect::taken : Expect::either;
    }
    if (is_one_of(request.digest, {"MD5", "SHA512-224", "SHA3-224"})) return Expect::forwarded;
    return request.digest == "SHAKE128" ? Expect::either : Expect::taken;
}

}  // namespace

TEST_CASE("signing and verifying give the same bytes, verdicts and errors as stock OpenSSL") {
    Sides sides;
    for (std::uint64_t seed = 0; seed < 2500; ++seed) {
        Random random(seed);
        Request request = any_request(random, sides.stock.library);
        const TestKey& key = key_behind(request.key);
        CAPTURE(seed, key.name, request.whole_message, request.padding, request.salt);
        CAPTURE(request.digest, request.mgf1, request.input.size());

        Bytes signature;
        // Stock OpenSSL crashes if it is told to sign with a public key.
        if (key.numbers.count("d") != 0) {
            const std::size_t room =
                key.size() - 1 + random.pick({1u, 1u, 1u, 1u, 1u, 1u, 10u, 0u});
            sides.compare(expectation(request, true), [&](const Side& side, Transcript& out) {
                signature = run_sign(side, request, room, out);
                if (request.is_pss() && !signature.empty()) {
                    note_salt(sides.stock, request, signature, out);
                } else {
                    out.data("signature", signature);
                }
                return !signature.empty();
            });
        }
        const auto verify = [&](const Side& side, Transcript& out) {
            return run_verify(side, request, signature, out);
        };
        sides.compare(expectation(request, false), verify);

        const Expect at_most = key.reach == Reach::none ? Expect::forwarded : Expect::either;
        if (random.one_in(2)) {
            signature = damaged(signature, key, random);
        } else if (request.is_pss() && random.one_in(2)) {
            request.salt = random.pick({unset, -1, -2, -3, -4, 0, 20, 32});
        } else if (random.one_in(2)) {
            request.digest = any_hash(random);
        } else {
            request.input = random.bytes(request.input.size());
        }
        sides.compare(at_most, verify);
    }
    CHECK(sides.ours.library.taken() > 1000);
    CHECK(sides.ours.library.forwarded() > 1000);
}

TEST_CASE("a block that is wrong in any one byte is refused with stock's errors") {
    Sides sides;
    const Side& stock = sides.stock;
    const Bytes digest(32, 'd');
    // The second key has 8k + 1 bits, so its PSS encoding starts a byte late.
    for (const std::size_t key : {0U, 4U}) {
        for (const Request& request :
             {Request{key, false, false, RSA_PKCS1_PADDING, unset, "SHA256", "", digest},
              Request{key, false, false, RSA_PKCS1_PADDING, unset, "", "", digest},
              Request{key, false, false, RSA_PKCS1_PSS_PADDING, 20, "SHA256", "", digest},
              Request{key, false, false, RSA_PKCS1_PSS_PADDING, -2, "SHA256", "", digest}}) {
            const std::size_t size = key_behind(key).size();
            Transcript ignored;
            const Bytes block = opened(key_behind(key), run_sign(stock, request, size, ignored));
            const std::uint64_t before = sides.ours.library.forwarded();
            for (std::size_t i = 0; i < 3 * size; ++i) {
                Request raw{key, false, false, RSA_NO_PADDING, unset, "", "", block};
                const unsigned char changes[] = {1, 0x80, block[i / 3]};
                raw.input[i / 3] ^= changes[i % 3];
                const Bytes signature = run_sign(stock, raw, size, ignored);
                CAPTURE(key, request.padding, request.salt, request.digest, i);
                sides.compare(Expect::either, [&](const Side& side, Transcript& out) {
                    return run_verify(side, request, signature, out);
                });
            }
            CHECK(sides.ours.library.forwarded() - before > size / 2);
        }
    }
}

TEST_CASE("a context that is used again, with another digest or key, behaves as stock's") {
    Sides sides;
    for (const int flags : {0, EVP_MD_CTX_FLAG_FINALISE}) {
        sides.compare(Expect::taken, [&](const Side& side, Transcript& out) {
            const auto context = own(EVP_MD_CTX_new(), EVP_MD_CTX_free);
            const std::pair<const char*, EVP_PKEY*> steps[] = {{"SHA256", side.keys[4].get()},
                                                               {"SHA256", nullptr},
                                                               {"SHA1", nullptr},
                                                               {"MD5", nullptr},
                                                               {nullptr, nullptr},
                                                               {"SHA384", side.keys[9].get()}};
            for (const auto& [digest, key] : steps) {
                if (!out.note("init",
                              EVP_DigestSignInit_ex(context.get(), nullptr, digest,
                                                    side.library.get(), nullptr, key, nullptr))) {
                    continue;
                }
                EVP_MD_CTX_set_flags(context.get(), flags);
                // Without the flag, a signature leaves the message open for more.
                for (int more = flags == 0 ? 2 : 1; more > 0; --more) {
                    Bytes signature(256);
                    std::size_t size = signature.size();
                    out.note("update", EVP_DigestSignUpdate(context.get(), "text", 4));
                    out.note("sign", EVP_DigestSignFinal(context.get(), signature.data(), &size));
                    out.data("signature", signature);
                }
            }
            return true;
        });
    }
}

TEST_CASE("algorithm identifiers, recovery and SSL 3.0's digest are stock's") {
    Sides sides;
    for (const char* digest : {"SHA1", "MD5-SHA1", "SHA256"}) {
        sides.compare(Expect::taken, [&](const Side& side, Transcript& out) {
            const Request request{4, true, false, unset, unset, digest, "", Bytes(50, 'm')};
            const auto message = start_message(side, request, true, out);
            Bytes identifier(128), secret(48, 's'), signature(129), recovered(129);
            OSSL_PARAM asked[] = {OSSL_PARAM_octet_string(OSSL_SIGNATURE_PARAM_ALGORITHM_ID,
                                                          identifier.data(), identifier.size()),
                                  OSSL_PARAM_END};
            out.note("identify",
                     EVP_PKEY_CTX_get_params(EVP_MD_CTX_get_pkey_ctx(message.get()), asked));
            out.data("identifier", identifier);
            const OSSL_PARAM mixed[] = {
                OSSL_PARAM_octet_string("ssl3-ms", secret.data(), secret.size()), OSSL_PARAM_END};
            out.note("mix", EVP_MD_CTX_set_params(message.get(), mixed));
            std::size_t size = signature.size();
            out.note("sign", EVP_DigestSignFinal(message.get(), signature.data(), &size));

            const PkeyContext context = side.library.context_for(side.keys[request.key]);
            out.note("init", EVP_PKEY_verify_recover_init(context.get()));
            const bool done =
                out.note("recover", EVP_PKEY_verify_recover(context.get(), recovered.data(), &size,
                                                            signature.data(), signature.size()));
            out.data("recovered", recovered);
            REQUIRE(done);
            return done;
        });
    }
}
