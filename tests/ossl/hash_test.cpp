#include "ossl/hash.hpp"

#include <openssl/evp.h>
#include <openssl/objects.h>

#include "formats/text/base64.hpp"
#include "support/catch.hpp"
#include "support/seeded.hpp"
#include "support/text.hpp"

using namespace rsakit;
using test::text_of;

TEST_CASE("every hash, its HMAC and its OID agree with libcrypto's EVP") {
    test::Seeded seeded(1);
    for (const Hash hash : ossl::all_hashes) {
        const std::string name = hash_name(hash);
        INFO(name);
        const ASN1_OBJECT* oid = OBJ_nid2obj(EVP_MD_get_type(EVP_get_digestbyname(name.c_str())));
        REQUIRE(ossl::hash_from_oid({OBJ_get0_data(oid), OBJ_length(oid)}) == hash);
        // Keys and messages on both sides of every block size.
        for (std::size_t size = 1; size < 150; ++size) {
            const Bytes data = seeded.bytes(size);
            const ByteView head = ByteView(data).subview(0, size / 3);
            const ByteView tail = ByteView(data).subview(size / 3);
            Bytes expected(ossl::max_digest_size);
            std::size_t length = 0;
            EVP_Q_digest(nullptr, name.c_str(), nullptr, data.data(), size, expected.data(),
                         &length);
            REQUIRE(text_of(ossl::hash_parts(hash, {head, tail})) ==
                    text_of({expected.data(), length}));
            EVP_Q_mac(nullptr, "HMAC", nullptr, name.c_str(), nullptr, data.data(), size,
                      tail.data(), tail.size(), expected.data(), expected.size(), &length);
            REQUIRE(text_of(ossl::hmac(hash, data, {tail})) == text_of({expected.data(), length}));
        }
    }
}

TEST_CASE("HKDF gives the start of RFC 5869's third answer") {
    REQUIRE(formats::to_hex(ossl::hkdf_sha256(Bytes(22, 0x0b), {}, {})) ==
            "8da4e775a563c18f715f802a063c5a31b8a11f5c5ee1879ec3454e5f3c738d2d");
}

TEST_CASE("hashes are named as people write them") {
    for (const Hash hash : ossl::all_hashes) REQUIRE(parse_hash(hash_name(hash)) == hash);
    REQUIRE(parse_hash("SHA-256") == Hash::sha256);
    REQUIRE(parse_hash("SHA-512/256") == Hash::sha512_256);
    test::require_error(ErrorCode::usage, "did you mean 'sha256'", [] { parse_hash("sha2566"); });
}
