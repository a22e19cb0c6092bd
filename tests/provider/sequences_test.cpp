// Random sequences of EVP calls, in any order that a careless program might make them.
#include <openssl/core_names.h>
#include <openssl/pem.h>
#include <openssl/rsa.h>

#include "differential.hpp"

using namespace rsakit::test;

namespace {

constexpr std::size_t room = 256;

/// One side of a sequence. Both sides draw the same numbers, and get the same earlier output.
class Program {
public:
    Program(const Library& library, Pkey key, Pkey other)
        : library_(library), key_(std::move(key)), other_(std::move(other)) {}

    /// Returns what the step made, if anything.
    Bytes step(Random random, int part, const Bytes& earlier) {
        made_.clear();
        if (part == 0) message_step(random, earlier);
        if (part == 1) block_step(random, earlier);
        if (part == 2) key_step(random);
        return made_;
    }

    Transcript out;

private:
    static const char* any_digest(Random& random) {
        return random.pick({"SHA256", "SHA256", "SHA256", "SHA1", "SHA3-256", "MD5", "no such"});
    }

    void set_something(EVP_PKEY_CTX* context, Random& random) {
        if (context == nullptr) return;
        if (random.one_in(2)) {
            const int padding =
                random.pick({RSA_PKCS1_PADDING, RSA_PKCS1_PSS_PADDING, RSA_PKCS1_OAEP_PADDING,
                             RSA_NO_PADDING, RSA_X931_PADDING});
            out.note("padding", EVP_PKEY_CTX_set_rsa_padding(context, padding));
            if (padding != RSA_PKCS1_PSS_PADDING) return;
            out.note("salt", EVP_PKEY_CTX_set_rsa_pss_saltlen(context, random.pick({0, 0, -1, 9})));
            return;
        }
        std::string name = any_digest(random);
        const char* which = random.one_in(4) ? "mgf1-digest" : "digest";
        const OSSL_PARAM params[] = {OSSL_PARAM_utf8_string(which, name.data(), name.size()),
                                     OSSL_PARAM_END};
        out.note(which + (" " + name), EVP_PKEY_CTX_set_params(context, params));
    }

    /// Whether both sides must make the same bytes.
    bool is_repeatable(EVP_PKEY_CTX* context, bool encrypting) {
        int padding = 0, salt = -1;
        // OpenSSL's own getters crash on some paddings, and give 0 for the default salt length.
        OSSL_PARAM asked[] = {OSSL_PARAM_int(OSSL_SIGNATURE_PARAM_PAD_MODE, &padding),
                              OSSL_PARAM_int(OSSL_SIGNATURE_PARAM_PSS_SALTLEN, &salt),
                              OSSL_PARAM_END};
        out.note("get settings", EVP_PKEY_CTX_get_params(context, asked));
        out.note("settings", 100 * padding + salt);
        return encrypting ? padding == RSA_NO_PADDING
                          : padding != RSA_PKCS1_PSS_PADDING || salt == 0;
    }

    template <class Make>
    void produce(const char* what, bool repeatable, Random& random, Make make) {
        Bytes output(2 * room);
        std::size_t size = random.one_in(12) ? 10 : room;
        const bool only_size = random.one_in(4);
        if (!out.note(what, make(only_size ? nullptr : output.data(), &size))) return;
        out.note("size", static_cast<long>(size));
        if (only_size) return;
        output.resize(size);
        if (repeatable) out.data(what, output);
        made_ = output;
    }

    void message_step(Random& random, const Bytes& earlier) {
        EVP_MD_CTX* const message = message_.get();
        EVP_PKEY_CTX* const context = EVP_MD_CTX_get_pkey_ctx(message);
        const std::size_t choice = started_ ? random.below(12) : 0;
        if (choice <= 1) {
            // OpenSSL itself crashes on a context that changes direction, or never started.
            if (!started_ || random.one_in(2)) {
                EVP_MD_CTX_reset(message);
                started_ = false;
                signing_ = earlier.empty() || random.one_in(2);
            }
            const auto init = signing_ ? EVP_DigestSignInit_ex : EVP_DigestVerifyInit_ex;
            const char* digest = random.one_in(8) ? nullptr : any_digest(random);
            EVP_PKEY* const key = started_ ? nullptr : key_.get();
            started_ |= out.note(
                "start", init(message, nullptr, digest, library_.get(), nullptr, key, nullptr));
        } else if (choice <= 3) {
            const auto update = signing_ ? EVP_DigestSignUpdate : EVP_DigestVerifyUpdate;
            out.note("update", update(message, "text", random.pick({4u, 4u, 0u})));
        } else if (choice <= 5) {
            set_something(context, random);
        } else if (choice == 6) {
            const auto copy = own(EVP_MD_CTX_new(), EVP_MD_CTX_free);
            if (out.note("copy", EVP_MD_CTX_copy_ex(copy.get(), message))) message_ = copy;
        } else if (choice == 7) {
            if (random.one_in(2)) EVP_MD_CTX_set_flags(message, EVP_MD_CTX_FLAG_FINALISE);
        } else if (signing_) {
            const bool at_once = random.one_in(4);
            produce("sign message", is_repeatable(context, false), random, [&](auto to, auto size) {
                return at_once ? EVP_DigestSign(message, to, size, digest_.data(), 4)
                               : EVP_DigestSignFinal(message, to, size);
            });
        } else {
            out.note("verify message",
                     EVP_DigestVerifyFinal(message, earlier.data(), earlier.size()));
        }
    }

    void block_step(Random& random, const Bytes& earlier) {
        using Run = int (*)(EVP_PKEY_CTX*, unsigned char*, size_t*, const unsigned char*, size_t);
        static const struct {
            const char* name;
            int (*init)(EVP_PKEY_CTX*);
            Run run;
            bool undoes;
        } kinds[] = {{"sign", EVP_PKEY_sign_init, EVP_PKEY_sign, false},
                     {"verify", EVP_PKEY_verify_init, nullptr, true},
                     {"recover", EVP_PKEY_verify_recover_init, EVP_PKEY_verify_recover, true},
                     {"encrypt", EVP_PKEY_encrypt_init, EVP_PKEY_encrypt, false},
                     {"decrypt", EVP_PKEY_decrypt_init, EVP_PKEY_decrypt, true}};
        const std::size_t choice = block_ ? random.below(8) : 0;
        if (choice <= 1) {
            if (!block_ || random.one_in(2)) block_ = library_.context_for(key_);
            kind_ = random.one_in(2) ? (kind_ + 1) % 5 : random.below(5);
            if (!out.note(kinds[kind_].name, kinds[kind_].init(block_.get()))) block_.reset();
            return;
        }
        if (choice == 2) return set_something(block_.get(), random);
        if (choice == 3) {
            block_ = own(EVP_PKEY_CTX_dup(block_.get()), EVP_PKEY_CTX_free);
            out.note("dup", block_ != nullptr);
            return;
        }
        const auto& kind = kinds[kind_];
        const Bytes& input = kind.undoes && !earlier.empty() ? earlier : digest_;
        if (kind.run == nullptr) {
            out.note("verified", EVP_PKEY_verify(block_.get(), input.data(), input.size(),
                                                 digest_.data(), digest_.size()));
            return;
        }
        const bool repeatable = kind.undoes || is_repeatable(block_.get(), kind_ == 3);
        produce(kind.name, repeatable, random, [&](auto to, auto size) {
            return kind.run(block_.get(), to, size, input.data(), input.size());
        });
        if (kind.undoes) made_.clear();
    }

    void key_step(Random& random) {
        EVP_PKEY* const key = key_.get();
        const auto text = own(BIO_new(BIO_s_mem()), BIO_free_all);
        const auto print =
            random.pick({EVP_PKEY_print_params, EVP_PKEY_print_public, EVP_PKEY_print_private});
        const auto write = random.pick({PEM_write_bio_PUBKEY, PEM_write_bio_Parameters});
        const auto compare = random.pick({EVP_PKEY_eq, EVP_PKEY_parameters_eq});
        const auto ask = random.pick({EVP_PKEY_get_bits, EVP_PKEY_get_size, EVP_PKEY_get_base_id,
                                      EVP_PKEY_get_security_bits, EVP_PKEY_can_sign,
                                      EVP_PKEY_missing_parameters});
        const auto check = random.pick({EVP_PKEY_param_check, EVP_PKEY_private_check});
        const int selection =
            random.pick({EVP_PKEY_KEYPAIR, EVP_PKEY_PUBLIC_KEY, EVP_PKEY_KEY_PARAMETERS});
        OSSL_PARAM* params = nullptr;
        switch (random.below(8)) {
            case 0:
                out.note("print", print(text.get(), key, 2, nullptr));
                break;
            case 1:
                out.note("write", write(text.get(), key));
                break;
            case 2:
                out.note("write private", i2d_PrivateKey_bio(text.get(), key));
                break;
            case 3:
                out.note("compare", compare(key, other_.get()));
                break;
            case 4:
                out.note("ask", ask(key));
                break;
            case 5:
                out.note("check", check(library_.context_for(key_).get()));
                break;
            case 6:
                key_ = own(EVP_PKEY_dup(key), EVP_PKEY_free);
                REQUIRE(out.note("copy the key", key_ != nullptr));
                break;
            default:
                out.note("export", EVP_PKEY_todata(key, selection, &params));
        }
        for (const OSSL_PARAM* param = params; param != nullptr && param->key != nullptr; ++param) {
            const auto* bytes = static_cast<unsigned char*>(param->data);
            out.data(param->key, {bytes, bytes + param->data_size});
        }
        OSSL_PARAM_free(params);
        char* written = nullptr;
        const long size = BIO_get_mem_data(text.get(), &written);
        out.data("written", {written, written + size});
    }

    const Library& library_;
    Pkey key_, other_;
    const Bytes digest_ = Bytes(32, 'd');
    Bytes made_;
    std::shared_ptr<EVP_MD_CTX> message_ = own(EVP_MD_CTX_new(), EVP_MD_CTX_free);
    bool started_ = false, signing_ = true;
    PkeyContext block_;
    std::size_t kind_ = 4;
};

/// The same key on both sides.
struct Twins {
    const char* origin;
    Pkey stock, ours;
};

Pkey imported(const Library& library, const Pkey& key) {
    OSSL_PARAM* params = nullptr;
    EVP_PKEY* made = nullptr;
    const PkeyContext context = library.context_for(EVP_PKEY_get0_type_name(key.get()));
    REQUIRE(EVP_PKEY_todata(key.get(), EVP_PKEY_KEYPAIR, &params) == 1);
    REQUIRE(EVP_PKEY_fromdata_init(context.get()) == 1);
    REQUIRE(EVP_PKEY_fromdata(context.get(), &made, EVP_PKEY_KEYPAIR, params) == 1);
    OSSL_PARAM_free(params);
    return own(made, EVP_PKEY_free);
}

/// The default provider's generated keys are no different from its imported ones.
Twins generated(const Library& stock, const Library& ours, const char* type, int bits) {
    const PkeyContext context = ours.context_for(type);
    EVP_PKEY* made = nullptr;
    REQUIRE(EVP_PKEY_keygen_init(context.get()) == 1);
    REQUIRE(EVP_PKEY_CTX_set_rsa_keygen_bits(context.get(), bits) == 1);
    REQUIRE(EVP_PKEY_generate(context.get(), &made) == 1);
    const Pkey key = own(made, EVP_PKEY_free);
    return {"generated", imported(stock, key), key};
}

void compare_sequences(const Library& ours, std::uint64_t first_seed, std::uint64_t count) {
    const Library stock = Library::stock();
    TestKey plain = seeded_key(1, {384, 384}), limited = plain;
    limited.type = "RSA-PSS";
    limited.pss_salt = 0;
    std::vector<Twins> keys = {generated(stock, ours, "RSA", 2048),
                               generated(stock, ours, "RSA-PSS", 768)};
    for (const TestKey& key : {plain, limited, seeded_key(2, {352, 352, 352})}) {
        keys.push_back({"imported", key.build(stock), key.build(ours)});
        keys.push_back({"loaded", key.decode(stock), key.decode(ours)});
    }
    for (std::uint64_t seed = first_seed; seed < first_seed + count; ++seed) {
        Random random(seed);
        const Twins& key = keys[random.below(keys.size())];
        const Twins& other = keys[random.below(keys.size())];
        Program theirs(stock, key.stock, other.stock), mine(ours, key.ours, other.ours);
        const int usual_part = random.pick({0, 0, 1});
        Bytes earlier;
        for (int steps = 0; steps < 40 && mine.out.text == theirs.out.text; ++steps) {
            const int part = random.one_in(12) ? 2 : usual_part;
            const Random step(random.below(SIZE_MAX));
            const Bytes made = theirs.step(step, part, earlier);
            mine.step(step, part, earlier);
            if (!made.empty()) earlier = made;
        }
        CAPTURE(seed, key.origin, other.origin);
        REQUIRE(mine.out.text == theirs.out.text);
    }
    CHECK(ours.taken() > count);
    CHECK(ours.forwarded() > count);
}

}  // namespace

TEST_CASE("random sequences of calls on generated, loaded and imported keys are as stock's") {
    compare_sequences(Library::with_module(), 0, 800);
    compare_sequences(Library::with_listed_module(), 800, 200);
}

TEST_CASE("many more sequences", "[.sequences]") {
    compare_sequences(Library::with_module(), 1000, 20'000);
}
