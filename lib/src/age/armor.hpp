// An age file as PEM. It is public and may be huge, so unlike a key its base64 uses tables.
#pragma once

#include <string_view>

#include "age/input.hpp"

namespace rsakit::age {

inline constexpr std::string_view armor_begin = "-----BEGIN AGE ENCRYPTED FILE-----";

class ArmorWriter {
public:
    explicit ArmorWriter(const Writer& write);

    void write(ByteView data);
    void finish();

private:
    const Writer& write_;
    Bytes pending_;  ///< Less than a line, between calls.
    std::string text_;
};

/// Takes only canonical base64 in 64 columns, but forgives white space around the lines.
class ArmorReader {
public:
    explicit ArmorReader(Input& text);

    /// As a Reader does. The end comes only after the END line and all that follows it.
    std::size_t read(std::uint8_t* buffer, std::size_t size);

private:
    std::string_view next_line();
    std::size_t read_full_lines(std::uint8_t* buffer, std::size_t size);
    void read_other_line();

    Input& text_;
    Bytes pending_;  ///< Decoded, and not yet handed over.
    std::size_t line_number_ = 0;
    bool after_return_ = false;  ///< So that CRLF counts as one line end.
    bool finished_ = false;
};

}  // namespace rsakit::age
