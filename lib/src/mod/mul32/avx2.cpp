#define MUL32_SLOTS 4
#include "mod/mul32/kernel.hpp"

const rsakit::mod::Kernel* rsakit::mod::avx2_kernel() noexcept {
#if defined(RSAKIT_HAS_MUL32)
    return MUL32::kernel();
#else
    return nullptr;
#endif
}
