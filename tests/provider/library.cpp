#include "library.hpp"

#include <openssl/err.h>
#include <openssl/params.h>
#include <openssl/rsa.h>
#include <strings.h>
#include <unistd.h>

#include <cstdio>

namespace rsakit::test {
namespace {

std::string configuration(const std::string& others, const std::string& settings) {
    return "openssl_conf = init\n[init]\nproviders = providers\nalg_section = algorithms\n"
           "[algorithms]\ndefault_properties = ?provider=rsakit\n[on]\nactivate = 1\n"
           "[providers]\nrsakit = rsakit\n" +
           others + "\n[rsakit]\nactivate = 1\nmodule = \"" + module_path + "\"\n" + settings +
           "\n";
}

template <class Init, class Run>
Bytes run_oaep(const PkeyContext& context, Init init, Run run, const Bytes& input) {
    Bytes output(2048);
    std::size_t size = output.size();
    const bool done = context && init(context.get()) > 0 &&
                      EVP_PKEY_CTX_set_rsa_padding(context.get(), RSA_PKCS1_OAEP_PADDING) > 0 &&
                      run(context.get(), output.data(), &size, input.data(), input.size()) > 0;
    output.resize(done ? size : 0);
    return output;
}

}  // namespace

const char* const module_path = RSAKIT_MODULE;

Library::Library(const std::string& configuration)
    : context_(own(OSSL_LIB_CTX_new(), OSSL_LIB_CTX_free)) {
    const std::unique_ptr<FILE, int (*)(FILE*)> file(std::tmpfile(), std::fclose);
    REQUIRE(file);
    std::fputs(configuration.c_str(), file.get());
    std::fflush(file.get());
    const std::string path = "/proc/self/fd/" + std::to_string(fileno(file.get()));
    REQUIRE(OSSL_LIB_CTX_load_config(get(), path.c_str()) == 1);
}

Library Library::stock() {
    return Library(
        "openssl_conf = init\n[init]\nproviders = providers\n"
        "[providers]\ndefault = on\n[on]\nactivate = 1\n");
}

Library Library::with_module(const std::string& settings) {
    return Library(
        "openssl_conf = init\n[init]\nrsakit.last = loader\n"
        "[loader]\npath = \"" RSAKIT_LOADER
        "\"\nprovider = rsakit\n"
        "[rsakit]\nmodule = \"" RSAKIT_MODULE "\"\n" +
        settings + "\n");
}

Library Library::with_listed_module() {
    return Library(configuration("default = on", "exp = fixed-window"));
}

Library Library::with_module_alone() {
    return Library(configuration("", "exp = fixed-window"));
}

PkeyContext Library::context_for(const Pkey& key) const {
    return own(EVP_PKEY_CTX_new_from_pkey(get(), key.get(), nullptr), EVP_PKEY_CTX_free);
}

PkeyContext Library::context_for(const char* type) const {
    return own(EVP_PKEY_CTX_new_from_name(get(), type, nullptr), EVP_PKEY_CTX_free);
}

void Library::ask(OSSL_PARAM param) const {
    OSSL_PARAM params[] = {param, OSSL_PARAM_END};
    const auto ask_module = [](OSSL_PROVIDER* provider, void* wanted) {
        return strcasecmp(OSSL_PROVIDER_get0_name(provider), "rsakit") != 0
                   ? 1
                   : OSSL_PROVIDER_get_params(provider, static_cast<OSSL_PARAM*>(wanted));
    };
    OSSL_PROVIDER_do_all(get(), ask_module, params);
    REQUIRE(OSSL_PARAM_modified(params));
}

std::uint64_t Library::counter(const char* name) const {
    std::uint64_t count = 0;
    ask(OSSL_PARAM_uint64(name, &count));
    return count;
}

std::string Library::report(const char* name) const {
    const char* text = "";
    ask(OSSL_PARAM_utf8_ptr(name, &text, 0));
    return text;
}

bool Transcript::note(const std::string& call, long result) {
    text += call + " = " + std::to_string(result);
    const char* detail = nullptr;
    while (const auto code = ERR_get_error_all(nullptr, nullptr, nullptr, &detail, nullptr)) {
        const char* reason = ERR_reason_error_string(code);
        text += " [" + std::to_string(code) + " " + (reason != nullptr ? reason : "");
        // Other libraries name the provider in theirs.
        if (ERR_GET_LIB(code) == ERR_LIB_RSA) text += std::string(": ") + detail;
        text += "]";
    }
    text += '\n';
    return result > 0;
}

void Transcript::data(const std::string& what, const Bytes& bytes) {
    text += what + ": ";
    for (const unsigned char byte : bytes) {
        text += "0123456789abcdef"[byte >> 4];
        text += "0123456789abcdef"[byte & 15];
    }
    text += '\n';
}

Bytes Random::bytes(std::size_t count) {
    Bytes bytes(count);
    for (unsigned char& byte : bytes) byte = static_cast<unsigned char>(engine_());
    return bytes;
}

Bytes sign(const Library& library, const Pkey& key, const Bytes& message) {
    const auto context = own(EVP_MD_CTX_new(), EVP_MD_CTX_free);
    Bytes signature(2048);
    std::size_t size = signature.size();
    const bool done =
        EVP_DigestSignInit_ex(context.get(), nullptr, "SHA256", library.get(), nullptr, key.get(),
                              nullptr) > 0 &&
        EVP_DigestSign(context.get(), signature.data(), &size, message.data(), message.size()) > 0;
    signature.resize(done ? size : 0);
    return signature;
}

bool verify(const Library& library, const Pkey& key, const Bytes& message, const Bytes& signature) {
    const auto context = own(EVP_MD_CTX_new(), EVP_MD_CTX_free);
    return EVP_DigestVerifyInit_ex(context.get(), nullptr, "SHA256", library.get(), nullptr,
                                   key.get(), nullptr) > 0 &&
           EVP_DigestVerify(context.get(), signature.data(), signature.size(), message.data(),
                            message.size()) == 1;
}

Bytes encrypt(const Library& library, const Pkey& key, const Bytes& message) {
    return run_oaep(library.context_for(key), EVP_PKEY_encrypt_init, EVP_PKEY_encrypt, message);
}

Bytes decrypt(const Library& library, const Pkey& key, const Bytes& ciphertext) {
    return run_oaep(library.context_for(key), EVP_PKEY_decrypt_init, EVP_PKEY_decrypt, ciphertext);
}

bool use_every_way(const Library& library, const Pkey& key, const Bytes& message) {
    return verify(library, key, message, sign(library, key, message)) &&
           decrypt(library, key, encrypt(library, key, message)) == message;
}

}  // namespace rsakit::test
