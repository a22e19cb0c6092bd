#pragma once

namespace rsakit {

/// The library's version, as "major.minor.patch".
const char* version() noexcept;

}  // namespace rsakit
