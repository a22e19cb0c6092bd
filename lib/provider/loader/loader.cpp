// A configuration module (config(5)) that adds the provider to a program, and changes nothing else.
// A `providers` section cannot do that: it ends OpenSSL's fallback to the default provider, and a
// file for OPENSSL_CONF hides the one that the program would have read.
//
// In a file from `config` the loader runs first, since it may have to put the program's own file in
// the place of the included one. In a file that `enable` edited it runs last, so that the policy is
// in force even if it cannot be loaded. It needs neither libcrypto nor the C++ runtime.
#include <sysexits.h>
#include <unistd.h>

#include <cstdio>
#include <cstring>

#include "attachment.hpp"
#include "files.hpp"
#include "loader_interface.hpp"
#include "provider_interface.hpp"
#include "tally.hpp"

namespace rsakit::provider::loader {
namespace {

bool equal(const char* one, const char* other) noexcept {
    return one != nullptr && other != nullptr && std::strcmp(one, other) == 0;
}

void decline(const char* why, const char* detail = "") noexcept {
    if (const SharedTally tally; tally) tally->explain(why, detail);
}

/// The lines of one section; none if there is no such section.
class Section {
public:
    Section(const Host& host, const CONF* conf, const char* name) noexcept
        : host_(host),
          lines_(name != nullptr ? reinterpret_cast<OPENSSL_STACK*>(host.section(conf, name))
                                 : nullptr) {}

    int size() const noexcept { return lines_ != nullptr ? host_.count(lines_) : 0; }
    const CONF_VALUE& operator[](int index) const noexcept {
        return *static_cast<CONF_VALUE*>(host_.item(lines_, index));
    }
    /// Null if the section itself lacks it.
    char* value(const char* key) const noexcept {
        for (int i = 0; i < size(); ++i) {
            if (equal((*this)[i].name, key)) return (*this)[i].value;
        }
        return nullptr;
    }
    /// OpenSSL frees a line through the section that holds it.
    void move(int index, const Section& to) const noexcept {
        host_.append(to.lines_, host_.remove(lines_, index));
    }

private:
    const Host& host_;
    OPENSSL_STACK* lines_;
};

/// Whether this thread is running another file from within the loader.
thread_local bool nested = false;

class Loader {
public:
    Loader(const Host& host, const CONF* conf, const char* settings) noexcept
        : host_(host),
          conf_(conf),
          settings_(host, conf, settings),
          running_(host, conf, settings_.value(setting::section)),
          library_(host.has_providers() ? host.library_of(conf) : nullptr) {}

    bool run_first() const noexcept {
        const Section top(host_, conf_, "default");
        const char* guess = top.value(guess_key);
        Path own{};
        const bool misguessed =
            guess != nullptr && !nested && host_.own_file(own) && !is_same_file(own.data(), guess);
        // OpenSSL is walking this section, and is at its first line.
        for (int i = running_.size() - 1; i > 0; --i) {
            if (misguessed || std::strstr(running_[i].value, "rsakit_sealed_") != nullptr)
                running_.move(i, settings_);
        }
        char* diagnostics = top.value("config_diagnostics");
        const bool forced = equal(diagnostics, "001");  // By first.cnf.
        if (forced && !misguessed) diagnostics[2] = '0';
        if ((forced || misguessed) && host_.set_diagnostics != nullptr)
            host_.set_diagnostics(library_, 0);
        attach();
        return !misguessed || run(own.data());
    }

    bool run_last() const noexcept {
        if (keeps_order()) {
            attach();
        } else {
            decline(
                "it would change the order of the configuration's other providers; a file from "
                "'rsakit provider config' keeps it");
        }
        // An entry that was written above the one that `enable` added is overridden by it.
        const int copy = nested ? -1 : copy_if_overtaken(settings_.value(setting::added_to));
        if (copy < 0) return true;
        char path[32];
        std::snprintf(path, sizeof path, "/proc/self/fd/%d", copy);
        const bool ran = run(path);
        close(copy);
        return ran;
    }

private:
    /// Runs a file as OpenSSL runs its own at the start, or as it does for another library context.
    bool run(const char* path) const noexcept {
        const char* entry = settings_.value(setting::entry);
        const bool strict = library_ != nullptr || !equal(entry, "openssl_conf");
        const unsigned long flags =
            CONF_MFLAGS_IGNORE_MISSING_FILE | (strict ? 0 : CONF_MFLAGS_IGNORE_RETURN_CODES);
        nested = true;
        const int ran = host_.has_providers() ? host_.run_file_in(library_, path, entry, flags)
                                              : host_.run_file(path, entry, flags);
        nested = false;
        return ran > 0;
    }

    /// Where two providers have an algorithm, the first in OpenSSL's list gets the work, and adding
    /// one sorts that list by name. Among those that come with OpenSSL the order does not matter.
    bool keeps_order() const noexcept {
        const Section listed(host_, conf_, running_.value("providers"));
        bool sorted = true, all_stock = true;
        const char* previous = "";
        for (int i = 0; i < listed.size(); ++i) {
            const char* dot = std::strchr(listed[i].name, '.');
            const char* name = Section(host_, conf_, listed[i].value).value("identity");
            if (name == nullptr) name = dot != nullptr ? dot + 1 : listed[i].name;
            sorted = sorted && std::strcmp(previous, name) <= 0;
            all_stock = all_stock && (equal(name, "default") || equal(name, "base") ||
                                      equal(name, "legacy") || equal(name, "null"));
            previous = name;
        }
        return sorted || all_stock;
    }

    void attach() const noexcept {
        if (!host_.has_providers()) return decline("the program's OpenSSL is older than 3.0");
        const Section wanted(host_, conf_, settings_.value(setting::provider));
        const char* path = wanted.value("module");
        if (path == nullptr) return decline("the configuration names no module; write it again");
        void* module = dlopen(path, RTLD_NOW | RTLD_LOCAL);
        void* function = module != nullptr ? dlsym(module, attach_symbol) : nullptr;
        if (function == nullptr) return decline("the module does not load: ", dlerror());
        const Attachment attachment = {
            library_ != nullptr ? library_ : host_.set_default_library(nullptr),
            host_.add_builtin,
            host_.try_load,
            wanted.value(provider::setting::mul),
            wanted.value(provider::setting::exp),
            wanted.value(provider::setting::trace)};
        if (!reinterpret_cast<Attach*>(function)(&attachment))
            decline("OpenSSL did not activate the module");
    }

    const Host& host_;
    const CONF* conf_;
    Section settings_;
    Section running_;
    OSSL_LIB_CTX* library_;  ///< Null for the default context.
};

/// Such a host gets the included file, and cannot be given another. So if it has a file of its own,
/// or may have, the program ends here. Failing is not enough: OpenSSL reports that to one caller,
/// and then goes on with no policy.
void admit_sealed(const Host& host) noexcept {
    Path guess{}, own{};
    if (!read_guess(guess)) return;
    const bool known = host.own_file(own);
    if (known && (!has_contents(own.data()) || is_same_file(own.data(), guess.data()))) return;
    constexpr const char* why = "the program's OpenSSL hides its functions, and would lose ";
    const char* file = known ? own.data() : "its own openssl.cnf";
    decline(why, file);
    dprintf(STDERR_FILENO, "rsakit provider: %s%s; name that file with --base\n", why, file);
    _exit(EX_CONFIG);
}

}  // namespace
}  // namespace rsakit::provider::loader

// <openssl/crypto.h> declares another function of the name that OpenSSL looks for.
extern "C" int rsakit_loader_init(CONF_IMODULE* module, const CONF* conf) __asm__("OPENSSL_init");

extern "C" int rsakit_loader_init(CONF_IMODULE* module, const CONF* conf) {
    using namespace rsakit::provider::loader;
    const Host host(__builtin_return_address(0));
    if (host.is_sealed()) {
        admit_sealed(host);
        return 1;
    }
    const Loader loader(host, conf, host.module_value(module));
    return equal(host.module_name(module), "rsakit.first") ? loader.run_first() : loader.run_last();
}
