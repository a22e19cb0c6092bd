#include "host.hpp"

#include <cstdio>
#include <cstring>

namespace rsakit::provider::loader {

Host::Host(const void* caller) noexcept
    : image_(caller),
      handle_(dlopen(*image_.name() != '\0' ? image_.name() : nullptr, RTLD_LAZY | RTLD_NOLOAD)) {}

Host::~Host() {
    if (handle_ != nullptr) dlclose(handle_);
    dlerror();  // The program may take a message that is left for one of its own.
}

bool Host::is_sealed() const noexcept {
    const bool reads = module_name && module_value && section && count && item && own_folder;
    const bool acts = remove && append && run_file;
    return !reads || !acts;
}

bool Host::has_providers() const noexcept {
    return run_file_in && library_of && set_default_library && add_builtin && try_load;
}

bool Host::own_file(Path& path) const noexcept {
    const auto name = [&](const char* folder, std::size_t length) {
        const int size = std::snprintf(path.data(), path.size(), "%.*s/openssl.cnf",
                                       static_cast<int>(length), folder);
        return static_cast<std::size_t>(size) < path.size();
    };
    if (own_folder != nullptr) return name(own_folder(), std::strlen(own_folder()));

    // What OpenSSL_version(OPENSSL_DIR) returns.
    constexpr char label[] = "OPENSSLDIR: \"/";
    const char* found = image_.find_constant([&](const char* start, std::size_t size) {
        return static_cast<const char*>(memmem(start, size, label, sizeof label - 1));
    });
    if (found == nullptr) return false;
    const char* folder = std::strchr(found, '/');
    return name(folder, std::strcspn(folder, "\""));
}

}  // namespace rsakit::provider::loader
