#include "base/steady_timing.hpp"

#include "support/catch.hpp"

#if defined(__x86_64__)
#include <xmmintrin.h>

namespace rsakit::test {

TEST_CASE("MXCSR has Intel's value around secrets, and the caller's afterwards") {
    const unsigned original = _mm_getcsr();
    constexpr unsigned round_up_and_flush = 0xdf80;
    _mm_setcsr(round_up_and_flush);
    unsigned inside = 0;
    {
        const SteadyTiming steady;
        inside = _mm_getcsr();
    }
    const unsigned after = _mm_getcsr();
    _mm_setcsr(original);
    CHECK(inside == 0x1fbf);
    CHECK(after == round_up_and_flush);
}

}  // namespace rsakit::test
#elif defined(__aarch64__)
#include "base/cpu.hpp"

namespace rsakit::test {

TEST_CASE("DIT is set around secrets, and is the caller's afterwards") {
    SKIP_UNLESS((cpu::features() & cpu::dit) != 0, "this CPU has no DIT");
    const auto is_set = [] {
        std::uint64_t bits = 0;
        asm volatile("mrs %0, s3_3_c4_c2_5" : "=r"(bits));
        return bits != 0;
    };
    REQUIRE_FALSE(is_set());
    {
        const SteadyTiming outer;
        CHECK(is_set());
        { const SteadyTiming inner; }
        CHECK(is_set());
    }
    CHECK_FALSE(is_set());
}

}  // namespace rsakit::test
#endif
