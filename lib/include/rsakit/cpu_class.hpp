#pragma once

namespace rsakit {

/// CPUs on which the same kernel is fastest, and on which it compares alike with others' RSA.
struct CpuClass {
    const char* name;    ///< For people.
    const char* kernel;  ///< What `auto` picks.
    /// Each is true only where measurements back it; docs/figures.md says which.
    bool beats_openssl;
    bool beats_java_and_go;
};

/// The class of the CPU that runs this program.
const CpuClass& cpu_class() noexcept;

}  // namespace rsakit
