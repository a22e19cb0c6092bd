#include "base/wiping.hpp"

#include <cstring>
#include <memory>
#include <new>

#include "base/cpu.hpp"

namespace rsakit {
namespace {

/// More than the deepest chain of frames under a private operation.
constexpr std::size_t stack_bytes_used = 16 * 1024;

#if defined(__x86_64__)
#define RSAKIT_LOW_VECTORS                                                                   \
    "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", "xmm9", "xmm10", \
        "xmm11", "xmm12", "xmm13", "xmm14", "xmm15"

// A signal or a lazily bound call would copy the registers back onto the stack. Registers 16 to 31
// hold secrets even without the ifma kernel, since glibc copies memory through them. They need no
// clobber: code built for plain x86-64 keeps nothing there.
void wipe_registers() noexcept {
    if (cpu::has_avx512()) {
        asm volatile(
            ".irp r,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31\n"
            "vpxord %%zmm\\r, %%zmm\\r, %%zmm\\r\n"
            ".endr" ::
                : "memory");
    }
    // NOLINTNEXTLINE(bugprone-branch-clone): it does not look inside asm
    if (cpu::has_avx2()) {
        asm volatile("vzeroall" ::: RSAKIT_LOW_VECTORS);
    } else {
        asm volatile(
            ".irp r,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15\n"
            "pxor %%xmm\\r, %%xmm\\r\n"
            ".endr" ::
                : RSAKIT_LOW_VECTORS);
    }
}
#elif defined(__aarch64__)
// Here a limb can also outlive its work in one of the many scalar registers. The low halves of v8
// to v15 are the caller's, which each function has put back. A move of one onto itself clears the
// rest.
void wipe_registers() noexcept {
    asm volatile(
        ".irp r,0,1,2,3,4,5,6,7,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31\n"
        "movi v\\r\\().16b, 0\n"
        ".endr\n"
        ".irp r,8,9,10,11,12,13,14,15\n"
        "fmov d\\r, d\\r\n"
        ".endr\n"
        ".irp r,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17\n"
        "mov x\\r, 0\n"
        ".endr" ::
            : "x0", "x1", "x2", "x3", "x4", "x5", "x6", "x7", "x8", "x9", "x10", "x11", "x12",
              "x13", "x14", "x15", "x16", "x17", "v0", "v1", "v2", "v3", "v4", "v5", "v6", "v7",
              "v16", "v17", "v18", "v19", "v20", "v21", "v22", "v23", "v24", "v25", "v26", "v27",
              "v28", "v29", "v30", "v31");
}
#else
void wipe_registers() noexcept {}
#endif

}  // namespace

void wipe(void* data, std::size_t size) noexcept {
    if (size == 0) return;
    std::memset(data, 0, size);
    asm volatile("" : : "r"(data) : "memory");
}

[[gnu::noinline]] void wipe_stack() noexcept {
    wipe_registers();
    unsigned char below[stack_bytes_used];
    wipe(below, sizeof below);
}

// Aligned by hand: the aligned operator new is several times as slow in glibc.
LimbBuffer::LimbBuffer(std::size_t size) : size_(size) {
    constexpr std::size_t alignment = line_limbs * sizeof(Limb);
    const std::size_t bytes = size * sizeof(Limb);
    std::size_t space = bytes + alignment;
    void* start = block_ = ::operator new(space);
    data_ = static_cast<Limb*>(std::align(alignment, bytes, start, space));
    std::memset(data_, 0, bytes);
}

LimbBuffer& LimbBuffer::operator=(LimbBuffer&& other) noexcept {
    std::swap(block_, other.block_);
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    return *this;
}

LimbBuffer::~LimbBuffer() {
    wipe(data_, size_ * sizeof(Limb));
    ::operator delete(block_);
}

}  // namespace rsakit
