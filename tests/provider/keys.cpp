#include "keys.hpp"

#include <openssl/core_names.h>
#include <openssl/param_build.h>
#include <openssl/x509.h>

namespace rsakit::test {
namespace {

Number number(const char* hex = "0") {
    BIGNUM* value = nullptr;
    BN_hex2bn(&value, hex);
    return own(value, BN_free);
}

/// Its top three bits are set, so that the lengths of up to five add up.
Number seeded_prime(Random& random, int bits, const Number& e) {
    const Number start = bn::from_bytes(random.bytes(static_cast<std::size_t>(bits) / 8 + 2));
    BN_mask_bits(start.get(), bits);
    for (const int bit : {bits - 3, bits - 2, bits - 1}) BN_set_bit(start.get(), bit);
    return bn::prime_from(start, e);
}

/// Its d is still no longer than n, or newer versions of OpenSSL would not import it.
TestKey key_with_d_above_n() {
    for (std::uint64_t seed = 100;; ++seed) {
        TestKey key = seeded_key(seed, {256, 256});
        const auto order = [&](const char* prime) { return bn::less_one(key.numbers[prime]); };
        const Number d =
            bn::sum(key.numbers["d"], bn::product(order("rsa-factor1"), order("rsa-factor2")));
        key.numbers["d"] = d;
        if (BN_num_bits(d.get()) == 512) return key;
    }
}

Bytes operator+(Bytes a, const Bytes& b) {
    a.insert(a.end(), b.begin(), b.end());
    return a;
}

Bytes tagged(unsigned char tag, const Bytes& contents) {
    const std::size_t size = contents.size();
    return Bytes{tag, 0x82, static_cast<unsigned char>(size >> 8),
                 static_cast<unsigned char>(size)} +
           contents;
}

/// PKCS#1, written here since some versions of OpenSSL spoil such a key in building it.
Bytes multi_prime_file(const TestKey& key) {
    const auto integers = [&](const std::vector<std::string>& names) {
        Bytes all;
        for (const std::string& name : names) {
            const BIGNUM* value = key.numbers.at(name).get();
            Bytes digits(static_cast<std::size_t>(BN_num_bits(value)) / 8 + 1);
            BN_bn2binpad(value, digits.data(), static_cast<int>(digits.size()));
            all = all + tagged(2, digits);
        }
        return all;
    };
    Bytes others;
    for (int i = 3; key.numbers.count("rsa-factor" + std::to_string(i)) != 0; ++i) {
        others = others + tagged(0x30, integers({"rsa-factor" + std::to_string(i),
                                                 "rsa-exponent" + std::to_string(i),
                                                 "rsa-coefficient" + std::to_string(i - 1)}));
    }
    const Bytes usual = integers({"n", "e", "d", "rsa-factor1", "rsa-factor2", "rsa-exponent1",
                                  "rsa-exponent2", "rsa-coefficient1"});
    return tagged(0x30, tagged(2, {1}) + usual + tagged(0x30, others));
}

std::vector<TestKey> make_keys() {
    std::vector<TestKey> keys;
    const auto add = [&](const char* name, TestKey key, Reach reach = Reach::all) -> TestKey& {
        key.name = name;
        key.reach = reach;
        return keys.emplace_back(std::move(key));
    };
    add("512 bits", seeded_key(1, {256, 256}));
    add("592 bits, where implicit rejection differs", seeded_key(2, {296, 296}));
    add("1025 bits", seeded_key(3, {513, 512}));
    add("1031 bits, p less than q", seeded_key(4, {515, 516}));
    add("2048 bits", seeded_key(5, {1024, 1024}));
    add("unequal primes", seeded_key(6, {700, 200}));
    add("three primes", seeded_key(7, {384, 384, 384}));
    add("five primes", seeded_key(8, {256, 256, 256, 256, 255}));
    add("e = 3", seeded_key(9, {400, 400}, "3"));
    add("e of 64 bits", seeded_key(10, {400, 400}, "ffffffffffffffc5"));
    add("e of 65 bits", seeded_key(11, {400, 400}, "1000000000000000d"), Reach::none);
    add("e too long for 3080 bits", seeded_key(12, {616, 616, 616, 616, 616}, "1000000000000000d"),
        Reach::none);
    add("496 bits", seeded_key(13, {248, 248}), Reach::none);

    const TestKey base = seeded_key(14, {544, 544});
    const auto at = [&](const char* name) { return base.numbers.at(name); };
    const Number two = number("2");
    add("RSA-PSS", base).type = "RSA-PSS";
    for (const int salt : {0, 20, 40}) {
        TestKey& key = add("RSA-PSS with limits", base);
        key.type = "RSA-PSS";
        key.pss_salt = salt;
    }
    for (const char* name : {"d", "rsa-exponent1", "rsa-coefficient1", "rsa-factor2"})
        add("a wrong private number", base, Reach::public_only).numbers[name] =
            bn::sum(at(name), two);
    add("d above n", key_with_d_above_n(), Reach::public_only);
    add("no primes", base, Reach::public_only).numbers = {
        {"n", at("n")}, {"e", at("e")}, {"d", at("d")}};
    add("public", base, Reach::public_only).numbers = {{"n", at("n")}, {"e", at("e")}};
    add("e = 1", base, Reach::none).numbers = {
        {"n", at("n")}, {"e", number("1")}, {"d", number("1")}};
    add("even e", base, Reach::none).numbers = {{"n", at("n")}, {"e", two}};
    add("even n", base, Reach::none).numbers = {{"n", bn::sum(at("n"), number("1"))},
                                                {"e", at("e")}};
    return keys;
}

}  // namespace

TestKey seeded_key(std::uint64_t seed, const std::vector<int>& prime_bits, const char* hex_e) {
    Random random(seed);
    const Number e = number(hex_e);
    std::vector<Number> primes;
    primes.reserve(prime_bits.size());
    for (const int bits : prime_bits) primes.push_back(seeded_prime(random, bits, e));
    TestKey key;
    key.numbers = bn::key_numbers(primes, e);
    return key;
}

const std::vector<TestKey>& test_keys() {
    static const std::vector<TestKey> keys = make_keys();
    return keys;
}

std::size_t TestKey::size() const {
    return static_cast<std::size_t>(BN_num_bytes(numbers.at("n").get()));
}

Pkey TestKey::build(const Library& library) const {
    const auto builder = own(OSSL_PARAM_BLD_new(), OSSL_PARAM_BLD_free);
    for (const auto& [key, value] : numbers)
        OSSL_PARAM_BLD_push_BN(builder.get(), key.c_str(), value.get());
    if (pss_salt >= 0) {
        OSSL_PARAM_BLD_push_utf8_string(builder.get(), OSSL_PKEY_PARAM_RSA_DIGEST, "SHA256", 0);
        OSSL_PARAM_BLD_push_utf8_string(builder.get(), OSSL_PKEY_PARAM_RSA_MGF1_DIGEST, "SHA1", 0);
        OSSL_PARAM_BLD_push_int(builder.get(), OSSL_PKEY_PARAM_RSA_PSS_SALTLEN, pss_salt);
    }
    const auto params = own(OSSL_PARAM_BLD_to_param(builder.get()), OSSL_PARAM_free);
    const PkeyContext context = library.context_for(type);
    EVP_PKEY* key = nullptr;
    if (context && EVP_PKEY_fromdata_init(context.get()) > 0)
        EVP_PKEY_fromdata(context.get(), &key, EVP_PKEY_KEYPAIR, params.get());
    return own(key, EVP_PKEY_free);
}

Pkey TestKey::decode(const Library& library) const {
    const bool whole = numbers.count("rsa-factor1") != 0;
    if (!whole && numbers.count("d") != 0) return build(library);  // No file holds that.
    if (numbers.count("rsa-factor3") != 0) return read_key(library, multi_prime_file(*this), true);
    return read_key(library, file_of(build(library), whole), whole);
}

Bytes file_of(const Pkey& key, bool whole) {
    REQUIRE(key);
    const auto file = own(BIO_new(BIO_s_mem()), BIO_vfree);
    (whole ? i2d_PKCS8PrivateKeyInfo_bio : i2d_PUBKEY_bio)(file.get(), key.get());
    const unsigned char* der = nullptr;
    const long length = BIO_get_mem_data(file.get(), &der);
    return {der, der + length};
}

Pkey read_key(const Library& library, const Bytes& file, bool whole) {
    const unsigned char* der = file.data();
    const auto read = whole ? d2i_AutoPrivateKey_ex : d2i_PUBKEY_ex;
    return own(read(nullptr, &der, static_cast<long>(file.size()), library.get(), nullptr),
               EVP_PKEY_free);
}

}  // namespace rsakit::test
