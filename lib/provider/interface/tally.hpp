// Counts that every process under `rsakit provider status` adds to, in memory that they share.
#pragma once

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace rsakit::provider {

/// Starts as zeros.
struct Tally {
    /// Its value is PID/fd/N, which is a file from make_file().
    static constexpr const char* variable = "RSAKIT_PROVIDER_TALLY";

#ifdef __linux__
    /// A file in memory that nobody can shorten under a mapping. -1 and errno if it fails.
    static int make_file() noexcept {
        const int file = memfd_create("rsakit", MFD_ALLOW_SEALING);
        if (ftruncate(file, sizeof(Tally)) == 0 && fcntl(file, F_ADD_SEALS, F_SEAL_SHRINK) == 0)
            return file;
        close(file);
        return -1;
    }
    static bool is_such_a_file(int file) noexcept {
        const int seals = fcntl(file, F_GET_SEALS);
        return seals >= 0 && (seals & F_SEAL_SHRINK) != 0;
    }
    static const char* place() noexcept {
        return secure_getenv(variable);
    }
#else
    static int make_file() noexcept {
        errno = ENOSYS;
        return -1;
    }
    static bool is_such_a_file(int /*file*/) noexcept {
        return false;
    }
    static const char* place() noexcept {
        return nullptr;
    }
#endif

    /// Keeps the first reason why a process took nothing.
    void explain(const char* why, const char* detail = "") noexcept {
        if (!explained.exchange(true)) std::snprintf(problem, sizeof problem, "%s%s", why, detail);
    }

    std::atomic<std::uint64_t> loaded, taken, forwarded;
    std::atomic<bool> explained;
    char problem[640];
};

/// The tally that the environment names. It holds no descriptor, which a daemon would close.
class SharedTally {
public:
    SharedTally() noexcept {
        const char* place = Tally::place();
        const char* number = place != nullptr ? std::strchr(place, '/') : nullptr;
        // After a change of user only the inherited descriptor can be opened.
        if (number != nullptr && !map("/proc/", place)) map("/proc/self", number);
    }
    SharedTally(const SharedTally&) = delete;
    SharedTally& operator=(const SharedTally&) = delete;
    ~SharedTally() {
        if (tally_ != nullptr) munmap(tally_, sizeof(Tally));
    }

    explicit operator bool() const noexcept { return tally_ != nullptr; }
    Tally* operator->() const noexcept { return tally_; }

private:
    bool map(const char* folder, const char* rest) noexcept {
        char path[64];
        std::snprintf(path, sizeof path, "%s%s", folder, rest);
        // The variable may outlive `status`, and its numbers then name some other file.
        struct stat file = {};
        if (stat(path, &file) != 0 || !S_ISREG(file.st_mode) || file.st_size != sizeof(Tally))
            return false;
        const int descriptor = open(path, O_RDWR | O_CLOEXEC);
        if (descriptor < 0) return false;
        if (Tally::is_such_a_file(descriptor)) {
            void* memory =
                mmap(nullptr, sizeof(Tally), PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
            if (memory != MAP_FAILED) tally_ = static_cast<Tally*>(memory);
        }
        close(descriptor);
        return tally_ != nullptr;
    }

    Tally* tally_ = nullptr;
};

}  // namespace rsakit::provider
