#include "engine/cpu_classes.hpp"

#include "engine/engine.hpp"
#include "support/catch.hpp"

namespace rsakit::test {

TEST_CASE("auto runs the kernel of this CPU's class") {
    CHECK(engine::Engine().multiplier_choice().text() == cpu_class().kernel);
}

TEST_CASE("each class gets a kernel that it can run, and claims only measured wins") {
    const auto verdict = [](cpu::Features features) {
        const CpuClass& found = engine::class_with(features);
        return std::string(found.kernel) + (found.beats_openssl ? " wins" : "");
    };
    constexpr cpu::Features skylake = cpu::avx2 | cpu::avx512;
    CHECK(verdict(skylake | cpu::ifma) == "ifma wins");
    CHECK(verdict(skylake | cpu::ifma | cpu::amd_from_zen3) == "ifma wins");
    CHECK(verdict(skylake) == "avx512");
    CHECK(verdict(cpu::avx2 | cpu::amd_from_zen3) == "avx2 wins");
    CHECK(verdict(cpu::avx2 | cpu::amd_from_zen3 | cpu::avx_ifma) == "avx2");
    CHECK(verdict(cpu::avx2) == "avx2");
    CHECK(verdict(cpu::n1_family) == "neon");
    CHECK(verdict(cpu::dit) == "portable");
    CHECK(verdict(0) == "portable");
}

}  // namespace rsakit::test
