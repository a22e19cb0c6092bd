#include "provider/status.hpp"

#include <dlfcn.h>
#include <openssl/crypto.h>
#include <spawn.h>
#include <sys/wait.h>

#include <csignal>
#include <cstdlib>
#include <fstream>

#include <rsakit/error.hpp>

#include "io/file.hpp"
#include "io/output.hpp"
#include "io/system.hpp"
#include "io/text.hpp"
#include "provider/config_file.hpp"
#include "provider/trial.hpp"
#include "provider_interface.hpp"

namespace rsakit::app {
namespace {

constexpr const char* switch_on =
    "; run 'rsakit provider enable', or write a file with 'rsakit provider config -o rsakit.cnf' "
    "and set OPENSSL_CONF to its full path";

[[noreturn]] void not_running(const std::string& why) {
    throw Error(ErrorCode::rejected, "RSA does not run on rsakit: " + why);
}

void show(std::string label, const std::string& value) {
    label.resize(15, ' ');
    io::print(label + io::harmless(value) + "\n");
}

ConfigFile read_config(const std::string& path) {
    try {
        return ConfigFile(path);
    } catch (const Error& error) {
        not_running(error.what());
    }
}

/// For a file that loads the module from a `providers` section.
std::string why_not_activated(const ConfigFile& config, const ListedProvider& listed) {
    if (!listed.activated) return "add 'activate = 1' to [" + listed.section + "]";
    std::string module = config.value(listed.section, "module");
    if (module.empty()) module = std::string(provider::name) + ".so";
    const char* folder = std::getenv("OPENSSL_MODULES");
    if (folder == nullptr) folder = OPENSSL_info(OPENSSL_INFO_MODULES_DIR);
    if (module[0] != '/') module = folder + ("/" + module);
    if (dlopen(module.c_str(), RTLD_NOW) == nullptr)
        return std::string("the module does not load: ") + dlerror();
    return "OpenSSL did not activate the module, which may not be rsakit's";
}

std::string why_not_loaded(const ConfigFile& config) {
    for (const ListedProvider& listed : config.providers(config.value("default", "openssl_conf"))) {
        if (listed.name == provider::name) return why_not_activated(config, listed);
    }
    if (const std::string settings = config.value("default", "rsakit_settings");
        !settings.empty()) {
        const std::string loader = config.value(settings, "path");
        return (access(loader.c_str(), R_OK) != 0
                    ? "the loader " + io::quote_path(loader) + " cannot be read"
                    : "openssl_conf names another section than when the provider was added") +
               switch_on;
    }
    return (std::getenv("OPENSSL_CONF") == nullptr
                ? "OPENSSL_CONF is not set, and the system's configuration"
                : "the configuration") +
           std::string(" does not list the provider") + switch_on;
}

/// Returns as waitpid does. As under system(), Ctrl-C ends the command and leaves us to report.
int run_to_end(char* const argv[]) {
    pid_t child = 0;
    std::signal(SIGCHLD, SIG_DFL);
    errno = posix_spawnp(&child, argv[0], nullptr, nullptr, argv, io::environment());
    if (errno != 0) io::fail("run", io::quote_path(argv[0]));
    std::signal(SIGINT, SIG_IGN);
    std::signal(SIGQUIT, SIG_IGN);
    int status = 0;
    while (waitpid(child, &status, 0) < 0) {
        if (errno != EINTR) io::fail("wait for", io::quote_path(argv[0]));
    }
    return status;
}

}  // namespace

void print_provider_status() {
    const std::string path = config_in_force();
    show("OpenSSL", OpenSSL_version(OPENSSL_VERSION));
    show("configuration", path);
    const ConfigFile config = read_config(path);
    const Trial trial(path);
    if (!trial.refusal().empty())
        not_running("OpenSSL refuses the configuration (" + trial.refusal() + ")");

    const Trial::Report report = trial.report();
    if (!report.module.empty()) {
        show("module", report.module);
        show("loaded", "rsakit " + report.version);
    }
    if (const std::string problem = trial.problem(); !problem.empty()) not_running(problem);
    if (report.module.empty()) not_running(why_not_loaded(config));
    show("RSA runs on", "rsakit, with the " + report.kernel + " kernel");
}

void print_process_status(pid_t process) {
    const std::string number = std::to_string(process);
    std::ifstream maps("/proc/" + number + "/maps");
    if (!maps && errno == ENOENT) throw Error(ErrorCode::io, "there is no process " + number);
    if (!maps) io::fail("inspect", "process " + number);
    show("process", number);
    // A line is: addresses, permissions, offset, device, inode, path.
    for (std::string line; std::getline(maps, line);) {
        if (line.compare(line.find(' ') + 1, 3, "r-x") != 0) continue;
        const std::string path = line.substr(std::min(line.find('/'), line.size()));
        const std::string name = path.substr(path.rfind('/') + 1);
        if (name == "rsakit.so" || name == "rsakit.so (deleted)") return show("module", path);
    }
    throw Error(ErrorCode::rejected,
                "the provider is not loaded in process " + number +
                    "; a program reads OpenSSL's configuration when it starts, so check "
                    "that it can read the file, and restart it");
}

void print_command_status(char* const argv[]) {
    const Observer observer;
    const int status = run_to_end(argv);
    const provider::Tally& tally = observer.tally();
    show("command", WIFEXITED(status) ? "exited with " + std::to_string(WEXITSTATUS(status))
                                      : "ended by signal " + std::to_string(WTERMSIG(status)));
    show("taken", std::to_string(tally.taken));
    show("forwarded", std::to_string(tally.forwarded));
    if (tally.taken > 0) return;
    if (tally.forwarded > 0) not_running("each operation was of a kind that it leaves to OpenSSL");
    if (!observer.problem().empty()) not_running(observer.problem());
    not_running(tally.loaded > 0
                    ? "it was loaded, but given no RSA operation; the command ran none, or calls "
                      "RSA_sign and its kin, or its properties choose another provider"
                    : "the command did not load the provider; 'rsakit provider status' says "
                      "whether it is switched on");
}

}  // namespace rsakit::app
