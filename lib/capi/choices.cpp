// Options and schemes.
#include <rsakit/arithmetic.hpp>

#include "boundary.hpp"

using namespace rsakit;
using namespace rsakit::capi;

namespace {

std::optional<Hash> unless_null(const char* hash) {
    return hash != nullptr ? std::optional(parse_hash(hash)) : std::nullopt;
}

}  // namespace

int rsakit_options_new(const char* mul, const char* reduce, const char* exp, unsigned flags,
                       rsakit_options** options) {
    return create(options, [&] {
        if ((flags & ~unsigned{RSAKIT_ALLOW_VARIABLE_TIME | RSAKIT_NO_CRT | RSAKIT_INSECURE}) != 0)
            throw Error(ErrorCode::usage, "this version does not know all of these flags");
        const auto named = [](const char* name) { return name != nullptr ? name : "auto"; };
        Options chosen{named(mul),
                       named(reduce),
                       named(exp),
                       (flags & RSAKIT_ALLOW_VARIABLE_TIME) != 0,
                       (flags & RSAKIT_NO_CRT) == 0,
                       (flags & RSAKIT_INSECURE) != 0};
        is_constant_time(chosen);  // Throws for a name that is unknown, or that this CPU lacks.
        return chosen;
    });
}

void rsakit_options_free(rsakit_options* options) {
    delete options;
}

int rsakit_scheme_pkcs1(const char* hash, rsakit_scheme** scheme) {
    return create(scheme, [&]() -> SignatureScheme { return Pkcs1v15{hash_named(hash)}; });
}

int rsakit_scheme_pss(const char* hash, const char* mgf1_hash, size_t salt_length,
                      rsakit_scheme** scheme) {
    return create(scheme, [&]() -> SignatureScheme {
        Pss pss{hash_named(hash), unless_null(mgf1_hash)};
        if (salt_length != RSAKIT_DEFAULT_SALT) pss.salt_length = salt_length;
        return pss;
    });
}

int rsakit_scheme_oaep(const char* hash, const char* mgf1_hash, const uint8_t* label,
                       size_t label_size, rsakit_scheme** scheme) {
    return create(scheme, [&]() -> EncryptionScheme {
        const ByteView text = input(label, label_size, "the label");
        return Oaep{hash_named(hash), unless_null(mgf1_hash), {text.begin(), text.end()}};
    });
}

int rsakit_scheme_pkcs1_encryption(rsakit_scheme** scheme) {
    return create(scheme, []() -> EncryptionScheme { return Pkcs1v15Encryption{}; });
}

int rsakit_scheme_raw(rsakit_scheme** scheme) {
    return create(scheme, []() -> EncryptionScheme { return Raw{}; });
}

void rsakit_scheme_free(rsakit_scheme* scheme) {
    delete scheme;
}
