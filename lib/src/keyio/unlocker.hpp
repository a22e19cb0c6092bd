#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include <rsakit/bytes.hpp>

namespace rsakit::keyio {

/// A key derivation function and the most that a key file may ask of it: seconds of work.
struct CostLimit {
    const char* unit;
    std::uint64_t most;
};
inline constexpr CostLimit hash_iterations = {"iterations", 10'000'000};
inline constexpr CostLimit bcrypt_rounds = {"bcrypt rounds", 1024};
inline constexpr CostLimit scrypt_blocks = {"scrypt blocks (N*r*p)", std::uint64_t{1} << 23};

inline constexpr const char* wrong_passphrase = "wrong passphrase";

/// The passphrase and the budget of work for one key file.
class Unlocker {
public:
    explicit Unlocker(const std::function<SecretBytes()>& source) : source_(source) {}

    /// Asks the source the first time. The view's pointer is never null.
    ByteView passphrase();

    /// Call before deriving a key, and before asking. Refuses a cost over the limit, or one that
    /// takes the whole file over a few times the limit.
    void charge(const CostLimit& limit, std::uint64_t cost);
    /// The same for the DER AlgorithmIdentifier of a PKCS#5 or PKCS#12 scheme.
    void charge_scheme(ByteView algorithm);

private:
    const std::function<SecretBytes()>& source_;
    std::optional<SecretBytes> passphrase_;
    double limits_spent_ = 0;
};

}  // namespace rsakit::keyio
