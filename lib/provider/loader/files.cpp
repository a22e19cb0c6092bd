#include "files.hpp"

#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "loader_interface.hpp"

namespace rsakit::provider::loader {
namespace {

class Lines {
public:
    explicit Lines(const char* path) noexcept
        : file_(path != nullptr && has_contents(path) ? std::fopen(path, "re") : nullptr) {}
    Lines(const Lines&) = delete;
    Lines& operator=(const Lines&) = delete;
    ~Lines() {
        if (file_ != nullptr) std::fclose(file_);
        std::free(line_);
    }

    /// Null at the end.
    const char* next() noexcept {
        return file_ != nullptr && getline(&line_, &room_, file_) > 0 ? line_ : nullptr;
    }

private:
    std::FILE* file_;
    char* line_ = nullptr;
    std::size_t room_ = 0;
};

bool starts_with(const char* line, const char* start) noexcept {
    return std::strncmp(line, start, std::strlen(start)) == 0;
}

}  // namespace

bool is_same_file(const char* one, const char* other) noexcept {
    struct stat a = {}, b = {};
    return stat(one, &a) == 0 && stat(other, &b) == 0 && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}

bool has_contents(const char* path) noexcept {
    struct stat file = {};
    return stat(path, &file) == 0 && file.st_size > 0;
}

bool read_guess(Path& guess) noexcept {
    Lines lines(secure_getenv("OPENSSL_CONF"));
    const char* line = lines.next();
    while (line != nullptr && !starts_with(line, guess_key)) line = lines.next();
    const char* next = line != nullptr ? std::strchr(line, '"') : nullptr;
    if (next == nullptr) return false;
    guess = {};
    for (std::size_t i = 0; *++next != '"' && *next != '\0' && i + 1 < guess.size(); ++i) {
        if (*next == '\\' && next[1] != '\0') ++next;
        guess[i] = *next;
    }
    return true;
}

int copy_if_overtaken(const char* path) noexcept {
    Lines lines(path);
    const char* line = lines.next();
    if (line == nullptr || std::strstr(line, begin_mark) != nullptr) return -1;

    const int copy = memfd_create("openssl.cnf", MFD_CLOEXEC);
    enum { above, within, below } place = above;
    for (; copy >= 0 && line != nullptr; line = lines.next()) {
        if (place == above && starts_with(line, begin_mark)) place = within;
        if (place != within && dprintf(copy, "%s", line) < 0) break;
        if (place == within && starts_with(line, end_mark)) place = below;
    }
    if (place == below && line == nullptr) return copy;
    if (copy >= 0) close(copy);
    return -1;
}

}  // namespace rsakit::provider::loader
