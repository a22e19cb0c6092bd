// Where the provider's files are: beside the program in a build, else in the library folder.
#pragma once

#include <string>

namespace rsakit::app {

struct Installation {
    /// Throws an I/O error if a file is missing.
    Installation();

    std::string module;
    std::string loader;
    /// The files whose lines make the loader run first, or last.
    std::string first;
    std::string last;
};

}  // namespace rsakit::app
