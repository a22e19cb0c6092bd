#pragma once

#include <cstdint>
#include <exception>
#include <functional>
#include <optional>
#include <string>

#include <rsakit/bytes.hpp>

namespace rsakit::formats {

/// A key derivation function and the most that a key file may ask of it: seconds of work.
struct CostLimit {
    const char* unit;
    std::uint64_t most;
};
inline constexpr CostLimit hash_iterations = {"iterations", 10'000'000};
inline constexpr CostLimit bcrypt_rounds = {"bcrypt rounds", 1024};
inline constexpr CostLimit scrypt_blocks = {"scrypt blocks (N*r*p)", std::uint64_t{1} << 23};

/// The passphrase and the budget of work for one key file.
class Unlocker {
public:
    /// `share` scales every limit.
    explicit Unlocker(const std::function<SecretBytes()>& source, double share = 1)
        : source_(source), share_(share) {}

    /// Says whether a passphrase opens something.
    using Attempt = std::function<bool(ByteView passphrase)>;

    /// Asks the source the first time. A passphrase that is not ASCII is also tried as older
    /// programs encode it. The view's pointer is never null.
    bool try_passphrase(const Attempt& attempt);
    /// "wrong passphrase", and what is odd about it.
    std::string wrong() const;

    /// Call before deriving a key, and before asking. Refuses a cost over the limit, or one that
    /// takes the whole file over a few times the limit.
    void charge(const CostLimit& limit, std::uint64_t cost);
    /// The same for the DER AlgorithmIdentifier of a PKCS#5 or PKCS#12 scheme. Returns the size of
    /// its salt.
    std::size_t charge_scheme(ByteView algorithm);
    static void check_sizes(std::uint64_t salt_size, std::uint64_t key_size);

private:
    const std::function<SecretBytes()>& source_;
    double share_;
    std::optional<SecretBytes> passphrase_;
    std::exception_ptr source_failure_;  ///< So that nobody is asked twice.
    double limits_spent_ = 0;
};

}  // namespace rsakit::formats
