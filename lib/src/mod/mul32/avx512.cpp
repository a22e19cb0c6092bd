#define MUL32_SLOTS 8
#include "mod/mul32/kernel.hpp"

const rsakit::mod::Kernel* rsakit::mod::avx512_kernel() noexcept {
#if defined(RSAKIT_HAS_MUL32)
    return MUL32::kernel();
#else
    return nullptr;
#endif
}
