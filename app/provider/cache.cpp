// The file names code to load, so it does not go where another user could put one in its place
// after a clean-up, as in /tmp. And OpenSSL passes in silence over a file that it may not read, so
// for a command that can change its user, the file goes where every user may.
#include "provider/cache.hpp"

#include <unistd.h>
#ifdef __linux__
#include <linux/capability.h>
#include <sys/prctl.h>
#endif

#include <cstdlib>
#include <filesystem>

#include <rsakit/error.hpp>
#include <rsakit/hash.hpp>
#include <rsakit/text.hpp>

#include "io/pending_file.hpp"

namespace rsakit::app {
namespace {

namespace fs = std::filesystem;

bool can_change_user() {
#ifdef __linux__
    if (prctl(PR_CAP_AMBIENT, PR_CAP_AMBIENT_IS_SET, CAP_SETUID, 0, 0) == 1) return true;
#endif
    return geteuid() == 0;
}

bool everyone_reaches(const fs::path& folder) {
    std::error_code failure;
    for (const fs::path& spelling : {folder, fs::canonical(folder, failure)}) {
        for (fs::path path = spelling; path.has_relative_path(); path = path.parent_path()) {
            const fs::perms search = fs::perms::group_exec | fs::perms::others_exec;
            if ((fs::status(path, failure).permissions() & search) != search) return false;
        }
    }
    return !failure;
}

/// Makes the folder `rsakit` in `parent`, and says whether it will do.
bool prepare(const fs::path& parent) {
    std::error_code ignored;
    if (!parent.is_absolute()) return false;
    const fs::path folder = parent / "rsakit";
    if (fs::create_directories(folder, ignored)) fs::permissions(folder, fs::perms(0755), ignored);
    return access(folder.c_str(), W_OK) == 0 && (!can_change_user() || everyone_reaches(folder));
}

fs::path cache_folder() {
    const char* cache = std::getenv("XDG_CACHE_HOME");
    const char* home = std::getenv("HOME");
    fs::path parent = cache != nullptr ? cache : "";
    if (!parent.is_absolute() && home != nullptr) parent = fs::path(home) / ".cache";
    if (prepare(parent)) return parent / "rsakit";
    if (can_change_user() && prepare("/run")) return "/run/rsakit";
    throw Error(ErrorCode::io,
                std::string("there is no folder in which to keep OpenSSL's configuration") +
                    (can_change_user() ? " for every user" : "") +
                    "; set XDG_CACHE_HOME to one, or use 'rsakit provider config'");
}

}  // namespace

std::string keep_in_cache(const std::string& text) {
    const std::string name = encode(ByteView(digest_of(text)).subview(0, 8), TextCode::hex);
    std::string path = cache_folder() / ("provider-" + name + ".cnf");
    io::PendingFile file(path, {0644, {}}, /*durable=*/false, io::quote_path(path));
    if (fchmod(file.descriptor(), 0644) != 0 || !io::write_all(file.descriptor(), text))
        io::fail("write", io::quote_path(path));
    file.publish(/*replace=*/true);
    return path;
}

}  // namespace rsakit::app
