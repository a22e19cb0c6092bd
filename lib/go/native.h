/* One call from Go for each operation. A goroutine may change threads between two calls, so each
 * of these fetches its own error message. A hash is its value as a crypto.Hash. */
#include <rsakit/rsakit.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    int code;
    char* message; /* The caller frees it. Null for success or a rejection. */
    size_t size;   /* Of the output. */
    void* key;
} outcome;

typedef struct {
    int hash, pss;
    size_t salt_length;
} padding;

static inline outcome finish(int code, size_t size, void* key) {
    const outcome result = {code, code > RSAKIT_REJECTED ? strdup(rsakit_last_error()) : NULL, size,
                            key};
    return result;
}

static inline const char* hash_name(int hash) {
    enum { crypto_sha1 = 3 };
    static const char* const names[] = {"sha1", "sha224", "sha256", "sha384", "sha512"};
    return names[hash - crypto_sha1];
}

static inline int new_scheme(padding wanted, rsakit_scheme** scheme) {
    const char* hash = hash_name(wanted.hash);
    return wanted.pss ? rsakit_scheme_pss(hash, NULL, wanted.salt_length, scheme)
                      : rsakit_scheme_pkcs1(hash, scheme);
}

/* `count` numbers of `size` bytes each, end to end. Null if the key is refused. */
static inline void* new_key(int is_private, const uint8_t* numbers, size_t size, size_t count) {
    rsakit_bytes list[RSAKIT_OTHER_PRIMES + 3 * 3];
    rsakit_private_key* private_key = NULL;
    rsakit_public_key* public_key = NULL;
    if (count > sizeof list / sizeof *list) return NULL;
    for (size_t i = 0; i < count; ++i) list[i] = (rsakit_bytes){numbers + i * size, size};
    if (is_private) {
        rsakit_private_key_from_numbers(list, count, NULL, &private_key);
        return private_key;
    }
    rsakit_public_key_from_numbers(list, count, NULL, &public_key);
    return public_key;
}

static inline outcome generate(size_t bits) {
    rsakit_private_key* key = NULL;
    const int code = rsakit_private_key_generate(bits, 2, NULL, &key);
    return finish(code, 0, key);
}

static inline outcome number(const rsakit_private_key* key, size_t index, uint8_t* out,
                             size_t room) {
    const int code = rsakit_private_key_number(key, index, out, &room);
    return finish(code, room, NULL);
}

static inline outcome sign(const rsakit_private_key* key, padding wanted, const uint8_t* digest,
                           size_t size, const uint8_t* salt, uint8_t* out, size_t room) {
    rsakit_scheme* scheme = NULL;
    int code = new_scheme(wanted, &scheme);
    if (code == RSAKIT_OK) {
        code = wanted.pss ? rsakit_sign_digest_with_salt(key, scheme, digest, size, salt,
                                                         wanted.salt_length, out, &room)
                          : rsakit_sign_digest(key, scheme, digest, size, out, &room);
    }
    rsakit_scheme_free(scheme);
    return finish(code, room, NULL);
}

/* A whole number of passes through the lanes, for any number of primes. */
enum { longest_batch = 64 };

/* At most `longest_batch` digests of `size` bytes each, end to end. */
static inline outcome sign_batch(const rsakit_private_key* key, padding wanted,
                                 const uint8_t* digests, size_t size, size_t count, uint8_t* out,
                                 size_t room) {
    rsakit_bytes list[longest_batch];
    rsakit_scheme* scheme = NULL;
    int code = new_scheme(wanted, &scheme);
    for (size_t i = 0; i < count; ++i) list[i] = (rsakit_bytes){digests + i * size, size};
    if (code == RSAKIT_OK) code = rsakit_sign_digest_batch(key, scheme, list, count, out, &room);
    rsakit_scheme_free(scheme);
    return finish(code, room, NULL);
}

static inline outcome verify(const rsakit_public_key* key, padding wanted, const uint8_t* digest,
                             size_t size, const uint8_t* signature, size_t signature_size) {
    rsakit_scheme* scheme = NULL;
    int code = new_scheme(wanted, &scheme);
    if (code == RSAKIT_OK)
        code = rsakit_verify_digest(key, scheme, digest, size, signature, signature_size);
    rsakit_scheme_free(scheme);
    return finish(code, 0, NULL);
}

/* `out` has the room of the ciphertext. */
static inline outcome decrypt(const rsakit_private_key* key, int hash, int mgf1_hash,
                              const uint8_t* label, size_t label_size, const uint8_t* ciphertext,
                              size_t size, uint8_t* out) {
    size_t room = size;
    rsakit_scheme* oaep = NULL;
    int code = rsakit_scheme_oaep(hash_name(hash), hash_name(mgf1_hash), label, label_size, &oaep);
    if (code == RSAKIT_OK) code = rsakit_decrypt(key, oaep, ciphertext, size, out, &room);
    rsakit_scheme_free(oaep);
    return finish(code, room, NULL);
}
