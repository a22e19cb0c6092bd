#include "boundary.hpp"

#include <algorithm>
#include <cstring>
#include <new>
#include <utility>

#include <rsakit/cpu_class.hpp>
#include <rsakit/version.hpp>

namespace rsakit::capi {
namespace {

/// An array, so that a thread that ends has nothing to destroy.
thread_local char last_error[2048];

int code_of(ErrorCode code) noexcept {
    switch (code) {
        case ErrorCode::rejected:
            return RSAKIT_REJECTED;
        case ErrorCode::usage:
            return RSAKIT_USAGE;
        case ErrorCode::key:
            return RSAKIT_KEY;
        case ErrorCode::io:
            return RSAKIT_IO;
        case ErrorCode::self_check:
            break;
    }
    return RSAKIT_SELF_CHECK;
}

template <class Wanted>
Wanted scheme_of(const rsakit_scheme* scheme, const char* otherwise) {
    if (scheme == nullptr) return {};  // The first alternative, with SHA-256.
    if (const Wanted* wanted = std::get_if<Wanted>(&scheme->scheme)) return *wanted;
    throw Error(ErrorCode::usage, otherwise);
}

}  // namespace

int fail(int code, const char* message) noexcept {
    std::size_t length = std::strlen(message);
    if (length >= sizeof last_error) {
        length = sizeof last_error - 1;
        while (length > 0 && (message[length] & 0xc0) == 0x80) --length;  // Not inside UTF-8.
    }
    *std::copy_n(message, length, last_error) = '\0';
    return code;
}

int fail(const std::exception& error) noexcept {
    if (const auto* ours = dynamic_cast<const Error*>(&error))
        return fail(code_of(ours->code()), error.what());
    if (dynamic_cast<const std::bad_alloc*>(&error) ||
        dynamic_cast<const std::length_error*>(&error))
        return fail(RSAKIT_IO, "out of memory");
    return fail(RSAKIT_SELF_CHECK, error.what());
}

void throw_null(const char* what) {
    throw Error(ErrorCode::usage, std::string(what) + " is a null pointer");
}

ByteView input(const std::uint8_t* data, std::size_t size, const char* what) {
    if (data == nullptr && size != 0) throw_null(what);
    return size == 0 ? ByteView("") : ByteView(data, size);
}

std::vector<ByteView> inputs(const rsakit_bytes* items, std::size_t count, const char* what) {
    if (items == nullptr && count != 0) throw_null("the batch");
    std::vector<ByteView> views;
    views.reserve(count);
    for (std::size_t i = 0; i < count; ++i)
        views.push_back(input(items[i].data, items[i].size, what));
    return views;
}

void claim_room(const void* buffer, std::size_t* size, std::size_t needed) {
    const std::size_t room = std::exchange(required(size, "the output's size"), needed);
    if (buffer == nullptr && needed != 0) throw_null("the output buffer");
    if (room < needed) {
        throw Error(ErrorCode::usage, "the output needs " + std::to_string(needed) +
                                          " bytes, but its buffer has room for " +
                                          std::to_string(room));
    }
}

void output(ByteView result, void* buffer, std::size_t* size) {
    claim_room(buffer, size, result.size());
    std::copy(result.begin(), result.end(), static_cast<std::uint8_t*>(buffer));
}

void output_text(const std::string& text, char* buffer, std::size_t* size) {
    output({text.c_str(), text.size() + 1}, buffer, size);
}

Hash hash_named(const char* name) {
    return name != nullptr ? parse_hash(name) : Hash::sha256;
}

SignatureScheme signature_scheme(const rsakit_scheme* scheme) {
    return scheme_of<SignatureScheme>(
        scheme, "this scheme is for encryption; signatures take rsakit_scheme_pkcs1 or _pss");
}

EncryptionScheme encryption_scheme(const rsakit_scheme* scheme) {
    return scheme_of<EncryptionScheme>(scheme,
                                       "this scheme is for signatures; encryption takes "
                                       "rsakit_scheme_oaep, _pkcs1_encryption or _raw");
}

Options options_of(const rsakit_options* options) {
    return options != nullptr ? options->options : Options();
}

PassphraseSource source_of(const char* passphrase) {
    if (passphrase == nullptr) return {};
    return [passphrase] { return SecretBytes(passphrase, passphrase + std::strlen(passphrase)); };
}

}  // namespace rsakit::capi

const char* rsakit_version() {
    return rsakit::version();
}

const char* rsakit_last_error() {
    return rsakit::capi::last_error;
}

const char* rsakit_cpu_class() {
    return rsakit::cpu_class().name;
}

int rsakit_beats_java_and_go() {
    return rsakit::cpu_class().beats_java_and_go ? 1 : 0;
}
