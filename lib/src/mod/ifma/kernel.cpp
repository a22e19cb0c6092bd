#include "mod/kernel.hpp"
#include "mod/ifma/ifma.hpp"

namespace rsakit::mod {

#if defined(RSAKIT_HAS_IFMA)

namespace {

std::unique_ptr<TunedRing> make_ifma_ring(Span<const Modulus> moduli) {
    switch (ifma::form_for(moduli.size(), longest_bits(moduli))) {
        case ifma::Form::blocks:
            return ifma::make_block_ring(moduli);
        case ifma::Form::strips:
            return ifma::make_strip_ring(moduli);
        case ifma::Form::chains:
            return ifma::make_chain_ring(moduli);
        case ifma::Form::unrolled:
            return ifma::make_unrolled_ring(moduli);
        case ifma::Form::looped:
            break;
    }
    return ifma::make_looped_ring(moduli);
}

}  // namespace

const Kernel* ifma_kernel() noexcept {
    static constexpr Kernel kernel{2,
                                   ifma::slots,
                                   ifma::most_chains + 1,
                                   make_ifma_ring,
                                   ifma::make_multiplier,
                                   ifma::several_chains_fit};
    return ifma::available() ? &kernel : nullptr;
}

#else

const Kernel* ifma_kernel() noexcept {
    return nullptr;
}

#endif

}  // namespace rsakit::mod
