// The shared library, through its C header alone. libcrypto is the oracle.
#include <rsakit/rsakit.h>

#include <functional>
#include <thread>

#include "support/catch.hpp"
#include "support/rsa_oracle.hpp"

using namespace rsakit;
using namespace rsakit::test;

namespace {

void release(rsakit_private_key* key) {
    rsakit_private_key_free(key);
}
void release(rsakit_public_key* key) {
    rsakit_public_key_free(key);
}
void release(rsakit_key_set* set) {
    rsakit_key_set_free(set);
}
void release(rsakit_scheme* scheme) {
    rsakit_scheme_free(scheme);
}
void release(rsakit_options* options) {
    rsakit_options_free(options);
}
void release(rsakit_hasher* hasher) {
    rsakit_hasher_free(hasher);
}

template <class T>
struct Handle {
    /// From a function whose last argument is the place for the handle.
    template <class Make, class... Arguments>
    explicit Handle(Make make, Arguments... arguments) {
        const int code = make(arguments..., &pointer);
        INFO(rsakit_last_error());
        REQUIRE(code == RSAKIT_OK);
    }
    Handle(const Handle&) = delete;
    ~Handle() { release(pointer); }
    T* operator*() const { return pointer; }

    T* pointer = nullptr;
};

using Private = Handle<rsakit_private_key>;
using Public = Handle<rsakit_public_key>;
using Scheme = Handle<rsakit_scheme>;
using Set = Handle<rsakit_key_set>;

using Writer = std::function<int(std::uint8_t*, std::size_t*)>;

/// Asks for the size, checks that one byte less is refused untouched, and gives exactly that room.
Bytes written_by(const Writer& write) {
    std::size_t size = 0;
    REQUIRE(write(nullptr, &size) == RSAKIT_USAGE);
    const std::size_t needed = size;
    const Bytes blank(needed + 8, 0xa5);
    Bytes buffer = blank;
    --size;
    REQUIRE(write(buffer.data(), &size) == RSAKIT_USAGE);
    REQUIRE(buffer == blank);
    REQUIRE(write(buffer.data(), nullptr) == RSAKIT_USAGE);
    REQUIRE(size == needed);
    REQUIRE(write(buffer.data(), &size) == RSAKIT_OK);
    REQUIRE(std::equal(buffer.end() - 8, buffer.end(), blank.begin()));
    buffer.resize(size);
    return buffer;
}

/// Binds all but the last two arguments, which are the buffer and its size.
template <class Function, class... Arguments>
Bytes output_of(Function function, Arguments... arguments) {
    return written_by([&](std::uint8_t* out, std::size_t* size) {
        if constexpr (std::is_invocable_v<Function, Arguments..., char*, std::size_t*>) {
            return function(arguments..., reinterpret_cast<char*>(out), size);
        } else {
            return function(arguments..., out, size);
        }
    });
}

void require_failure(int code, int expected, const std::string& phrase) {
    const std::string message = rsakit_last_error();
    INFO(message);
    REQUIRE(code == expected);
    REQUIRE(message.find(phrase) != std::string::npos);
}

struct Fixture {
    explicit Fixture(std::uint64_t seed = 1) : material(seeded_key(seed, 1024)) {}

    rsa::KeyMaterial material;
    oracle::Rsa oracle{material};
    SecretBytes pem = PrivateKey::from_numbers(material).to_pem();
    Private key{rsakit_private_key_load, pem.data(), pem.size(), nullptr};
    Public pub{rsakit_private_key_public, *key};
};

const Bytes hello = plain_bytes("hello");

}  // namespace

TEST_CASE("signatures agree with libcrypto, for messages and digests") {
    const Fixture f;
    const Scheme sha384(rsakit_scheme_pkcs1, "SHA-384");
    const Scheme pss(rsakit_scheme_pss, "sha384", "sha1", 5u);
    const Scheme usual_pss(rsakit_scheme_pss, nullptr, nullptr, RSAKIT_DEFAULT_SALT);
    const std::tuple<const rsakit_scheme*, SignatureScheme, const char*> schemes[] = {
        {nullptr, Pkcs1v15{}, nullptr},
        {*sha384, Pkcs1v15{Hash::sha384}, "sha384"},
        {*pss, Pss{Hash::sha384, Hash::sha1, 5}, "sha384"},
        {*usual_pss, Pss{Hash::sha256, {}, 32}, "sha256"}};
    for (const auto& [scheme, same, hash] : schemes) {
        const Handle<rsakit_hasher> hasher(rsakit_hasher_new, hash);
        REQUIRE(rsakit_hasher_update(*hasher, hello.data(), 2) == RSAKIT_OK);
        REQUIRE(rsakit_hasher_update(*hasher, nullptr, 0) == RSAKIT_OK);
        REQUIRE(rsakit_hasher_update(*hasher, hello.data() + 2, 3) == RSAKIT_OK);
        const Bytes digest = output_of(rsakit_hasher_finish, *hasher);
        CHECK(rsakit_hasher_update(*hasher, hello.data(), 1) == RSAKIT_USAGE);

        CHECK(
            f.oracle.verify(hello, output_of(rsakit_sign, *f.key, scheme, hello.data(), 5u), same));
        CHECK(f.oracle.verify(
            hello, output_of(rsakit_sign_digest, *f.key, scheme, digest.data(), digest.size()),
            same));
        const Bytes theirs = f.oracle.sign(hello, same);
        CHECK(rsakit_verify(*f.pub, scheme, hello.data(), 5, theirs.data(), 128) == RSAKIT_OK);
        CHECK(rsakit_verify_digest(*f.pub, scheme, digest.data(), digest.size(), theirs.data(),
                                   128) == RSAKIT_OK);
        require_failure(rsakit_verify(*f.pub, scheme, hello.data(), 4, theirs.data(), 128),
                        RSAKIT_REJECTED, "bad signature");
        CHECK(rsakit_verify(*f.pub, scheme, hello.data(), 5, nullptr, 0) == RSAKIT_REJECTED);
        CHECK(rsakit_verify_digest(*f.pub, scheme, digest.data(), 7, theirs.data(), 128) ==
              RSAKIT_USAGE);
    }
    CHECK(output_of(rsakit_sign, *f.key, nullptr, nullptr, 0u) == f.oracle.sign(""));
}

TEST_CASE("ciphertexts agree with libcrypto") {
    const Fixture f;
    const Scheme oaep(rsakit_scheme_oaep, "sha1", "sha224", hello.data(), 5u);
    const Scheme pkcs1(rsakit_scheme_pkcs1_encryption);
    const Scheme raw(rsakit_scheme_raw);
    const std::tuple<const rsakit_scheme*, EncryptionScheme, Bytes> schemes[] = {
        {nullptr, Oaep{}, hello},
        {*oaep, Oaep{Hash::sha1, Hash::sha224, hello}, hello},
        {*pkcs1, Pkcs1v15Encryption{}, hello},
        {*raw, Raw{}, Bytes(128, 1)}};
    for (const auto& [scheme, same, message] : schemes) {
        const Bytes ours =
            output_of(rsakit_encrypt, *f.pub, scheme, message.data(), message.size());
        CHECK(f.oracle.decrypt(ours, same) == message);
        const Bytes theirs = f.oracle.encrypt(message, same);
        CHECK(output_of(rsakit_decrypt, *f.key, scheme, theirs.data(), 128u) == message);
    }
    Bytes block(128, 1);
    std::size_t size = 128;
    require_failure(rsakit_decrypt(*f.key, nullptr, block.data(), 128, block.data(), &size),
                    RSAKIT_REJECTED, "does not decrypt");
    require_failure(rsakit_encrypt(*f.pub, nullptr, block.data(), 128, block.data(), &size),
                    RSAKIT_USAGE, "too long");
    require_failure(rsakit_sign(*f.key, *raw, hello.data(), 5, block.data(), &size), RSAKIT_USAGE,
                    "for encryption");
    CHECK(block == Bytes(128, 1));
}

TEST_CASE("a batch has a result for each item") {
    const Fixture f;
    std::vector<Bytes> digests;
    std::vector<rsakit_bytes> items, blocks;
    for (std::uint8_t i = 0; i < 11; ++i) items.push_back({digests.emplace_back(32, i).data(), 32});
    const auto split = [&](const Bytes& joined) {
        blocks.clear();
        for (std::size_t i = 0; i < 11; ++i) blocks.push_back({&joined.at(128 * i), 128});
    };
    for (const bool whole : {true, false}) {
        const auto verify = whole ? rsakit_verify_batch : rsakit_verify_digest_batch;
        Bytes signatures = output_of(whole ? rsakit_sign_batch : rsakit_sign_digest_batch, *f.key,
                                     nullptr, items.data(), 11u);
        split(signatures);
        CHECK(Bytes(signatures.end() - 128, signatures.end()) ==
              output_of(whole ? rsakit_sign : rsakit_sign_digest, *f.key, nullptr, items[10].data,
                        32u));
        Bytes good(11, 7), expected(11, 1);
        CHECK(verify(*f.pub, nullptr, items.data(), blocks.data(), 11, good.data()) == RSAKIT_OK);
        CHECK(good == expected);
        signatures[3 * 128] ^= 1;
        expected[3] = 0;
        CHECK(verify(*f.pub, nullptr, items.data(), blocks.data(), 11, good.data()) ==
              RSAKIT_REJECTED);
        CHECK(good == expected);
        CHECK(verify(nullptr, nullptr, items.data(), blocks.data(), 11, good.data()) ==
              RSAKIT_USAGE);
        CHECK(good == Bytes(11, 0));
        CHECK(verify(*f.pub, nullptr, nullptr, nullptr, 0, nullptr) == RSAKIT_OK);
    }

    Bytes ciphertexts;
    for (std::size_t i = 0; i < 11; ++i) {
        const Bytes one = f.oracle.encrypt(Bytes(i, 'm'), Oaep{});
        ciphertexts.insert(ciphertexts.end(), one.begin(), one.end());
    }
    split(ciphertexts);
    std::vector<rsakit_bytes> messages(11);
    const auto decrypt = [&](std::uint8_t* out, std::size_t* size) {
        return rsakit_decrypt_batch(*f.key, nullptr, blocks.data(), 11, out, size, messages.data());
    };
    Bytes buffer = written_by(decrypt);
    ciphertexts[5 * 128 + 1] ^= 1;
    std::size_t size = buffer.size();
    CHECK(decrypt(buffer.data(), &size) == RSAKIT_REJECTED);
    for (std::size_t i = 0; i < 11; ++i) {
        REQUIRE((messages[i].data == nullptr) == (i == 5));
        CHECK(Bytes(messages[i].data, messages[i].data + messages[i].size) ==
              Bytes(i == 5 ? 0 : i, 'm'));
    }
}

TEST_CASE("keys are generated, written in every format and read back") {
    for (const std::size_t primes : {2u, 3u}) {
        const Private key(rsakit_private_key_generate, 1027u, primes, nullptr);
        const Public pub(rsakit_private_key_public, *key);
        CHECK(rsakit_private_key_bits(*key) == 1027);
        CHECK(rsakit_public_key_bits(*pub) == 1027);
        const Bytes signature = output_of(rsakit_sign, *key, nullptr, hello.data(), 5u);
        const Bytes fingerprint = output_of(rsakit_public_key_fingerprint, *pub);
        CHECK(fingerprint.size() == RSAKIT_FINGERPRINT_SIZE);
        for (const std::string format : {"pkcs8", "pkcs1", "jwk", "ssh"}) {
            if (format == "ssh" && primes > 2) continue;
            const int der = format == "pkcs1";
            const Bytes file =
                output_of(rsakit_private_key_export, *key, format.c_str(), der, nullptr);
            CHECK((file[0] == 0x30) == (der != 0));
            CHECK(PrivateKey::load(file).to_numbers().other_primes.size() == primes - 2);
            const Private again(rsakit_private_key_load, file.data(), file.size(), nullptr);
            CHECK(output_of(rsakit_sign, *again, nullptr, hello.data(), 5u) == signature);
            const Bytes half = output_of(rsakit_public_key_export, *pub, format.c_str(), der);
            const Public read(rsakit_public_key_load, half.data(), half.size(), nullptr);
            CHECK(output_of(rsakit_public_key_fingerprint, *read) == fingerprint);
        }
    }
}

TEST_CASE("a passphrase protects a key") {
    const Fixture f;
    Bytes file(4096);
    std::size_t size = file.size();
    REQUIRE(rsakit_private_key_export(*f.key, nullptr, 0, "open", file.data(), &size) == RSAKIT_OK);
    rsakit_private_key* key = *f.key;
    require_failure(rsakit_private_key_load(file.data(), size, nullptr, &key), RSAKIT_KEY,
                    "passphrase");
    CHECK(key == nullptr);
    require_failure(rsakit_private_key_load(file.data(), size, "shut", &key), RSAKIT_KEY,
                    "passphrase");
    CHECK(rsakit_private_key_bits(*Private(rsakit_private_key_load, file.data(), size, "open")) ==
          1024);
}

TEST_CASE("options reach the engine") {
    const Fixture f;
    const Handle<rsakit_options> leaky(rsakit_options_new, "karatsuba", nullptr, "vlnw", 0u);
    const Handle<rsakit_options> allowed(rsakit_options_new, "karatsuba", "barrett", "vlnw",
                                         unsigned{RSAKIT_ALLOW_VARIABLE_TIME | RSAKIT_NO_CRT});
    rsakit_private_key* refused = nullptr;
    require_failure(
        rsakit_private_key_load_with(f.pem.data(), f.pem.size(), nullptr, *leaky, &refused),
        RSAKIT_USAGE, "not constant time");
    require_failure(rsakit_private_key_generate(512, 2, *leaky, &refused), RSAKIT_USAGE,
                    "not constant time");
    const Private key(rsakit_private_key_load_with, f.pem.data(), f.pem.size(), nullptr, *allowed);
    const Public pub(rsakit_public_key_load_with, f.pem.data(), f.pem.size(), nullptr, *leaky);
    const Bytes signature = output_of(rsakit_sign, *key, nullptr, hello.data(), 5u);
    CHECK(signature == f.oracle.sign(hello));
    CHECK(rsakit_verify(*pub, nullptr, hello.data(), 5, signature.data(), 128) == RSAKIT_OK);

    rsakit_options* options = nullptr;
    require_failure(rsakit_options_new("karatsub", nullptr, nullptr, 0, &options), RSAKIT_USAGE,
                    "karatsuba");
    require_failure(rsakit_options_new(nullptr, nullptr, nullptr, 8, &options), RSAKIT_USAGE,
                    "flags");
}

TEST_CASE("a set is merged, published, picked from, and says who signed") {
    const Fixture first(1), second(2), stranger(3);
    const Set all(rsakit_key_set_load, first.pem.data(), first.pem.size(), nullptr, 1, nullptr);
    const Set more(rsakit_key_set_load, second.pem.data(), second.pem.size(), nullptr, 1, nullptr);
    REQUIRE(rsakit_key_set_add(*all, *more) == RSAKIT_OK);
    const Private member(rsakit_key_set_private_key, *all, 1u);
    const Bytes signature = output_of(rsakit_sign, *member, nullptr, hello.data(), 5u);
    CHECK(signature == second.oracle.sign(hello));

    const Bytes jwks = output_of(rsakit_key_set_export, *all);
    const Set published(rsakit_key_set_load, jwks.data(), jwks.size(), nullptr, 0, nullptr);
    REQUIRE(rsakit_key_set_size(*published) == 2);
    std::size_t index = 9;
    CHECK(rsakit_key_set_verify(*published, nullptr, hello.data(), 5, signature.data(), 128,
                                &index) == RSAKIT_OK);
    CHECK(index == 1);
    CHECK(rsakit_key_set_verify(*published, nullptr, hello.data(), 5,
                                stranger.oracle.sign(hello).data(), 128,
                                nullptr) == RSAKIT_REJECTED);

    const Bytes kid = output_of(rsakit_key_set_name, *published, 1u);
    const Set picked(rsakit_key_set_named, *published, reinterpret_cast<const char*>(kid.data()));
    CHECK(rsakit_key_set_size(*picked) == 1);
    CHECK(
        output_of(rsakit_public_key_fingerprint, *Public(rsakit_key_set_public_key, *picked, 0u)) ==
        output_of(rsakit_public_key_fingerprint, *second.pub));

    rsakit_key_set* none = nullptr;
    rsakit_private_key* key = nullptr;
    require_failure(rsakit_key_set_named(*published, "nobody", &none), RSAKIT_KEY, "nobody");
    require_failure(rsakit_key_set_private_key(*published, 0, &key), RSAKIT_KEY, "public key");
    require_failure(rsakit_key_set_private_key(*all, 2, &key), RSAKIT_USAGE, "no key 2");
    CHECK(rsakit_key_set_add(*all, *all) == RSAKIT_OK);
    CHECK(rsakit_key_set_size(*all) == 4);
}

TEST_CASE("the rules on which keys count hold in C") {
    const Fixture signer(1);
    const PublicKey half = PublicKey::load(signer.pem);
    const Bytes signature = signer.oracle.sign(hello);
    const auto verdict = [&](const std::vector<Bytes>& files) {
        const Set set(rsakit_key_set_load, files[0].data(), files[0].size(), nullptr, 0, nullptr);
        const Set last(rsakit_key_set_load, files.back().data(), files.back().size(), nullptr, 0,
                       nullptr);
        REQUIRE(rsakit_key_set_add(*set, *last) == RSAKIT_OK);
        return rsakit_key_set_verify(*set, nullptr, hello.data(), 5, signature.data(), 128,
                                     nullptr);
    };
    const Bytes line = half.export_as({KeyFormat::ssh});
    const Bytes for_encrypting = half.export_as({KeyFormat::jwk, false, {}, {}, {"", "enc"}});
    const std::string revoking = "@revoked * " + std::string(line.begin(), line.end()) +
                                 PublicKey::load(Fixture(2).pem).to_pem();
    CHECK(verdict({line}) == RSAKIT_OK);
    CHECK(verdict({for_encrypting}) == RSAKIT_REJECTED);
    CHECK(verdict({line, for_encrypting}) == RSAKIT_REJECTED);
    CHECK(verdict({line, {revoking.begin(), revoking.end()}}) == RSAKIT_REJECTED);
    const std::string unread = "@revoked * ssh-rsa\n" + PublicKey::load(Fixture(2).pem).to_pem();
    CHECK(verdict({line, {unread.begin(), unread.end()}}) == RSAKIT_KEY);

    // A key that is taken out of its set keeps its restrictions.
    const SecretBytes decrypts =
        PrivateKey::load(signer.pem).export_as({KeyFormat::jwk, false, {}, {}, {"", "enc"}});
    const Set set(rsakit_key_set_load, decrypts.data(), decrypts.size(), nullptr, 1, nullptr);
    const Public taken(rsakit_key_set_public_key, *set, std::size_t{0});
    require_failure(rsakit_verify(*taken, nullptr, hello.data(), 5, signature.data(), 128),
                    RSAKIT_KEY, "rules out signatures");
    const Private secret(rsakit_key_set_private_key, *set, std::size_t{0});
    Bytes out(128);
    std::size_t size = out.size();
    require_failure(rsakit_sign(*secret, nullptr, hello.data(), 5, out.data(), &size), RSAKIT_KEY,
                    "rules out signatures");

    const Bytes small = PrivateKey::generate(512).public_key().to_der();
    rsakit_public_key* key = nullptr;
    require_failure(rsakit_public_key_load(small.data(), small.size(), nullptr, &key), RSAKIT_KEY,
                    "512 bits");
    const Handle<rsakit_options> insecure(rsakit_options_new, nullptr, nullptr, nullptr,
                                          unsigned{RSAKIT_INSECURE});
    CHECK(rsakit_public_key_bits(*Public(rsakit_public_key_load_with, small.data(), small.size(),
                                         nullptr, *insecure)) == 512);
}

namespace {

/// Calls the function once for each pointer but those that may be null, with that one null.
template <class... Parameters>
void null_each(int (*function)(Parameters...), std::initializer_list<std::size_t> optional,
               typename std::common_type<Parameters>::type... good) {
    for (std::size_t place = 0; place < sizeof...(good); ++place) {
        std::size_t index = 0;
        bool nulled = false;
        const auto spoil = [&](auto argument) {
            if constexpr (std::is_pointer_v<decltype(argument)>) {
                if (index == place) {
                    argument = nullptr;
                    nulled = true;
                }
            }
            ++index;
            return argument;
        };
        const std::tuple<Parameters...> arguments{spoil(good)...};
        if (!nulled || std::count(optional.begin(), optional.end(), place) != 0) continue;
        CAPTURE(place);
        require_failure(std::apply(function, arguments), RSAKIT_USAGE, "null pointer");
    }
}

}  // namespace

TEST_CASE("every null pointer is a usage error") {
    const Fixture f;
    const std::uint8_t* pem = f.pem.data();
    const std::size_t length = f.pem.size();
    const Set set(rsakit_key_set_load, pem, length, nullptr, 1, nullptr);
    const Handle<rsakit_hasher> hasher(rsakit_hasher_new, nullptr);
    const Bytes block = f.oracle.encrypt(hello, Oaep{});
    const std::uint8_t* in = block.data();
    const rsakit_bytes item = {in, 32}, hollow = {nullptr, 32};
    rsakit_bytes message;
    std::uint8_t out[2048];
    char text[100];
    std::size_t size = 0;
    const auto room = [&] { return &(size = sizeof out); };
    rsakit_private_key* key = nullptr;
    rsakit_public_key* pub = nullptr;
    rsakit_key_set* other = nullptr;
    rsakit_scheme* scheme = nullptr;

    null_each(rsakit_options_new, {0, 1, 2}, "", "", "", 0, nullptr);
    null_each(rsakit_scheme_pkcs1, {0}, "sha1", &scheme);
    null_each(rsakit_scheme_pss, {0, 1}, "sha1", "sha1", 0, &scheme);
    null_each(rsakit_scheme_oaep, {0, 1}, "sha1", "sha1", in, 1, &scheme);
    null_each(rsakit_scheme_pkcs1_encryption, {}, &scheme);
    null_each(rsakit_scheme_raw, {}, &scheme);
    null_each(rsakit_private_key_load, {2}, pem, length, nullptr, &key);
    null_each(rsakit_private_key_load_with, {2, 3}, pem, length, nullptr, nullptr, &key);
    null_each(rsakit_private_key_generate, {2}, 512, 2, nullptr, &key);
    null_each(rsakit_private_key_public, {}, *f.key, &pub);
    null_each(rsakit_public_key_load, {2}, pem, length, nullptr, &pub);
    null_each(rsakit_public_key_load_with, {2, 3}, pem, length, nullptr, nullptr, &pub);
    null_each(rsakit_private_key_export, {1, 3}, *f.key, nullptr, 0, nullptr, out, room());
    null_each(rsakit_public_key_export, {1}, *f.pub, nullptr, 0, out, room());
    null_each(rsakit_public_key_fingerprint, {}, *f.pub, text, room());
    for (const auto sign : {rsakit_sign, rsakit_sign_digest})
        null_each(sign, {1}, *f.key, nullptr, in, 32, out, room());
    for (const auto verify : {rsakit_verify, rsakit_verify_digest})
        null_each(verify, {1}, *f.pub, nullptr, in, 32, in, 128);
    null_each(rsakit_encrypt, {1}, *f.pub, nullptr, in, 5, out, room());
    null_each(rsakit_decrypt, {1}, *f.key, nullptr, in, 128, out, room());
    for (const auto sign : {rsakit_sign_batch, rsakit_sign_digest_batch}) {
        null_each(sign, {1}, *f.key, nullptr, &item, 1, out, room());
        CHECK(sign(*f.key, nullptr, &hollow, 1, out, room()) == RSAKIT_USAGE);
    }
    for (const auto verify : {rsakit_verify_batch, rsakit_verify_digest_batch})
        null_each(verify, {1}, *f.pub, nullptr, &item, &item, 1, out);
    null_each(rsakit_decrypt_batch, {1}, *f.key, nullptr, &item, 1, out, room(), &message);
    null_each(rsakit_hasher_new, {0}, nullptr, nullptr);
    null_each(rsakit_hasher_update, {}, *hasher, in, 1);
    null_each(rsakit_hasher_finish, {}, *hasher, out, room());
    null_each(rsakit_key_set_load, {2, 4}, pem, length, nullptr, 0, nullptr, &other);
    null_each(rsakit_key_set_add, {}, *set, *set);
    null_each(rsakit_key_set_named, {}, *set, "name", &other);
    null_each(rsakit_key_set_name, {}, *set, 0, text, room());
    null_each(rsakit_key_set_public_key, {}, *set, 0, &pub);
    null_each(rsakit_key_set_private_key, {}, *set, 0, &key);
    null_each(rsakit_key_set_export, {}, *set, out, room());
    null_each(rsakit_key_set_verify, {1, 6}, *set, nullptr, in, 1, in, 128, nullptr);
    CHECK(rsakit_private_key_bits(nullptr) + rsakit_public_key_bits(nullptr) +
              rsakit_key_set_size(nullptr) ==
          0);
    release(key);
    release(pub);
    release(other);
    release(scheme);
}

TEST_CASE("each thread has its own last error") {
    rsakit_scheme* scheme = nullptr;
    CHECK(rsakit_scheme_pkcs1("first", &scheme) == RSAKIT_USAGE);
    std::string before, after;
    std::thread([&] {
        before = rsakit_last_error();
        rsakit_scheme_pkcs1("second", &scheme);
        after = rsakit_last_error();
    }).join();
    CHECK(before.empty());
    CHECK(after.find("second") != std::string::npos);
    CHECK(std::string(rsakit_last_error()).find("first") != std::string::npos);
}

TEST_CASE("a key is made from its numbers, and gives them back") {
    for (const std::size_t primes : {2u, 3u}) {
        const Private made(rsakit_private_key_generate, 1024u, primes, nullptr);
        const std::size_t count = RSAKIT_OTHER_PRIMES + 3 * (primes - 2);
        std::vector<Bytes> numbers(count);
        std::vector<rsakit_bytes> list(count);
        for (std::size_t i = 0; i < count; ++i) {
            numbers[i] = output_of(rsakit_private_key_number, *made, i);
            list[i] = {numbers[i].data(), numbers[i].size()};
        }
        const KeyNumbers expected =
            PrivateKey::load(output_of(rsakit_private_key_export, *made, nullptr, 0, nullptr))
                .to_numbers();
        CHECK(numbers[RSAKIT_N] == expected.n);
        CHECK(numbers[RSAKIT_DQ] == plain_bytes(expected.dq));
        CHECK(numbers.back() ==
              plain_bytes(primes == 2 ? expected.qinv : expected.other_primes[0].coefficient));
        std::size_t size = 0;
        require_failure(rsakit_private_key_number(*made, count, nullptr, &size), RSAKIT_USAGE,
                        "no number");

        const Bytes signature = output_of(rsakit_sign, *made, nullptr, hello.data(), hello.size());
        for (const std::size_t given : {std::size_t{3}, count - 1, count}) {
            const Private key(rsakit_private_key_from_numbers, list.data(), given, nullptr);
            CHECK(output_of(rsakit_sign, *key, nullptr, hello.data(), hello.size()) == signature);
        }
        const Public pub(rsakit_public_key_from_numbers, list.data(), 2u, nullptr);
        CHECK(rsakit_verify(*pub, nullptr, hello.data(), hello.size(), signature.data(),
                            signature.size()) == RSAKIT_OK);

        rsakit_private_key* key = nullptr;
        const auto attempt = [&](const rsakit_bytes* items, std::size_t given) {
            return rsakit_private_key_from_numbers(items, given, nullptr, &key);
        };
        require_failure(attempt(list.data(), 1), RSAKIT_USAGE, "n and e");
        require_failure(attempt(nullptr, 3), RSAKIT_USAGE, "null pointer");
        require_failure(attempt(list.data(), 2), RSAKIT_KEY, "public key");
        numbers[RSAKIT_DP].back() ^= 2;
        require_failure(attempt(list.data(), count), RSAKIT_KEY, "damaged");
    }
}

TEST_CASE("a given salt decides a PSS signature") {
    const Fixture f;
    const Scheme pss(rsakit_scheme_pss, nullptr, "sha1", RSAKIT_DEFAULT_SALT);
    Hasher hasher;
    hasher.update(hello);
    const Bytes digest = hasher.finish();
    const auto sign = [&](const Bytes& salt) {
        return output_of(rsakit_sign_digest_with_salt, *f.key, *pss, digest.data(), digest.size(),
                         salt.data(), salt.size());
    };
    for (const std::size_t length : {0u, 5u, 94u}) {
        const Bytes signature = sign(Bytes(length, 1));
        CHECK(f.oracle.verify(hello, signature, Pss{Hash::sha256, Hash::sha1, length}));
        CHECK(sign(Bytes(length, 1)) == signature);
        CHECK((sign(Bytes(length, 2)) == signature) == (length == 0));
    }
    Bytes block(128);
    const auto attempt = [&](const rsakit_scheme* scheme, std::size_t salt_size) {
        std::size_t size = block.size();
        return rsakit_sign_digest_with_salt(*f.key, scheme, digest.data(), digest.size(),
                                            block.data(), salt_size, block.data(), &size);
    };
    require_failure(attempt(*pss, 95), RSAKIT_USAGE, "at most 94");
    require_failure(attempt(nullptr, 5), RSAKIT_USAGE, "takes a salt");
}
