// The SHA*_Init functions are deprecated, but run the same assembly as EVP without building its
// provider tables, which takes longer than `verify` itself, or allocating for each hash. They
// also take no lock, and outlast libcrypto's clean-up at exit.
#undef OPENSSL_NO_DEPRECATED
#define OPENSSL_SUPPRESS_DEPRECATED

#include "ossl/hash.hpp"

#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <openssl/sha.h>

#include <algorithm>
#include <cctype>

#include <rsakit/wording.hpp>

#include "base/ct.hpp"
#include "base/lasting.hpp"
#include "ossl/handle.hpp"
#include "ossl/visit.hpp"

namespace rsakit::ossl {
namespace {

/// One way to run a hash on the storage in a Hasher. If `start` throws, it holds nothing.
struct Method {
    void (*start)(void* state);
    void (*update)(void* state, ByteView data);
    void (*finish)(void* state, std::uint8_t* digest);
    void (*release)(void* state);
};

struct Row {
    const char* name;
    const char* evp_name;
    std::size_t digest_size;
    std::size_t block_size;
    std::string_view oid;
    Method method;
};

const Row& row(Hash hash) noexcept;

EVP_MD_CTX*& evp_context(void* state) {
    return *static_cast<EVP_MD_CTX**>(state);
}

template <Hash Which>
const EVP_MD* fetched() {
    const auto fetch = [] {
        Handle<EVP_MD, EVP_MD_free> digest(EVP_MD_fetch(nullptr, row(Which).evp_name, nullptr));
        require(digest != nullptr, "find a hash");
        return digest;
    };
    return lasting(fetch).get();
}

template <Hash Which>
constexpr Method through_evp = {
    [](void* state) {
        auto started = visit([] {
            Handle<EVP_MD_CTX, EVP_MD_CTX_free> context(EVP_MD_CTX_new());
            require(context && EVP_DigestInit_ex2(context.get(), fetched<Which>(), nullptr) == 1,
                    "start a hash");
            return context;
        });
        evp_context(state) = started.release();
    },
    [](void* state, ByteView data) {
        const auto update = [&] {
            return EVP_DigestUpdate(evp_context(state), data.data(), data.size()) == 1;
        };
        require(visit(update), "hash");
    },
    [](void* state, std::uint8_t* digest) {
        require(visit([&] { return EVP_DigestFinal_ex(evp_context(state), digest, nullptr) == 1; }),
                "finish a hash");
    },
    [](void* state) { release(EVP_MD_CTX_free, evp_context(state)); }};

template <class Context, auto Start, auto Update, auto Finish>
constexpr Method direct = {
    [](void* state) { require(Start(static_cast<Context*>(state)) == 1, "start a hash"); },
    [](void* state, ByteView data) {
        require(Update(static_cast<Context*>(state), data.data(), data.size()) == 1, "hash");
    },
    [](void* state, std::uint8_t* digest) {
        require(Finish(digest, static_cast<Context*>(state)) == 1, "finish a hash");
    },
    [](void* state) { wipe(state, sizeof(Context)); }};

static_assert(sizeof(SHA512_CTX) + sizeof(Hash) <= sizeof(Hasher));
constexpr Method sha1 = direct<SHA_CTX, SHA1_Init, SHA1_Update, SHA1_Final>;
constexpr Method sha224 = direct<SHA256_CTX, SHA224_Init, SHA224_Update, SHA224_Final>;
constexpr Method sha256 = direct<SHA256_CTX, SHA256_Init, SHA256_Update, SHA256_Final>;
constexpr Method sha384 = direct<SHA512_CTX, SHA384_Init, SHA384_Update, SHA384_Final>;
constexpr Method sha512 = direct<SHA512_CTX, SHA512_Init, SHA512_Update, SHA512_Final>;

#define NIST_HASH_OID(last) "\x60\x86\x48\x01\x65\x03\x04\x02" last

/// In the order of the enumeration.
constexpr std::array<Row, all_hashes.size()> rows = {{
    {"sha1", "SHA1", 20, 64, "\x2b\x0e\x03\x02\x1a", sha1},
    {"sha224", "SHA2-224", 28, 64, NIST_HASH_OID("\x04"), sha224},
    {"sha256", "SHA2-256", 32, 64, NIST_HASH_OID("\x01"), sha256},
    {"sha384", "SHA2-384", 48, 128, NIST_HASH_OID("\x02"), sha384},
    {"sha512", "SHA2-512", 64, 128, NIST_HASH_OID("\x03"), sha512},
    {"sha512-256", "SHA2-512/256", 32, 128, NIST_HASH_OID("\x06"), through_evp<Hash::sha512_256>},
    {"sha3-256", "SHA3-256", 32, 136, NIST_HASH_OID("\x08"), through_evp<Hash::sha3_256>},
    {"sha3-384", "SHA3-384", 48, 104, NIST_HASH_OID("\x09"), through_evp<Hash::sha3_384>},
    {"sha3-512", "SHA3-512", 64, 72, NIST_HASH_OID("\x0a"), through_evp<Hash::sha3_512>},
}};
constexpr std::size_t max_block_size = 136;

const Row& row(Hash hash) noexcept {
    return rows[static_cast<std::size_t>(hash)];
}

std::string letters_and_digits(std::string_view name) {
    std::string kept;
    for (const char letter : name) {
        const auto c = static_cast<unsigned char>(letter);
        if (c != '-' && c != '_' && c != '/') kept += static_cast<char>(std::tolower(c));
    }
    return kept;
}

Digest hash_after(Hash hash, ByteView first, std::initializer_list<ByteView> rest) {
    Hasher hasher(hash);
    if (!first.empty()) hasher.update(first);
    for (const ByteView part : rest) hasher.update(part);
    return hasher.finish();
}

}  // namespace

ByteView hash_oid(Hash hash) noexcept {
    return row(hash).oid;
}

std::optional<Hash> hash_from_oid(ByteView oid) noexcept {
    for (const Hash hash : all_hashes) {
        if (row(hash).oid == oid.text()) return hash;
    }
    return std::nullopt;
}

Hasher::Hasher(Hash hash) : hash_(hash) {
    row(hash).method.start(state_.data());
}

Hasher::~Hasher() {
    row(hash_).method.release(state_.data());
}

void Hasher::update(ByteView data) {
    row(hash_).method.update(state_.data(), data);
}

Digest Hasher::finish() {
    Digest digest(digest_size(hash_));
    row(hash_).method.finish(state_.data(), digest.data());
    return digest;
}

Digest hash(Hash hash, ByteView data) {
    return hash_after(hash, data, {});
}

Digest hash_parts(Hash hash, std::initializer_list<ByteView> parts) {
    return hash_after(hash, {}, parts);
}

// RFC 2104, over Hasher so that it too stays clear of EVP.
Digest hmac(Hash hash, ByteView key, std::initializer_list<ByteView> parts) {
    const std::size_t block_size = row(hash).block_size;
    if (key.size() > block_size) return hmac(hash, ossl::hash(hash, key), parts);

    std::array<std::uint8_t, max_block_size> pad{};
    std::copy(key.begin(), key.end(), pad.begin());
    for (std::uint8_t& byte : pad) byte ^= 0x36;
    const Digest inner = hash_after(hash, {pad.data(), block_size}, parts);
    for (std::uint8_t& byte : pad) byte ^= 0x36 ^ 0x5c;
    Digest outer = hash_after(hash, {pad.data(), block_size}, {inner});
    wipe(pad.data(), pad.size());
    return outer;
}

Digest hkdf_sha256(ByteView secret, ByteView salt, ByteView info) {
    return hmac(Hash::sha256, hmac(Hash::sha256, salt, {secret}), {info, "\x01"});
}

bool same_secret(ByteView a, ByteView b) noexcept {
    if (a.size() != b.size()) return false;
    // Whether a MAC matches is what the caller goes on to report.
    return ct::declassify(static_cast<Limb>(CRYPTO_memcmp(a.data(), b.data(), a.size()))) == 0;
}

}  // namespace rsakit::ossl

namespace rsakit {

std::size_t digest_size(Hash hash) noexcept {
    return ossl::row(hash).digest_size;
}

std::string hash_name(Hash hash) {
    return ossl::row(hash).name;
}

std::vector<std::string> hash_names() {
    std::vector<std::string> names(ossl::all_hashes.size());
    std::transform(ossl::all_hashes.begin(), ossl::all_hashes.end(), names.begin(), hash_name);
    return names;
}

Hash parse_hash(std::string_view name) {
    // The exact names come first, since Java and Go pass one with every verification.
    for (const Hash hash : ossl::all_hashes) {
        if (name == ossl::row(hash).name) return hash;
    }
    for (const Hash hash : ossl::all_hashes) {
        if (ossl::letters_and_digits(name) == ossl::letters_and_digits(ossl::row(hash).name))
            return hash;
    }
    throw Error(ErrorCode::usage, "unknown hash " + quote(name) + suggestion(name, hash_names()) +
                                      "; use " + list_alternatives(hash_names()));
}

}  // namespace rsakit
