#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string_view>

#include <rsakit/bytes.hpp>

namespace rsakit::app::io {

/// Cuts a stream of bytes into lines, in memory that only the longest line makes grow.
class LineSplitter {
public:
    /// Stores up to `size` bytes, and returns how many: 0 at the end.
    using Read = std::function<std::size_t(std::uint8_t* buffer, std::size_t size)>;

    /// A line ends in `separator`, or with the stream. A CR before an LF is part of the ending.
    explicit LineSplitter(std::size_t max_size, char separator = '\n')
        : max_size_(max_size), separator_(separator) {}

    /// Whether take() has an answer without more input.
    bool has_answer() noexcept;
    /// Reads once. Lines that were taken before become invalid.
    void fill(const Read& read);
    /// Needs has_answer(). Empty at the end of the stream. A line over the limit may be cut, but
    /// stays over it; its rest is dropped.
    std::optional<std::string_view> take() noexcept;
    /// Takes at once the bare separators that come next in what has been read. Returns their count.
    std::size_t skip_empty() noexcept;

    /// Of the line that was last taken, counting from 1.
    std::size_t number() const noexcept { return number_; }

private:
    std::string_view pending() const noexcept {
        return ByteView(buffer_).text().substr(start_, end_ - start_);
    }

    std::size_t max_size_;
    char separator_;
    SecretBytes buffer_;
    std::size_t start_ = 0;
    std::size_t end_ = 0;
    std::size_t searched_ = 0;  ///< So many pending bytes hold no separator.
    std::size_t number_ = 0;
    bool in_cut_line_ = false;  ///< What comes before the next separator is dropped.
    bool ended_ = false;
};

}  // namespace rsakit::app::io
