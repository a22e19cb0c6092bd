// What is fastest on each class of CPU. docs/figures.md has the measurement or model for each
// class.
#include "engine/cpu_classes.hpp"

#include <algorithm>
#include <iterator>

namespace rsakit {
namespace engine {
namespace {

struct Candidate {
    cpu::Features needs;
    CpuClass cpus;
};

/// The first that fits counts, and the last fits all.
constexpr Candidate candidates[] = {
    {cpu::ifma, {"AVX-512 IFMA", "ifma", true, true}},
    {cpu::avx512, {"AVX-512 without IFMA", "avx512", false, true}},
    // From 3.5, OpenSSL has a kernel for these instructions, and rsakit has none.
    {cpu::avx2 | cpu::avx_ifma, {"256-bit AVX-IFMA", "avx2", false, true}},
    // No feature bit tells how vector multiplies compare with OpenSSL's scalar ones.
    {cpu::avx2 | cpu::amd_from_zen3, {"AVX2 on AMD from Zen 3", "avx2", true, true}},
    {cpu::avx2, {"other AVX2", "avx2", false, true}},
    // Modelled, and not yet measured. Later cores multiply words as fast as vectors.
    {cpu::n1_family, {"Neoverse N1 and Cortex-A76", "neon", false, false}},
    {0, {"other 64-bit", "portable", false, false}},
};

}  // namespace

const CpuClass& class_with(cpu::Features features) noexcept {
    const auto fits = [&](const Candidate& one) { return (one.needs & ~features) == 0; };
    return std::find_if(std::begin(candidates), std::end(candidates), fits)->cpus;
}

}  // namespace engine

const CpuClass& cpu_class() noexcept {
    return engine::class_with(cpu::features());
}

}  // namespace rsakit
