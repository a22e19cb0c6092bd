#include <rsakit/wording.hpp>

#include "boundary.hpp"

using namespace rsakit;
using namespace rsakit::capi;

namespace {

ExportOptions export_options(const char* format, int der, const char* passphrase) {
    constexpr std::pair<const char*, KeyFormat> formats[] = {{"pkcs8", KeyFormat::pkcs8},
                                                             {"pkcs1", KeyFormat::pkcs1},
                                                             {"spki", KeyFormat::spki},
                                                             {"ssh", KeyFormat::ssh},
                                                             {"jwk", KeyFormat::jwk}};
    const std::string_view wanted = format != nullptr ? format : "pkcs8";
    std::vector<std::string> names;
    for (const auto& [name, value] : formats) {
        if (wanted == name) return {value, der != 0, passphrase != nullptr ? passphrase : ""};
        names.emplace_back(name);
    }
    throw Error(ErrorCode::usage,
                "the format is " + list_alternatives(names) + ", not " + quote(wanted));
}

template <class Key, class Handle>
int load(const uint8_t* contents, size_t size, const char* passphrase,
         const rsakit_options* options, Handle** key) {
    return create(key, [&] {
        return Key::load(input(contents, size, "the key file"), source_of(passphrase),
                         options_of(options));
    });
}

/// The secret numbers in the order of the C header, which starts them at RSAKIT_D.
std::vector<SecretBytes*> secrets_of(KeyNumbers& key) {
    std::vector<SecretBytes*> secrets = {&key.d, &key.p, &key.q, &key.dp, &key.dq, &key.qinv};
    for (OtherPrime& other : key.other_primes)
        secrets.insert(secrets.end(), {&other.prime, &other.exponent, &other.coefficient});
    return secrets;
}

KeyNumbers numbers_of(const rsakit_bytes* numbers, size_t count) {
    if (count <= RSAKIT_E) throw Error(ErrorCode::usage, "a key's numbers start with n and e");
    const std::vector<ByteView> given = inputs(&required(numbers, "the list"), count, "a number");
    KeyNumbers key{{given[RSAKIT_N].begin(), given[RSAKIT_N].end()},
                   {given[RSAKIT_E].begin(), given[RSAKIT_E].end()}};
    if (count > RSAKIT_OTHER_PRIMES) key.other_primes.resize((count - RSAKIT_OTHER_PRIMES + 2) / 3);
    const std::vector<SecretBytes*> secrets = secrets_of(key);
    for (size_t i = RSAKIT_D; i < count; ++i)
        secrets[i - RSAKIT_D]->assign(given[i].begin(), given[i].end());
    return key;
}

ByteView number_at(KeyNumbers& key, size_t index) {
    if (index < RSAKIT_D) return index == RSAKIT_N ? key.n : key.e;
    const std::vector<SecretBytes*> secrets = secrets_of(key);
    if (index - RSAKIT_D < secrets.size()) return *secrets[index - RSAKIT_D];
    throw Error(ErrorCode::usage, "the key has no number " + std::to_string(index) + "; it has " +
                                      std::to_string(RSAKIT_D + secrets.size()));
}

}  // namespace

int rsakit_private_key_load(const uint8_t* contents, size_t size, const char* passphrase,
                            rsakit_private_key** key) {
    return load<PrivateKey>(contents, size, passphrase, nullptr, key);
}

int rsakit_private_key_load_with(const uint8_t* contents, size_t size, const char* passphrase,
                                 const rsakit_options* options, rsakit_private_key** key) {
    return load<PrivateKey>(contents, size, passphrase, options, key);
}

int rsakit_private_key_generate(size_t bits, size_t primes, const rsakit_options* options,
                                rsakit_private_key** key) {
    return create(key, [&] {
        KeySpec spec{bits};
        spec.primes = primes;
        return PrivateKey::from_spec(spec, options_of(options));
    });
}

int rsakit_private_key_public(const rsakit_private_key* key, rsakit_public_key** public_key) {
    return create(public_key, [&] { return required(key, "the key").key.public_key(); });
}

void rsakit_private_key_free(rsakit_private_key* key) {
    delete key;
}

int rsakit_public_key_load(const uint8_t* contents, size_t size, const char* passphrase,
                           rsakit_public_key** key) {
    return load<PublicKey>(contents, size, passphrase, nullptr, key);
}

int rsakit_public_key_load_with(const uint8_t* contents, size_t size, const char* passphrase,
                                const rsakit_options* options, rsakit_public_key** key) {
    return load<PublicKey>(contents, size, passphrase, options, key);
}

void rsakit_public_key_free(rsakit_public_key* key) {
    delete key;
}

int rsakit_private_key_from_numbers(const rsakit_bytes* numbers, size_t count,
                                    const rsakit_options* options, rsakit_private_key** key) {
    return create(key, [&] {
        return PrivateKey::from_numbers(numbers_of(numbers, count), options_of(options));
    });
}

int rsakit_public_key_from_numbers(const rsakit_bytes* numbers, size_t count,
                                   const rsakit_options* options, rsakit_public_key** key) {
    return create(key, [&] {
        return PublicKey::from_numbers(numbers_of(numbers, count), options_of(options));
    });
}

int rsakit_private_key_number(const rsakit_private_key* key, size_t index, uint8_t* number,
                              size_t* size) {
    return guarded([&] {
        KeyNumbers numbers = required(key, "the key").key.to_numbers();
        output(number_at(numbers, index), number, size);
    });
}

size_t rsakit_private_key_bits(const rsakit_private_key* key) {
    return key != nullptr ? key->key.bits() : 0;
}

size_t rsakit_public_key_bits(const rsakit_public_key* key) {
    return key != nullptr ? key->key.bits() : 0;
}

int rsakit_private_key_export(const rsakit_private_key* key, const char* format, int der,
                              const char* passphrase, uint8_t* contents, size_t* size) {
    return guarded([&] {
        output(required(key, "the key").key.export_as(export_options(format, der, passphrase)),
               contents, size);
    });
}

int rsakit_public_key_export(const rsakit_public_key* key, const char* format, int der,
                             uint8_t* contents, size_t* size) {
    return guarded([&] {
        output(required(key, "the key").key.export_as(export_options(format, der, nullptr)),
               contents, size);
    });
}

int rsakit_public_key_fingerprint(const rsakit_public_key* key, char* text, size_t* size) {
    return guarded([&] { output_text(required(key, "the key").key.fingerprint(), text, size); });
}
