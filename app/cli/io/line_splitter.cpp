#include "io/line_splitter.hpp"

#include <algorithm>

namespace rsakit::app::io {
namespace {

constexpr std::size_t read_size = std::size_t{64} << 10;

}  // namespace

bool LineSplitter::has_answer() noexcept {
    const std::string_view text = pending();
    searched_ = std::min(text.find(separator_, searched_), text.size());
    return searched_ < text.size() || ended_ || searched_ > max_size_ + 1;  // One may be a CR.
}

void LineSplitter::fill(const Read& read) {
    if (start_ != 0) std::copy(buffer_.data() + start_, buffer_.data() + end_, buffer_.data());
    end_ -= start_;
    start_ = 0;
    if (buffer_.size() < end_ + read_size) buffer_.resize(end_ + read_size);
    const std::size_t count = read(buffer_.data() + end_, read_size);
    end_ += count;
    ended_ = count == 0;
    if (!in_cut_line_) return;
    const std::size_t separator = pending().find(separator_);
    in_cut_line_ = separator == std::string_view::npos;
    start_ = in_cut_line_ ? end_ : separator + 1;
}

std::optional<std::string_view> LineSplitter::take() noexcept {
    if (start_ == end_) return std::nullopt;
    std::string_view line = pending().substr(0, searched_);
    const bool separated = start_ + searched_ < end_;
    start_ += searched_ + (separated ? 1 : 0);
    searched_ = 0;
    ++number_;
    if (separated && separator_ == '\n' && !line.empty() && line.back() == '\r')
        line.remove_suffix(1);
    in_cut_line_ = !separated;
    return line;
}

std::size_t LineSplitter::skip_empty() noexcept {
    const std::size_t count = std::min(pending().find_first_not_of(separator_), pending().size());
    start_ += count;  // If there are any, searched_ is 0.
    number_ += count;
    return count;
}

}  // namespace rsakit::app::io
