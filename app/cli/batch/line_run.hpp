// Answers lines of input on several threads, in their order and in bounded memory.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <rsakit/error.hpp>

#include "frame/arguments.hpp"
#include "io/json.hpp"

namespace rsakit::app {

struct Line {
    std::size_t number;
    std::string text;         ///< Without its ending.
    std::string answer = {};  ///< To be written as one line.
    /// A rejection is reported, and the run goes on. Any other error ends the run at this line.
    std::optional<Error> failure = {};
    /// Each is shown once in a run, for the first line that has it. There must be few in all.
    std::vector<std::string> warnings = {};
};

bool is_blank(std::string_view text) noexcept;

struct LineJob {
    std::size_t max_size;  ///< Of a line, in whole MiB or a little more.
    /// Operations that one pass through the lanes holds. Waiting lines come in multiples of it.
    std::size_t lanes;
    /// Text may start with a byte-order mark. Otherwise every byte counts.
    bool is_text;
    /// Set if success means that all input is good: "record". Then no input at all is an error,
    /// and only good lines are answered, unless --json asks for an answer to every line.
    const char* checks = nullptr;
    bool is_secret = false;  ///< An output file gets mode 0600.
    /// For a check whose good answer may be blank, so that a blank line cannot pass for a good one.
    bool skips_blank_lines = false;
    /// Gives each line an answer or a failure, unless it has failed. What it throws ends the run.
    std::function<void(std::vector<Line>&)> work = {};
    /// For --json: adds the answer of a good line to its record.
    void (*add_answer)(io::JsonObject& record, const std::string& answer) = nullptr;
};

/// Reads FILE, and writes to -o; by default the standard streams. It never waits for more input
/// while a line is unanswered, so the program can serve as a coprocess.
void answer_lines(const Arguments& arguments, const LineJob& job);

}  // namespace rsakit::app
