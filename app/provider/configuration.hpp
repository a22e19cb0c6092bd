// The lines that switch the provider on. They hold no policy: the loader decides in each program.
#pragma once

#include <optional>
#include <string>

#include <rsakit/options.hpp>

namespace rsakit::app {

struct ProviderSettings {
    Options options;
    bool trace = false;
};

/// The configuration that a file of ours adds to.
struct Base {
    enum Kind {
        own,  ///< Whichever each program would read without OPENSSL_CONF.
        file,
        none,
    };
    Kind kind;
    std::string path = {};  ///< Absolute. For `own`, the system's file.

    static Base of_each_program();
    /// Throws an I/O error if it cannot be read. A file of ours stands for its own base.
    static Base named(const std::string& path);
};

/// The base of a file that `config` or `run` wrote, in any release. Empty for any other file.
std::optional<Base> base_of_our_file(const std::string& path);

/// A whole file for OPENSSL_CONF.
std::string provider_configuration(const Base& base, const ProviderSettings& settings);

/// `text`, which the file at `path` holds, with the marked lines of `enable` around it.
std::string with_provider(const std::string& text, const std::string& path,
                          const ProviderSettings& settings);
/// `text` as it was before that. Throws an I/O error if a mark is missing its partner.
std::string without_provider(std::string text, const std::string& path);

}  // namespace rsakit::app
