// All that the program does differently from one operating system to another.
#pragma once

#include <string>

#include <rsakit/bytes.hpp>

namespace rsakit::app::io {

/// The cores that this process may run on, or fewer if its CPU quota would not keep them busy.
unsigned core_count();

void forbid_core_dumps() noexcept;

/// What a child process inherits.
char** environment() noexcept;

/// A path that runs this very program.
std::string own_program();

/// The flag for dlopen that makes a library prefer its own symbols, or 0 where there is none.
int own_symbols_first() noexcept;

/// A path to a new file with these contents, which lasts as long as this object and is shared with
/// nothing that came before it.
class ScratchFile {
public:
    explicit ScratchFile(ByteView contents);
    ScratchFile(const ScratchFile&) = delete;
    ScratchFile& operator=(const ScratchFile&) = delete;
    ~ScratchFile();

    const std::string& path() const noexcept { return path_; }

private:
    std::string path_;
};

}  // namespace rsakit::app::io
