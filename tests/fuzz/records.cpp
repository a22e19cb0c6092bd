// Cutting a stream into lines, however it arrives; signed lines; and the text of --digest.
#include <algorithm>
#include <vector>

#include "batch/signed_line.hpp"
#include "fuzz.hpp"
#include "io/line_splitter.hpp"
#include "keys/digest.hpp"

namespace rsakit::fuzz {
namespace {

/// The plain way, on the whole text. A line over the limit stands as "too long".
std::vector<std::string> lines_of(std::string_view text, std::size_t max_size) {
    std::vector<std::string> lines;
    while (!text.empty()) {
        std::string_view line = text.substr(0, text.find('\n'));
        const bool ended = line.size() < text.size();
        text.remove_prefix(line.size() + (ended ? 1 : 0));
        if (ended && !line.empty() && line.back() == '\r') line.remove_suffix(1);
        lines.emplace_back(line.size() > max_size ? "too long" : line);
    }
    return lines;
}

std::vector<std::string> split(ByteView rest, std::size_t max_size, std::size_t piece_size) {
    app::io::LineSplitter splitter(max_size);
    std::vector<std::string> lines;
    for (;;) {
        while (!splitter.has_answer()) {
            splitter.fill([&](std::uint8_t* buffer, std::size_t size) {
                const ByteView piece = rest.subview(0, std::min(size, piece_size));
                std::copy(piece.begin(), piece.end(), buffer);
                rest = rest.subview(piece.size());
                return piece.size();
            });
        }
        const std::optional<std::string_view> line = splitter.take();
        if (!line) return lines;
        lines.emplace_back(line->size() > max_size ? "too long" : *line);
        expect(splitter.number() == lines.size());
    }
}

void check_line(std::string_view line) {
    if (const auto parsed = app::SignedLine::parse(line)) {
        const std::string text = parsed->text();
        const auto again = app::SignedLine::parse(text);
        expect(again && again->signature == parsed->signature && again->record == parsed->record);
    }
    if (const auto digest =
            unless_refused(ErrorCode::usage, [&] { return app::parse_digest(line, {}); }))
        expect(digest->value.size() == digest_size(digest->hash));
}

}  // namespace
}  // namespace rsakit::fuzz

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace rsakit;
    if (size < 2) return 0;
    const std::size_t max_size = std::size_t{data[0]} * data[0];
    const ByteView text(data + 2, size - 2);
    const std::vector<std::string> lines = fuzz::split(text, max_size, data[1] + std::size_t{1});
    fuzz::expect(lines == fuzz::lines_of(text.text(), max_size));
    if (!lines.empty()) fuzz::check_line(lines.front());
    fuzz::check_line(text.text());
    return 0;
}
