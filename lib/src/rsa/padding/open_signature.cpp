#include <rsakit/open_signature.hpp>

#include "rsa/key/access.hpp"
#include "rsa/padding/schemes.hpp"

namespace rsakit {

OpenedSignature open_signature(const PublicKey& key, ByteView digest, ByteView signature,
                               const SignatureScheme& scheme) {
    const rsa::PublicState& state = rsa::Access::state(key);
    const rsa::SignatureCoding coding(state, scheme);
    OpenedSignature opened;
    if (state.in_range(signature)) {
        opened.block.resize(state.bytes());
        state.apply(opened.block.data(), signature);
    }
    opened.valid = coding.matches(opened.block, digest);
    if (!opened.valid) opened.salt_length = coding.salt_length_in(opened.block);
    return opened;
}

}  // namespace rsakit
