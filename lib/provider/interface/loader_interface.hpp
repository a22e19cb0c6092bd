// What the loader and the files that `rsakit provider` writes agree on.
#pragma once

namespace rsakit::provider::loader {

/// The keys of a section of the loader's. A file has one such section for each entry.
namespace setting {
inline constexpr const char* entry = "entry";        ///< openssl_conf or nodejs_conf.
inline constexpr const char* section = "section";    ///< The one that the entry names.
inline constexpr const char* provider = "provider";  ///< The section with the module's settings.
/// The file into which `enable` wrote the entry, since it had none.
inline constexpr const char* added_to = "added_to";
}  // namespace setting

/// In a file that stands in for each program's own: the file that it includes, which is the own
/// file of most. The key starts a line, and its value is quoted.
inline constexpr const char* guess_key = "rsakit_guess";

/// The lines that `enable` adds stand between lines that start with these.
inline constexpr const char* begin_mark = "# BEGIN rsakit";
inline constexpr const char* end_mark = "# END rsakit";

}  // namespace rsakit::provider::loader
