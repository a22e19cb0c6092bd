// What the module, the loader and `rsakit provider` agree on.
#pragma once

namespace rsakit::provider {

/// The provider's name, and the property query that prefers it.
inline constexpr const char* name = "rsakit";
inline constexpr const char* preference = "?provider=rsakit";
/// The name under which the loader adds it. OpenSSL sorts providers by name, and among those that a
/// query suits equally takes the first. In capitals it comes before "default", so it gets the work
/// with no change to the program's properties, and loses it to every preference that they state.
inline constexpr const char* leading_name = "RSAKIT";

/// The keys of its section in OpenSSL's configuration.
namespace setting {
inline constexpr const char* mul = "mul";
inline constexpr const char* exp = "exp";
inline constexpr const char* trace = "trace";
}  // namespace setting

/// What OSSL_PROVIDER_get_params reports, besides the usual.
namespace report {
inline constexpr const char* taken = "taken";          ///< Operations that rsakit ran.
inline constexpr const char* forwarded = "forwarded";  ///< Those left to the default provider.
inline constexpr const char* kernel = "kernel";
inline constexpr const char* problem = "problem";  ///< Why it takes nothing, or empty.
}  // namespace report

}  // namespace rsakit::provider
