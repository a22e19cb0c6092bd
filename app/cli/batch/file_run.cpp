#include "batch/file_run.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <map>
#include <mutex>
#include <unordered_set>

#include <rsakit/key_data.hpp>

#include "batch/threads.hpp"
#include "io/messages.hpp"
#include "io/output.hpp"
#include "io/process.hpp"
#include "io/text.hpp"

namespace rsakit::app {
namespace {

/// Small enough to stay in the cache between the kernel's copy and the hash.
constexpr std::size_t read_size = std::size_t{64} << 10;

/// Prints reports in the order of their files, whichever batch finishes first.
class Reporter {
public:
    explicit Reporter(bool single) : single_(single) {}

    std::size_t printed() const noexcept { return printed_; }

    void add(std::size_t first, std::vector<FileReport> reports) {
        const std::lock_guard lock(mutex_);
        waiting_.emplace(first, std::move(reports));
        while (!waiting_.empty() && waiting_.begin()->first == printed_) {
            print(waiting_.extract(waiting_.begin()).mapped());
        }
    }

    void conclude(const char* past_tense) const {
        const std::string summary = io::count_of(printed_ - failures_, "file") + " " + past_tense;
        if (worst_ && single_) throw Error(*worst_);
        if (worst_)
            throw Error(worst_->code(), summary + ", " + std::to_string(failures_) + " failed");
        if (!single_) io::note(summary);
    }

private:
    void print(const std::vector<FileReport>& reports) {
        printed_ += reports.size();
        for (const FileReport& report : reports) {
            if (!report.line.empty()) io::print(report.line + '\n');
            if (!report.note.empty() && !single_) io::note(report.note);
            if (!report.failure) continue;
            if (!single_) io::complain(report.failure->what());
            ++failures_;
            // A bad signature must not hide behind a missing file.
            if (!worst_ || report.failure->code() == ErrorCode::rejected) worst_ = report.failure;
        }
    }

    bool single_;
    std::mutex mutex_;
    std::map<std::size_t, std::vector<FileReport>> waiting_;
    std::size_t printed_ = 0;
    std::size_t failures_ = 0;
    std::optional<Error> worst_;
};

/// Whether `name` stands among the files only because a pattern such as dist/* matched the
/// signature of another. Beyond one page, a file that exists counts as listed.
bool is_stray_signature(const std::string& name, const std::unordered_set<std::string_view>& page,
                        bool whole) {
    constexpr std::string_view suffix = ".sig";
    const std::size_t stem_size = name.size() - suffix.size();
    if (name.size() <= suffix.size() || name.compare(stem_size, suffix.size(), suffix) != 0)
        return false;
    const auto listed = [&](const std::string& other) {
        return page.count(other) != 0 || (!whole && access(other.c_str(), F_OK) == 0);
    };
    if (!listed(name.substr(0, stem_size)) || listed(name + ".sig")) return false;
    // What has no signature's size, raw or as text, is somebody's file: -f must not replace it.
    constexpr off_t shortest = min_modulus_bits / 8;
    constexpr off_t longest = max_modulus_bits;
    struct stat file = {};
    return lstat(name.c_str(), &file) != 0 || !S_ISREG(file.st_mode) ||
           (file.st_size >= shortest && file.st_size <= longest);
}

}  // namespace

void FileReport::attempt(const std::function<void()>& step) {
    try {
        if (!failure) step();
    } catch (const Error& error) {
        if (error.code() == ErrorCode::self_check) throw;
        failure = error;
    }
}

FileRun::FileRun(const Arguments& arguments, const char* single_file_option, const char* activity)
    : list_(arguments),
      replaces_(arguments.force()),
      threads_(chosen_threads(arguments, list_.is_whole() && list_.page().size() == 1)),
      activity_(activity) {
    if (list_.page().size() != 1) {
        arguments.refuse({single_file_option},
                         "serves exactly one file; without it, each FILE has its FILE.sig");
    }
    take_page();
}

void FileRun::take_page() {
    const std::unordered_set<std::string_view> names(list_.page().begin(), list_.page().end());
    files_.clear();
    for (const std::string& name : list_.page()) {
        if (is_stray_signature(name, names, list_.is_whole())) continue;
        // One file's signature must not replace another file that is still to be read.
        if (replaces_) io::protect(name);
        files_.push_back(name);
    }
}

std::size_t FileRun::files_per_core() const {
    const std::size_t cores = threads_ > 1 ? std::min<std::size_t>(threads_, io::core_count()) : 1;
    return (files_.size() + cores - 1) / cores;
}

void FileRun::run(std::size_t batch_size, const char* past_tense, const Work& work) {
    // A few large files are better spread over the cores than packed into the lanes of one.
    batch_size = std::clamp<std::size_t>((files_.size() + threads_ - 1) / threads_, 1, batch_size);
    std::size_t threads = std::min(threads_, (files_.size() + batch_size - 1) / batch_size);
    if (threads > 1) {  // Each may hold an output open for every file of its batch.
        threads = std::min(threads, io::allow_most_open_files() / (2 * (batch_size + 1)));
    }
    if (!is_single()) progress_.emplace(activity_, list_.is_whole() ? files_.size() : 0);

    Reporter reporter(is_single());
    for (;; take_page()) {
        const std::size_t earlier = reporter.printed();
        std::atomic<std::size_t> next{0};
        repeat_on_threads(threads, [&] {
            const std::size_t first = next.fetch_add(batch_size);
            if (first >= files_.size()) return false;
            std::vector<FileReport> reports(std::min(batch_size, files_.size() - first));
            for (std::size_t i = 0; i < reports.size(); ++i) reports[i].path = files_[first + i];
            work(reports);
            if (!is_single()) progress_->advance(reports.size());
            reporter.add(earlier + first, std::move(reports));
            return true;
        });
        if (!list_.turn_page()) break;
    }
    progress_.reset();
    reporter.conclude(past_tense);
}

io::Input FileRun::open(const std::string& path) {
    io::Input input(path);
    if (!input.is_folder()) return input;
    throw Error(ErrorCode::io, input.name() +
                                   " is a directory; for the files in it, use: find DIR -type f ! "
                                   "-name '*.sig' | rsakit ... --files-from -");
}

std::vector<Bytes> FileRun::digests(io::Input& input, const std::vector<Hash>& hashes) {
    const bool counts_bytes = is_single();
    if (counts_bytes) progress_.emplace(activity_, input.size().value_or(0), io::Progress::bytes);

    std::vector<Hasher> hashers(hashes.begin(), hashes.end());
    std::array<std::uint8_t, read_size> buffer;
    while (const std::size_t count = input.read(buffer.data(), buffer.size())) {
        for (Hasher& hasher : hashers) hasher.update({buffer.data(), count});
        progress_->advance(counts_bytes ? count : 0);
    }
    std::vector<Bytes> results;
    results.reserve(hashers.size());
    for (Hasher& hasher : hashers) results.push_back(hasher.finish());
    return results;
}

}  // namespace rsakit::app
