#include "support/raw_rsa.hpp"

#include <rsakit/error.hpp>

#include "rsa/key/access.hpp"

namespace rsakit::test {
namespace {

using rsa::Access;
using rsa::PrivateState;
using rsa::PublicState;

void require_in_range(const PublicState& key, const std::vector<ByteView>& blocks) {
    for (const ByteView block : blocks) {
        if (key.in_range(block)) continue;
        throw Error(ErrorCode::usage, "a block must be " + std::to_string(key.bytes()) +
                                          " bytes long and less than the key's modulus");
    }
}

}  // namespace

std::vector<Bytes> raw_public(const PublicKey& key, const std::vector<ByteView>& blocks) {
    const PublicState& state = Access::state(key);
    require_in_range(state, blocks);
    std::vector<Bytes> results(blocks.size());
    state.apply(blocks, [&](std::size_t index, ByteView result) {
        results[index].assign(result.begin(), result.end());
    });
    return results;
}

std::vector<SecretBytes> raw_private(const PrivateKey& key, const std::vector<ByteView>& blocks) {
    const PrivateState& state = Access::state(key);
    require_in_range(*state.public_half, blocks);
    std::vector<SecretNat> inputs;
    inputs.reserve(blocks.size());
    for (const ByteView block : blocks) inputs.push_back(SecretNat::from_bytes(block));

    std::vector<SecretBytes> results;
    results.reserve(blocks.size());
    for (const SecretNat& result : state.apply(rsa::views_of(inputs))) {
        results.push_back(result.to_bytes(state.public_half->bytes()));
    }
    return results;
}

}  // namespace rsakit::test
