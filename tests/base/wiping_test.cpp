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
#elif defined(__aarch64__)
TEST_CASE("wiping the stack clears the vector registers, but for what the caller keeps") {
    Limb scratch = 1;
    Limb low = 0;
    Limb high = 1;
    asm volatile("movi v31.16b, 255\nmovi v15.16b, 255" : : : "v15", "v31");
    wipe_stack();
    asm volatile("fmov %0, d31\nfmov %1, d15\nmov %2, v15.d[1]"
                 : "=r"(scratch), "=r"(low), "=r"(high));
    CHECK(scratch == 0);
    CHECK(low == ~Limb{0});
    CHECK(high == 0);
}
#endif

}  // namespace
}  // namespace rsakit::test
