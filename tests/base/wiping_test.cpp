#include "base/wiping.hpp"

#include "base/cpu.hpp"
#include "support/catch.hpp"

namespace rsakit::test {
namespace {

#if defined(__x86_64__)
TEST_CASE("wiping the stack clears the vector registers that only AVX-512 has") {
    SKIP_UNLESS(cpu::has_avx512(), "this CPU has no AVX-512");
    Limb before = 0;
    Limb after = 0;
    asm volatile("vpternlogd $0xff, %%zmm31, %%zmm31, %%zmm31; vmovq %%xmm31, %0" : "=r"(before));
    wipe_stack();
    asm volatile("vmovq %%xmm31, %0" : "=r"(after));
    CHECK(before == ~Limb{0});
    CHECK(after == 0);
}
#endif

}  // namespace
}  // namespace rsakit::test
