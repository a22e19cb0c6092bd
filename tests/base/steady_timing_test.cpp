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
#endif
