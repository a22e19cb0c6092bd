#include "keys/reading/comments.hpp"

#include "formats/text/text.hpp"

namespace rsakit::keys {

bool Comments::covers(const char* at) {
    const std::size_t offset = formats::span(text_.data(), at).size();
    while (at_ <= offset) {
        if (const std::size_t end = end_of_comment(); end != at_) {
            for (; at_ < end; ++at_) covered_[at_] = true;
            continue;
        }
        const char c = text_[at_++];
        if (c == '\n' || c == '\r') {
            line_end_ = c;
            quoted_ = false;
        } else if (c > ' ' && c != '>') {
            line_end_ = 0;
            quoted_ = quoted_ != (c == '"');
        }
    }
    return covered_[offset];
}

void Comments::skip_to(const char* at) noexcept {
    const std::size_t offset = formats::span(text_.data(), at).size();
    if (offset <= at_) return;
    // The last line may start with a mark that reaches further.
    const std::size_t last = text_.substr(at_, offset - at_).rfind('\n');
    at_ = last == std::string_view::npos ? offset : at_ + last;
    line_end_ = 0;
}

/// at_ if no comment starts there.
std::size_t Comments::end_of_comment() {
    using formats::starts_with;
    const std::string_view rest = text_.substr(at_);
    if (starts_with(rest, "<!--")) return end_of_block(0, "-->");
    // Inside a word a mark is part of a path, a URL or a key.
    const char before = at_ == 0 ? '\n' : text_[at_ - 1];
    const bool after_blank = formats::is_space(static_cast<std::uint8_t>(before));
    const bool opens_string = before == '"' || before == '\'';
    if (line_end_ == 0 && !after_blank && !opens_string) return at_;
    if (starts_with(rest, "/*") && !opens_string && !quoted_) return end_of_block(1, "*/");

    // Base64 of UTF-16 starts with "//4" or "//5", for the byte-order mark.
    const bool is_mark = rest[0] == '#' || (starts_with(rest, "//") && !starts_with(rest, "//4") &&
                                            !starts_with(rest, "//5"));
    const bool is_word = starts_with(rest, "# ") || starts_with(rest, "// ");
    if (line_end_ != 0 ? !is_mark && rest[0] != ';' : !is_word || (quoted_ && !opens_string))
        return at_;
    if (starts_with(rest, "#define")) return at_;
    const bool in_string = line_end_ == '\r' || opens_string;
    return std::min(text_.find_first_of(in_string ? "\r\n" : "\n", at_), text_.size());
}

std::size_t Comments::end_of_block(std::size_t kind, std::string_view closing) {
    const std::size_t end =
        never_closed_[kind] ? std::string_view::npos : text_.find(closing, at_ + 2);
    never_closed_[kind] = end == std::string_view::npos;
    if (never_closed_[kind]) return at_;
    blocks.push_back(text_.substr(at_, end - at_));
    return end + closing.size();
}

}  // namespace rsakit::keys
