// Key generation: on rsakit for a request that it meets exactly, and otherwise forwarded.
#pragma once

#include "key.hpp"

namespace rsakit::provider {

class Generator : public Wrapper {
public:
    Generator(Provider& owner, const Stock& manager, int selection, const OSSL_PARAM params[]);
    Generator(const Generator&) = delete;
    ~Generator();

    Outcome set_params(const OSSL_PARAM params[]);
    Key* generate(OSSL_CALLBACK* callback, void* argument);

private:
    void note(const OSSL_PARAM params[]) noexcept;
    bool is_met_exactly() const noexcept;
    std::optional<Key*> generate_ours(OSSL_CALLBACK* callback, void* argument);

    Provider& provider_;
    // What the default provider makes unless told otherwise (EVP_PKEY-RSA(7)).
    std::size_t bits_ = 2048;
    std::size_t primes_ = 2;
    std::uint64_t e_ = 65537;
    bool asks_more_ = false;  ///< Some other parameter was set, such as the limits of a PSS key.
};

/// Wraps a key that the default provider made, which may be null.
Key* adopt(Provider& provider, const Stock& manager, void* made);

}  // namespace rsakit::provider
