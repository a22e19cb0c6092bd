#include "provider/installation.hpp"

#include <filesystem>

#include <rsakit/error.hpp>

#include "io/file.hpp"

namespace rsakit::app {
namespace {

namespace fs = std::filesystem;

std::string find(const char* name) {
    std::error_code ignored;
    const fs::path folder = fs::read_symlink("/proc/self/exe", ignored).parent_path();
    const fs::path installed = (folder / RSAKIT_BIN_TO_LIB / name).lexically_normal();
    for (const fs::path& path : {folder / name, installed}) {
        if (path.is_absolute() && fs::exists(path, ignored)) return path;
    }
    throw Error(ErrorCode::io, "the provider is not at " + io::quote_path(installed) +
                                   "; install all of rsakit, not the program alone");
}

}  // namespace

Installation::Installation()
    : module(find("ossl-modules/rsakit.so")),
      loader(find("rsakit-loader/loader.so")),
      first(find("rsakit-loader/first.cnf")),
      last(find("rsakit-loader/last.cnf")) {}

}  // namespace rsakit::app
