// tests/mod has the native kernels. This shows that their twins, whose bounds are checked, agree.
#include "support/catch.hpp"
#include "support/ring_suite.hpp"

namespace rsakit::mod {
const Kernel* emulated_avx2_kernel() noexcept;
const Kernel* emulated_avx512_kernel() noexcept;
}  // namespace rsakit::mod

namespace rsakit::test {

TEST_CASE("emulated: rings agree with the oracle in every radix") {
    Seeded random(29);
    for (const std::size_t bits : {1U, 300U, 683U, 897U, 1024U, 2048U, 3554U, 4096U, 16384U}) {
        check_kernel_at(*mod::emulated_avx2_kernel(), bits, random);
        check_kernel_at(*mod::emulated_avx512_kernel(), bits, random);
    }
}

}  // namespace rsakit::test
