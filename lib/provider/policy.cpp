#include "policy.hpp"

#include <rsakit/cpu_class.hpp>
#include <rsakit/key_data.hpp>

#include "interface/fitness.hpp"

namespace rsakit::provider {
namespace {

/// OpenSSL has tuned code for 1024-bit keys, which the avx2 kernel does not beat. The lower limits
/// allow for keys that are a bit or two short.
constexpr std::size_t least_bits = 2040;
constexpr std::size_t most_bits = 8192;

}  // namespace

Policy::Policy(const Options& options)
    : options_(options),
      named_(options.mul != "auto" || options.exp != "auto"),
      kernel_(options.mul == "auto" ? cpu_class().kernel : options.mul) {
    try {
        if (named_) require_fit(options_);
    } catch (const Error& error) {
        problem_ = std::string("its settings are refused: ") + error.what();
    }
    if (!named_ && !cpu_class().beats_openssl) {
        problem_ =
            "rsakit is not known to beat OpenSSL's own RSA on this CPU; name a kernel with --mul "
            "to use it anyway";
    }
}

bool Policy::takes(std::size_t bits) const noexcept {
    if (named_) return bits >= min_modulus_bits && bits <= max_modulus_bits;
    return bits >= least_bits && bits <= most_bits;
}

}  // namespace rsakit::provider
