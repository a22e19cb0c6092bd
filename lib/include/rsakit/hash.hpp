#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <rsakit/bytes.hpp>

namespace rsakit {

enum class Hash { sha1, sha224, sha256, sha384, sha512, sha512_256, sha3_256, sha3_384, sha3_512 };

std::size_t digest_size(Hash hash) noexcept;
std::string hash_name(Hash hash);  ///< "sha256", "sha512-256", "sha3-256".
std::vector<std::string> hash_names();
/// Takes "SHA-256" and "SHA512/256" too. Throws a usage error that suggests a name.
Hash parse_hash(std::string_view name);

Bytes digest_of(ByteView message, Hash hash = Hash::sha256);

/// Hashes a message that arrives in pieces, for the `_digest` functions of a key.
class Hasher {
public:
    explicit Hasher(Hash hash = Hash::sha256);
    Hasher(Hasher&& other) noexcept;
    Hasher& operator=(Hasher&& other) noexcept;
    ~Hasher();

    void update(ByteView data);
    /// The digest. Using the hasher after this, or after moving from it, throws a usage error.
    Bytes finish();

private:
    struct State;
    State& state();
    std::unique_ptr<State> state_;
};

}  // namespace rsakit
