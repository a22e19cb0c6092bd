/* rsakit for C99, and for every language that can call C. Link with `pkg-config rsakit-c`.
 *
 * Results. A function that can fail returns RSAKIT_OK or one of the codes below, which are the exit
 * codes of the rsakit program. rsakit_last_error() then has the message.
 *
 * Input is a pointer and a size; the pointer may be null if the size is 0. Output goes to a buffer
 * and a `size_t*` that holds the room on entry and the length on return. If the room is too small,
 * or the buffer null, nothing is written, the length is set, and the result is RSAKIT_USAGE.
 *
 * Handles. A function that makes one sets it to null if it fails. Each has a `_free`, which takes
 * null too. No handle refers to another, or to your memory, so free them in any order. Threads may
 * share any handle that they pass as const. */
#ifndef RSAKIT_RSAKIT_H
#define RSAKIT_RSAKIT_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    RSAKIT_OK = 0,
    RSAKIT_REJECTED = 1,  /* A bad signature, or a ciphertext that does not decrypt. */
    RSAKIT_USAGE = 2,     /* A bad argument: a null pointer, a short buffer, an unknown name. */
    RSAKIT_KEY = 3,       /* An unusable key, or a missing or wrong passphrase. */
    RSAKIT_IO = 4,        /* Memory ran out. */
    RSAKIT_SELF_CHECK = 5 /* A result failed its check, or the random source failed. */
};

typedef struct rsakit_private_key rsakit_private_key;
typedef struct rsakit_public_key rsakit_public_key;
typedef struct rsakit_key_set rsakit_key_set;
typedef struct rsakit_scheme rsakit_scheme;
typedef struct rsakit_options rsakit_options;
typedef struct rsakit_hasher rsakit_hasher;

/* One item of a batch. */
typedef struct rsakit_bytes {
    const uint8_t* data;
    size_t size;
} rsakit_bytes;

/* "major.minor.patch". */
const char* rsakit_version(void);
/* The message of this thread's last failure, or "". It holds no secret but may quote input. Fetch
 * it on the thread that made the call: a goroutine or a virtual thread may move between two. */
const char* rsakit_last_error(void);

/* The class of this CPU, for people, and whether rsakit is faster there than those two. */
const char* rsakit_cpu_class(void);
int rsakit_beats_java_and_go(void);

/* Options choose the arithmetic. Null options are the fastest constant-time choice. */

/* Each name is as `rsakit list` shows it, or null for "auto". The flags are a sum of these. */
enum {
    RSAKIT_ALLOW_VARIABLE_TIME = 1, /* Lets secrets pass through algorithms that leak them. */
    RSAKIT_NO_CRT = 2,
    RSAKIT_INSECURE = 4 /* Lets a public key of under 1024 bits be loaded. */
};
int rsakit_options_new(const char* mul, const char* reduce, const char* exp, unsigned flags,
                       rsakit_options** options);
void rsakit_options_free(rsakit_options* options);

/* Schemes are the paddings of RFC 8017. A null scheme is PKCS#1 v1.5 with SHA-256 for signatures,
 * and OAEP with SHA-256 for encryption. A hash is a name such as "sha384". A null `hash` is
 * SHA-256, and a null `mgf1_hash` is the same as `hash`. */

/* Signs with a salt as long as the hash, and verifies with any. */
#define RSAKIT_DEFAULT_SALT SIZE_MAX

int rsakit_scheme_pkcs1(const char* hash, rsakit_scheme** scheme);
int rsakit_scheme_pss(const char* hash, const char* mgf1_hash, size_t salt_length,
                      rsakit_scheme** scheme);
int rsakit_scheme_oaep(const char* hash, const char* mgf1_hash, const uint8_t* label,
                       size_t label_size, rsakit_scheme** scheme);
/* With implicit rejection: bad padding is no error, but decrypts to a made-up message. */
int rsakit_scheme_pkcs1_encryption(rsakit_scheme** scheme);
/* Textbook RSA on one block as long as the modulus. It is not secure by itself. */
int rsakit_scheme_raw(rsakit_scheme** scheme);
void rsakit_scheme_free(rsakit_scheme* scheme);

/* Keys. `contents` is a key file in any usual form. The passphrase may be null. */

int rsakit_private_key_load(const uint8_t* contents, size_t size, const char* passphrase,
                            rsakit_private_key** key);
int rsakit_private_key_load_with(const uint8_t* contents, size_t size, const char* passphrase,
                                 const rsakit_options* options, rsakit_private_key** key);
/* With e = 65537. `bits` is 512 to 16384, and should be at least 2048; `primes` is usually 2. */
int rsakit_private_key_generate(size_t bits, size_t primes, const rsakit_options* options,
                                rsakit_private_key** key);
int rsakit_private_key_public(const rsakit_private_key* key, rsakit_public_key** public_key);
/* Wipes it. */
void rsakit_private_key_free(rsakit_private_key* key);

/* A private key or a certificate serves too. */
int rsakit_public_key_load(const uint8_t* contents, size_t size, const char* passphrase,
                           rsakit_public_key** key);
int rsakit_public_key_load_with(const uint8_t* contents, size_t size, const char* passphrase,
                                const rsakit_options* options, rsakit_public_key** key);
void rsakit_public_key_free(rsakit_public_key* key);

/* A key's numbers are big-endian, and in this order, as in PKCS#1. Each prime after the second adds
 * three: itself, its exponent and its coefficient. */
enum {
    RSAKIT_N,
    RSAKIT_E,
    RSAKIT_D,
    RSAKIT_P,
    RSAKIT_Q,
    RSAKIT_DP,
    RSAKIT_DQ,
    RSAKIT_QINV,
    RSAKIT_OTHER_PRIMES
};
/* Needs n, e and d. It validates all that are given, and derives any that is empty or left off. */
int rsakit_private_key_from_numbers(const rsakit_bytes* numbers, size_t count,
                                    const rsakit_options* options, rsakit_private_key** key);
/* Takes n and e, and ignores any others. */
int rsakit_public_key_from_numbers(const rsakit_bytes* numbers, size_t count,
                                   const rsakit_options* options, rsakit_public_key** key);
/* The number at that place in the order. The room of a block holds any. */
int rsakit_private_key_number(const rsakit_private_key* key, size_t index, uint8_t* number,
                              size_t* size);

/* 0 for a null key. A block, which is a signature or a ciphertext, has (bits + 7) / 8 bytes. */
size_t rsakit_private_key_bits(const rsakit_private_key* key);
size_t rsakit_public_key_bits(const rsakit_public_key* key);

/* The contents of a key file, with no zero byte added. `format` is "pkcs8" (also if null), "pkcs1"
 * or "spki", which are PEM unless `der` is set, or "ssh" or "jwk". A passphrase encrypts pkcs8 and
 * ssh, and then the length may change a little from call to call. */
int rsakit_private_key_export(const rsakit_private_key* key, const char* format, int der,
                              const char* passphrase, uint8_t* contents, size_t* size);
int rsakit_public_key_export(const rsakit_public_key* key, const char* format, int der,
                             uint8_t* contents, size_t* size);

/* "SHA256:" and the hex of the hash of the SubjectPublicKeyInfo, with a closing zero. */
#define RSAKIT_FINGERPRINT_SIZE 72
int rsakit_public_key_fingerprint(const rsakit_public_key* key, char* text, size_t* size);

/* Signatures. Verifying returns RSAKIT_OK only for a good one. */

int rsakit_sign(const rsakit_private_key* key, const rsakit_scheme* scheme, const uint8_t* message,
                size_t size, uint8_t* signature, size_t* signature_size);
int rsakit_sign_digest(const rsakit_private_key* key, const rsakit_scheme* scheme,
                       const uint8_t* digest, size_t size, uint8_t* signature,
                       size_t* signature_size);
/* PSS with a salt from your own random source, whatever length the scheme gives. */
int rsakit_sign_digest_with_salt(const rsakit_private_key* key, const rsakit_scheme* scheme,
                                 const uint8_t* digest, size_t size, const uint8_t* salt,
                                 size_t salt_size, uint8_t* signature, size_t* signature_size);
int rsakit_verify(const rsakit_public_key* key, const rsakit_scheme* scheme, const uint8_t* message,
                  size_t size, const uint8_t* signature, size_t signature_size);
int rsakit_verify_digest(const rsakit_public_key* key, const rsakit_scheme* scheme,
                         const uint8_t* digest, size_t size, const uint8_t* signature,
                         size_t signature_size);

/* Encryption, of a message shorter than a block. The room of a block always holds a message. */

int rsakit_encrypt(const rsakit_public_key* key, const rsakit_scheme* scheme,
                   const uint8_t* message, size_t size, uint8_t* ciphertext,
                   size_t* ciphertext_size);
int rsakit_decrypt(const rsakit_private_key* key, const rsakit_scheme* scheme,
                   const uint8_t* ciphertext, size_t size, uint8_t* message, size_t* message_size);

/* Batches fill the CPU's vector lanes, on the calling thread. Their output is `count` blocks, end
 * to end. If an item is rejected the result is RSAKIT_REJECTED, and the others are still done. */

int rsakit_sign_batch(const rsakit_private_key* key, const rsakit_scheme* scheme,
                      const rsakit_bytes* messages, size_t count, uint8_t* signatures,
                      size_t* signatures_size);
int rsakit_sign_digest_batch(const rsakit_private_key* key, const rsakit_scheme* scheme,
                             const rsakit_bytes* digests, size_t count, uint8_t* signatures,
                             size_t* signatures_size);
/* Sets each of the `count` bytes of `good` to 1 or 0. After any other failure all are 0. */
int rsakit_verify_batch(const rsakit_public_key* key, const rsakit_scheme* scheme,
                        const rsakit_bytes* messages, const rsakit_bytes* signatures, size_t count,
                        uint8_t* good);
int rsakit_verify_digest_batch(const rsakit_public_key* key, const rsakit_scheme* scheme,
                               const rsakit_bytes* digests, const rsakit_bytes* signatures,
                               size_t count, uint8_t* good);
/* Each of the `count` `messages` then points into `buffer`, or is null if it was rejected. */
int rsakit_decrypt_batch(const rsakit_private_key* key, const rsakit_scheme* scheme,
                         const rsakit_bytes* ciphertexts, size_t count, uint8_t* buffer,
                         size_t* buffer_size, rsakit_bytes* messages);

/* Digests, of a message that arrives in pieces. 64 bytes hold any. */

int rsakit_hasher_new(const char* hash, rsakit_hasher** hasher);
int rsakit_hasher_update(rsakit_hasher* hasher, const uint8_t* data, size_t size);
/* After this has succeeded, the hasher can only be freed. */
int rsakit_hasher_finish(rsakit_hasher* hasher, uint8_t* digest, size_t* size);
void rsakit_hasher_free(rsakit_hasher* hasher);

/* Sets hold all the RSA keys of one file or several: a JWK set, authorized_keys, a PEM bundle. */

/* With `private_keys` 0 it takes the public keys, and otherwise only the private ones. */
int rsakit_key_set_load(const uint8_t* contents, size_t size, const char* passphrase,
                        int private_keys, const rsakit_options* options, rsakit_key_set** set);
int rsakit_key_set_add(rsakit_key_set* set, const rsakit_key_set* more);
/* The members with this JWK `kid`, SSH comment, PKCS#12 alias or fingerprint, or RSAKIT_KEY. */
int rsakit_key_set_named(const rsakit_key_set* set, const char* kid, rsakit_key_set** members);
void rsakit_key_set_free(rsakit_key_set* set);

/* 0 for a null set. */
size_t rsakit_key_set_size(const rsakit_key_set* set);
/* With a closing zero. It comes from the file, so do not trust it. */
int rsakit_key_set_name(const rsakit_key_set* set, size_t index, char* text, size_t* size);
/* These keys refuse what the member's JWK rules out, with RSAKIT_KEY. */
int rsakit_key_set_public_key(const rsakit_key_set* set, size_t index, rsakit_public_key** key);
int rsakit_key_set_private_key(const rsakit_key_set* set, size_t index, rsakit_private_key** key);
/* The public keys, as a JWK set. */
int rsakit_key_set_export(const rsakit_key_set* set, uint8_t* contents, size_t* size);
/* RSAKIT_OK if a member signed whose JWK, if it has one, lets it verify.
 * Then `index`, unless it is null, says which. */
int rsakit_key_set_verify(const rsakit_key_set* set, const rsakit_scheme* scheme,
                          const uint8_t* message, size_t size, const uint8_t* signature,
                          size_t signature_size, size_t* index);

#ifdef __cplusplus
}
#endif

#endif
