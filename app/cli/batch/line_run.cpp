#include "batch/line_run.hpp"

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <set>

#include "batch/threads.hpp"
#include "io/input.hpp"
#include "io/line_splitter.hpp"
#include "io/messages.hpp"
#include "io/output.hpp"
#include "io/progress.hpp"
#include "io/text.hpp"

namespace rsakit::app {
namespace {

/// Enough to hide the cost of a system call and a hand-over between threads.
constexpr std::size_t passes_per_batch = 16;
constexpr std::size_t batch_bytes = std::size_t{1} << 20;

/// Lets numbered batches finish in their order.
class Turns {
public:
    /// Until all batches before this one are done. False if the run has stopped.
    bool wait_for(std::size_t batch) {
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [&] { return stopped_ || done_ == batch; });
        return !stopped_;
    }

    void pass(bool stop) {
        const std::lock_guard lock(mutex_);
        stopped_ = stopped_ || stop;
        ++done_;
        changed_.notify_all();
    }

private:
    std::mutex mutex_;
    std::condition_variable changed_;
    std::size_t done_ = 0;
    bool stopped_ = false;
};

io::OutputRules output_rules(const Arguments& arguments, const LineJob& job) {
    io::OutputRules rules;
    rules.replace = arguments.force();
    rules.owner_only = job.is_secret;
    rules.is_filter = true;
    return rules;
}

/// A record's tab may stay, since it moves the cursor only forward.
std::string for_terminal(std::string_view line) {
    std::string shown;
    for (std::size_t tab = 0; (tab = line.find('\t')) != std::string_view::npos;
         line.remove_prefix(tab + 1))
        shown += io::harmless(line.substr(0, tab)) + '\t';
    return shown + io::harmless(line);
}

class LineRun {
public:
    LineRun(const Arguments& arguments, const LineJob& job)
        : job_(job),
          json_(job.add_answer != nullptr && arguments.has("json")),
          input_(arguments.positional(0, "-")),
          splitter_(job.max_size),
          output_(arguments.text("output", "-"), output_rules(arguments, job)) {
        if (input_.size() && !output_.is_terminal()) progress_.emplace("lines");
    }

    /// Reads, answers and writes one batch. False if there is no more to do.
    bool step() {
        try {
            std::unique_lock reading(input_mutex_);
            if (input_failed_) return false;  // The rest of an overlong line may never end.
            const std::size_t batch = batches_;
            std::vector<Line> lines;
            std::optional<Error> end = take_waiting(lines);
            if (lines.empty() && !end) return false;
            ++batches_;
            input_failed_ = end.has_value();
            reading.unlock();

            job_.work(lines);
            if (!turns_.wait_for(batch)) return false;
            write(lines);
            if (end) throw Error(*end);
            turns_.pass(/*stop=*/false);
            return true;
        } catch (...) {
            turns_.pass(/*stop=*/true);
            throw;
        }
    }

    void conclude() {
        progress_.reset();
        // Success would tell a script that its input is good.
        if (job_.checks != nullptr && good_ + bad_ == 0)
            throw Error(ErrorCode::usage, input_.name() + " has no " + job_.checks + " to verify");
        output_.commit();
        if (bad_ == 0) return;
        throw Error(ErrorCode::rejected, io::count_of(good_, job_.checks) + " verified, " +
                                             std::to_string(bad_) + " failed");
    }

private:
    /// Returns the error, if any, that comes after these lines.
    std::optional<Error> take_waiting(std::vector<Line>& lines) {
        try {
            for (std::size_t bytes = 0;
                 bytes < batch_bytes && lines.size() < passes_per_batch * job_.lanes;) {
                if (!splitter_.has_answer()) {
                    // Nobody may wait for input while an earlier batch can still end the run.
                    if (!input_.is_ready() && (!lines.empty() || !turns_.wait_for(batches_))) break;
                    splitter_.fill([&](std::uint8_t* buffer, std::size_t size) {
                        return input_.read(buffer, size);
                    });
                    continue;
                }
                const std::optional<std::string_view> text = splitter_.take();
                if (!text) break;
                bytes += text->size();
                add(*text, lines);
            }
        } catch (const Error& error) {
            return error;
        }
        return std::nullopt;
    }

    void add(std::string_view text, std::vector<Line>& lines) const {
        const std::size_t number = splitter_.number();
        const auto add_failed = [&](const std::string& reason) {
            lines.push_back({number, {}, {}, Error(ErrorCode::rejected, "the line " + reason)});
        };
        if (text.size() > job_.max_size) {
            const std::string reason =
                "is over the limit of " + std::to_string(job_.max_size >> 20) + " MiB";
            if (json_) return add_failed(reason);
            throw Error(ErrorCode::usage, "line " + std::to_string(number) + " " + reason);
        }
        if (number == 1) text = past_mark(text);
        if (json_ && is_blank(text)) return add_failed("is blank");
        if (!job_.skips_blank_lines || !is_blank(text))
            lines.push_back({number, std::string(text)});
    }

    std::string_view past_mark(std::string_view first) const {
        const bool wide = first.substr(0, 2) == "\xff\xfe" || first.substr(0, 2) == "\xfe\xff";
        const bool marked = first.substr(0, 3) == "\xef\xbb\xbf";
        if (!job_.is_text && (wide || marked))
            io::warn(input_.name() +
                     " starts with a byte-order mark; records are bytes, so it is taken as it is");
        if (job_.is_text && wide)
            throw Error(
                ErrorCode::usage,
                input_.name() + " is in UTF-16, as PowerShell's > writes it; save it as UTF-8");
        return job_.is_text && marked ? first.substr(3) : first;
    }

    std::string json_answer(const Line& line) const {
        io::JsonObject record;
        record.number("line", line.number).boolean("ok", !line.failure);
        if (line.failure)
            record.string("error", line.failure->what());
        else
            job_.add_answer(record, line.answer);
        return record.text();
    }

    void append_answer(std::string& text, const std::string& answer) const {
        if (output_.is_terminal())
            text += for_terminal(answer);
        else
            text += answer;
        // A CR that ends a record would be taken for part of a bare LF's ending.
        if (!answer.empty() && answer.back() == '\r') text += '\r';
        text += '\n';
    }

    void write(const std::vector<Line>& lines) {
        std::string text;
        for (const Line& line : lines) {
            const auto about_line = [&](const std::string& message) {
                return "line " + std::to_string(line.number) + ": " + message;
            };
            for (const std::string& warning : line.warnings) {
                if (warned_.insert(warning).second)
                    io::warn(about_line(warning + " (later lines like it are not named)"));
            }
            if (line.failure && line.failure->code() != ErrorCode::rejected) {
                output_.write(text);
                throw Error(line.failure->code(), about_line(line.failure->what()));
            }
            if (line.failure)
                ++bad_;
            else if (!is_blank(line.text))
                ++good_;

            if (json_) {
                // Not on standard error too: a caller that does not drain it would block the run.
                text += json_answer(line) + '\n';
            } else if (line.failure) {
                output_.write(std::exchange(text, {}));
                io::complain(about_line(line.failure->what()));
            } else {
                append_answer(text, line.answer);
            }
        }
        output_.write(text);
        if (progress_) progress_->advance(lines.size());
    }

    const LineJob& job_;
    const bool json_;
    std::mutex input_mutex_;  ///< Guards the next four.
    io::Input input_;
    io::LineSplitter splitter_;
    std::size_t batches_ = 0;
    bool input_failed_ = false;
    Turns turns_;  ///< Guards the rest.
    io::Output output_;
    std::optional<io::Progress> progress_;
    std::set<std::string> warned_;
    std::size_t good_ = 0;
    std::size_t bad_ = 0;
};

}  // namespace

bool is_blank(std::string_view text) noexcept {
    return text.find_first_not_of(" \t\r\n") == std::string_view::npos;
}

void answer_lines(const Arguments& arguments, const LineJob& job) {
    if (arguments.positionals.size() > 1) throw Error(ErrorCode::usage, "--lines reads one file");
    LineRun run(arguments, job);
    repeat_on_threads(chosen_threads(arguments), [&] { return run.step(); });
    run.conclude();
}

}  // namespace rsakit::app
