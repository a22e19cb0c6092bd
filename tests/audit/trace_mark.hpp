#pragma once

#include <cstdint>

namespace rsakit::audit {

/// HINT #127, which no CPU gives a meaning.
inline constexpr std::uint32_t mark_instruction = 0xd5032fff;

/// Set in the recorded addresses that are of code.
inline constexpr std::uint64_t code_address = std::uint64_t{1} << 63;

/// Starts or stops qemu_recorder.cpp. Without that it does nothing.
[[gnu::noinline]] inline void trace_mark() noexcept {
#if defined(__aarch64__)
    asm volatile(".inst %c0" : : "i"(mark_instruction) : "memory");
#endif
}

}  // namespace rsakit::audit
