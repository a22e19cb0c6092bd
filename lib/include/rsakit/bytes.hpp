#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace rsakit {

/// Overwrites memory with zeros, in a way that the optimiser cannot remove.
void wipe(void* data, std::size_t size) noexcept;

/// An allocator that wipes what it frees.
template <class T>
struct WipingAllocator {
    using value_type = T;

    WipingAllocator() = default;
    template <class U>
    WipingAllocator(const WipingAllocator<U>& /*other*/) noexcept {}

    T* allocate(std::size_t count) { return std::allocator<T>().allocate(count); }
    void deallocate(T* data, std::size_t count) noexcept {
        wipe(data, count * sizeof(T));  // NOLINT(bugprone-sizeof-expression): T may be a pointer
        std::allocator<T>().deallocate(data, count);
    }

    friend bool operator==(WipingAllocator /*a*/, WipingAllocator /*b*/) noexcept { return true; }
    friend bool operator!=(WipingAllocator /*a*/, WipingAllocator /*b*/) noexcept { return false; }
};

using Bytes = std::vector<std::uint8_t>;

/// Bytes that are wiped when their storage is freed.
using SecretBytes = std::vector<std::uint8_t, WipingAllocator<std::uint8_t>>;

/// A read-only view of bytes or text. It must not outlive what it was made from.
class ByteView {
public:
    constexpr ByteView() noexcept = default;
    ByteView(const void* data, std::size_t size) noexcept
        : data_(static_cast<const std::uint8_t*>(data)), size_(size) {}
    ByteView(std::string_view text) noexcept : ByteView(text.data(), text.size()) {}
    ByteView(const std::string& text) noexcept : ByteView(text.data(), text.size()) {}
    ByteView(const char* text) noexcept : ByteView(std::string_view(text)) {}
    template <class Byte, class Allocator, class = std::enable_if_t<sizeof(Byte) == 1>>
    ByteView(const std::vector<Byte, Allocator>& bytes) noexcept
        : ByteView(bytes.data(), bytes.size()) {}

    const std::uint8_t* data() const noexcept { return data_; }
    std::size_t size() const noexcept { return size_; }
    bool empty() const noexcept { return size_ == 0; }
    const std::uint8_t* begin() const noexcept { return data_; }
    const std::uint8_t* end() const noexcept { return data_ + size_; }
    std::uint8_t operator[](std::size_t index) const noexcept { return data_[index]; }

    /// At most `count` bytes from `offset`, which must not exceed size().
    ByteView subview(std::size_t offset, std::size_t count = SIZE_MAX) const noexcept {
        return {data_ + offset, count < size_ - offset ? count : size_ - offset};
    }
    std::string_view text() const noexcept { return {reinterpret_cast<const char*>(data_), size_}; }

private:
    const std::uint8_t* data_ = nullptr;
    std::size_t size_ = 0;
};

}  // namespace rsakit
