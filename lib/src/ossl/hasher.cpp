#include <rsakit/error.hpp>
#include <rsakit/hash.hpp>

#include "ossl/hash.hpp"

namespace rsakit {

Bytes digest_of(ByteView message, Hash hash) {
    const ossl::Digest digest = ossl::hash(hash, message);
    return {digest.begin(), digest.end()};
}

struct Hasher::State : ossl::Hasher {
    using ossl::Hasher::Hasher;
};

Hasher::Hasher(Hash hash) : state_(std::make_unique<State>(hash)) {}
Hasher::Hasher(Hasher&& other) noexcept = default;
Hasher& Hasher::operator=(Hasher&& other) noexcept = default;
Hasher::~Hasher() = default;

Hasher::State& Hasher::state() {
    if (!state_) throw Error(ErrorCode::usage, "this hasher is finished, or was moved from");
    return *state_;
}

void Hasher::update(ByteView data) {
    state().update(data);
}

Bytes Hasher::finish() {
    const ossl::Digest digest = state().finish();
    state_.reset();
    return {digest.begin(), digest.end()};
}

}  // namespace rsakit
