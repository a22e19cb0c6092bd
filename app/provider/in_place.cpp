#include "provider/in_place.hpp"

#include <fcntl.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/xattr.h>
#endif

#include <climits>
#include <filesystem>

#include <rsakit/error.hpp>

#include "io/input.hpp"
#include "io/messages.hpp"
#include "io/pending_file.hpp"
#include "io/system.hpp"
#include "provider/config_file.hpp"
#include "provider/installation.hpp"
#include "provider/trial.hpp"

namespace rsakit::app {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_bytes = std::size_t{16} << 20;

/// A configuration file, behind any links to it.
class EditedFile {
public:
    explicit EditedFile(const std::string& given) : name(io::quote_path(given)) {
        char real[PATH_MAX];
        if (realpath(given.c_str(), real) == nullptr || stat(real, &status_) != 0)
            io::fail("read", name);
        path = real;
        const SecretBytes bytes = io::Input::derived(path).read_up_to(most_bytes + 1);
        if (bytes.size() > most_bytes)
            throw Error(ErrorCode::io, name + " is over 16 MiB, and so no configuration");
        text.assign(bytes.begin(), bytes.end());
    }

    void replace(const std::string& contents) const {
        if (access(path.c_str(), W_OK) != 0) io::fail("write", name);
        io::PendingFile file(path, {0600, {}}, /*durable=*/true, name);
        if (!io::write_all(file.descriptor(), contents)) io::fail("write", name);
        if (fchown(file.descriptor(), status_.st_uid, status_.st_gid) != 0 ||
            fchmod(file.descriptor(), status_.st_mode & 07777) != 0) {
            io::fail("keep the owner and mode of", name);
        }
        copy_attributes(file.descriptor());
        file.publish(/*replace=*/true);
    }

    std::string name;  ///< For messages.
    std::string path;
    std::string text;

private:
    /// An access list or an SELinux label decides who may read the policy, as the mode does.
    void copy_attributes([[maybe_unused]] int descriptor) const {
#ifdef __linux__
        std::string value(std::size_t{64} << 10, '\0');  // The longest that Linux allows.
        for (const char* key : {"system.posix_acl_access", "security.selinux"}) {
            const ssize_t size = getxattr(path.c_str(), key, value.data(), value.size());
            if (size > 0 &&
                fsetxattr(descriptor, key, value.data(), static_cast<std::size_t>(size), 0) != 0) {
                io::fail("keep the access rules of", name);
            }
        }
#endif
    }

    struct stat status_ = {};
};

/// The system's file is read by root's programs too, so the code that it names must be as hard to
/// replace as the file itself.
void require_trusted_code(const EditedFile& file) {
    std::error_code ignored;
    struct stat config = {}, step = {};
    if (!fs::equivalent(file.path, system_config(), ignored)) return;
    if (stat(file.path.c_str(), &config) != 0) io::fail("read", file.name);
    const Installation files;
    for (const std::string& code : {files.module, files.loader, files.last}) {
        for (fs::path path = fs::canonical(code); path != "/"; path = path.parent_path()) {
            if (stat(path.c_str(), &step) != 0) io::fail("read", io::quote_path(path));
            const bool open_to_all = (step.st_mode & (S_IWOTH | S_ISVTX)) == S_IWOTH;
            if (!open_to_all && (step.st_uid == 0 || step.st_uid == config.st_uid)) continue;
            throw Error(ErrorCode::usage,
                        "another user can change " + io::quote_path(path) +
                            ", from which every program would load code; install rsakit in a "
                            "place such as /usr/local, and run that copy");
        }
    }
}

[[noreturn]] void refuse(const EditedFile& file, const std::string& why) {
    throw Error(ErrorCode::io, file.name + " is left as it was: " + why);
}

/// Starts OpenSSL on copies of both texts. Returns why rsakit would take nothing, or nothing.
std::string prove(const EditedFile& file, const std::string& before, const std::string& after) {
    std::vector<std::string> policy;
    {
        const Trial off(io::ScratchFile(before).path());
        if (!off.refusal().empty()) refuse(file, "OpenSSL refuses it (" + off.refusal() + ")");
        policy = off.policy();
    }
    const Trial on(io::ScratchFile(after).path());
    if (!on.refusal().empty())
        refuse(file, "with the provider OpenSSL would not start (" + on.refusal() + ")");
    if (on.policy() != policy) refuse(file, "the provider would change its policy");
    return on.problem();
}

}  // namespace

void enable_provider(const std::string& path, const ProviderSettings& settings) {
    const EditedFile file(path);
    if (base_of_our_file(file.path)) {
        throw Error(ErrorCode::usage, file.name +
                                          " is from 'rsakit provider config', and has the "
                                          "provider already; name an openssl.cnf");
    }
    require_trusted_code(file);
    const std::string before = without_provider(file.text, path);
    const std::string after = with_provider(before, file.path, settings);
    const std::string problem = prove(file, before, after);
    if (after != file.text) file.replace(after);
    if (!problem.empty())
        return io::warn("the provider is in " + file.name + ", but takes nothing: " + problem);
    io::note("the provider is on in " + file.name + ", for programs that start from now on");
}

void disable_provider(const std::string& path) {
    const EditedFile file(path);
    if (base_of_our_file(file.path)) {
        throw Error(ErrorCode::usage, file.name +
                                          " is from 'rsakit provider config'; to switch the "
                                          "provider off, take it out of OPENSSL_CONF");
    }
    const std::string before = without_provider(file.text, path);
    if (before == file.text) return io::note("the provider was not enabled in " + file.name);
    file.replace(before);
    io::note("the provider is off in " + file.name + ", for programs that start from now on");
}

}  // namespace rsakit::app
