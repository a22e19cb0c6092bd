#include "io/system.hpp"

#include <dlfcn.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cstdlib>

#include "io/cpu_quota.hpp"
#include "io/file.hpp"

#if defined(__linux__)
#include <sched.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#elif defined(__APPLE__)
#include <crt_externs.h>
#include <mach-o/dyld.h>
#else
#include <sys/auxv.h>
extern "C" char** environ;
#endif

namespace rsakit::app::io {

unsigned core_count() {
#if defined(__linux__)
    cpu_set_t cores;
    if (sched_getaffinity(0, sizeof cores, &cores) == 0) {
        static const unsigned quota = cpu_quota().value_or(UINT_MAX);
        return std::min(quota, static_cast<unsigned>(CPU_COUNT(&cores)));
    }
#endif
    return static_cast<unsigned>(std::max(1L, sysconf(_SC_NPROCESSORS_ONLN)));
}

void forbid_core_dumps() noexcept {
    const rlimit none = {0, 0};
    setrlimit(RLIMIT_CORE, &none);
#if defined(__linux__)
    prctl(PR_SET_DUMPABLE, 0);  // The limit alone does not stop a dump that is piped to a program.
#endif
}

char** environment() noexcept {
#if defined(__APPLE__)
    return *_NSGetEnviron();
#else
    return environ;
#endif
}

std::string own_program() {
#if defined(__linux__)
    return "/proc/self/exe";
#else
    std::array<char, PATH_MAX> path{};
#if defined(__APPLE__)
    std::uint32_t size = PATH_MAX;
    const int failure = _NSGetExecutablePath(path.data(), &size);
#else
    const int failure = elf_aux_info(AT_EXECPATH, path.data(), PATH_MAX);
#endif
    if (failure != 0) fail("find", "this program");
    return path.data();
#endif
}

int own_symbols_first() noexcept {
#if defined(RTLD_DEEPBIND)
    return RTLD_DEEPBIND;
#else
    return 0;
#endif
}

// The descriptor stays open, or the next file would get its name or its inode.
ScratchFile::ScratchFile(ByteView contents) {
#if defined(__linux__)  // In memory, since /tmp may forbid running code.
    const int descriptor = memfd_create("scratch", MFD_CLOEXEC);
    path_ = "/proc/self/fd/" + std::to_string(descriptor);
#else
    path_ = "/tmp/rsakit-XXXXXX";
    const int descriptor = mkstemp(path_.data());
#endif
    if (descriptor < 0 || !write_all(descriptor, contents)) fail("write", quote_path(path_));
}

ScratchFile::~ScratchFile() {
    unlink(path_.c_str());
}

}  // namespace rsakit::app::io
