// The file is read as a stream of JSON events, and only what a comparison needs is kept. So memory
// follows the rows, whatever else the file holds.
#include "bench/compare/saved_run.hpp"

#include <algorithm>
#include <array>
#include <istream>
#include <map>
#include <variant>

#include <nlohmann/json.hpp>

#include <rsakit/error.hpp>

#include "io/input.hpp"

namespace rsakit::bench {
namespace {

using Json = nlohmann::json;

/// The largest sweep, with every round, fills about 100.
constexpr std::size_t max_mebibytes = 256;
/// The parser holds all that it has read since the last string or number began.
constexpr std::size_t max_token_mebibytes = 1;
/// A run has five levels.
constexpr std::size_t max_depth = 16;
/// In nanoseconds. Within these, no ratio or power of one overflows.
constexpr double least_time = 1e-6, most_time = 1e18;

/// The file's bytes, a block at a time.
class Source : public std::streambuf {
public:
    explicit Source(const std::string& path) : input_(path), block_(std::size_t{1} << 16) {
        check_size(input_.size().value_or(0));
    }

    [[noreturn]] void refuse(const std::string& problem) const {
        throw Error(ErrorCode::usage, input_.name() + " is not a saved run: " + problem +
                                          "; save one with 'rsakit bench ... -o run.json'");
    }

    void end_token() noexcept {
        token_start_ = passed_ + static_cast<std::size_t>(gptr() - eback());
    }

    /// Of a byte that has just been read.
    std::size_t line_of(std::size_t offset) const {
        const std::size_t within = std::clamp(offset, passed_, passed_ + filled_) - passed_;
        return 1 + lines_passed_ + newlines(within);
    }

private:
    int_type underflow() override {
        lines_passed_ += newlines(filled_);
        passed_ += filled_;
        if (passed_ - token_start_ > max_token_mebibytes << 20) {
            refuse("it has a string or a gap of over " + std::to_string(max_token_mebibytes) +
                   " MiB");
        }
        filled_ = input_.read(block_.data(), block_.size());
        if (passed_ + filled_ == 0) refuse("it is empty");
        check_size(passed_ + filled_);
        char* const start = reinterpret_cast<char*>(block_.data());
        setg(start, start, start + filled_);
        return filled_ != 0 ? block_[0] : traits_type::eof();
    }

    void check_size(std::uint64_t size) const {
        if (size > max_mebibytes << 20)
            refuse("it is over " + std::to_string(max_mebibytes) + " MiB");
    }

    std::size_t newlines(std::size_t length) const {
        return static_cast<std::size_t>(std::count(block_.data(), block_.data() + length, '\n'));
    }

    app::io::Input input_;
    SecretBytes block_;  ///< The file might be a key, given by mistake.
    std::size_t filled_ = 0, passed_ = 0, lines_passed_ = 0, token_start_ = 0;
};

struct Object {};
struct List {};
/// An object or a list is only its kind here. `monostate` stands for what no field may be.
using Value = std::variant<std::monostate, Object, List, std::string, std::uint64_t, double>;

/// Those members of an object that are wanted.
class Members {
public:
    Members(const Source& source, std::string place, std::initializer_list<const char*> wanted)
        : source_(&source), place_(std::move(place)) {
        for (const char* name : wanted) values_[name];
    }

    void offer(const std::string& name, const Value& value) {
        if (const auto found = values_.find(name); found != values_.end()) found->second = value;
    }

    template <class Kind>
    const Kind& get(const std::string& name, const char* kind) const {
        const std::optional<Value>& value = values_.at(name);
        if (!value) refuse("'" + name + "' is missing");
        if (!std::holds_alternative<Kind>(*value)) refuse("'" + name + "' is not " + kind);
        return std::get<Kind>(*value);
    }
    std::string text(const char* name) const { return get<std::string>(name, "a string"); }
    std::uint64_t whole(const char* name) const {
        return get<std::uint64_t>(name, "a whole number");
    }

    [[noreturn]] void refuse(const std::string& problem) const {
        source_->refuse(place_ + problem);
    }

private:
    const Source* source_;
    std::string place_;
    std::map<std::string, std::optional<Value>> values_;
};

class Reader final : public nlohmann::json_sax<Json> {
public:
    explicit Reader(const std::string& path) : source_(path), run_{path} {}

    SavedRun run() {
        std::istream stream(&source_);
        Json::sax_parse(stream, this);
        top_.get<Object>("machine", "an object");
        top_.get<List>("rows", "a list");
        if (run_.rows.empty()) source_.refuse("it holds no timings");
        run_.version = machine_.text("version");
        run_.cpu = machine_.text("cpu");
        run_.compiler = machine_.text("compiler");
        run_.seed = machine_.whole("seed");
        return std::move(run_);
    }

    bool null() override { return take({}); }
    bool boolean(bool /*value*/) override { return take({}); }
    bool binary(binary_t& /*value*/) override { return take({}); }
    bool number_integer(number_integer_t /*negative*/) override { return take_token({}); }
    bool number_unsigned(number_unsigned_t value) override { return take_token(value); }
    bool number_float(double value, const string_t& /*text*/) override { return take_token(value); }
    bool string(string_t& text) override { return take_token(std::move(text)); }
    bool key(string_t& name) override {
        source_.end_token();
        name_ = std::move(name);
        return true;
    }
    bool start_object(std::size_t /*size*/) override { return enter(Object{}); }
    bool start_array(std::size_t /*size*/) override { return enter(List{}); }
    bool end_object() override { return leave(); }
    bool end_array() override { return leave(); }

    /// The library's message would quote the file.
    bool parse_error(std::size_t position, const std::string& /*token*/,
                     const Json::exception& error) override {
        if (dynamic_cast<const Json::out_of_range*>(&error) != nullptr)
            source_.refuse("a number in it is too large");
        source_.refuse("line " + std::to_string(source_.line_of(position - 1)) +
                       " is not JSON in UTF-8, or is cut short");
    }

private:
    enum class Place { file, top, machine, rows, row, samples, elsewhere };

    /// What an object or a list that begins here is.
    Place place_of(const Value& opened) const {
        const bool object = std::holds_alternative<Object>(opened);
        const Place here = places_[depth_];
        if (here == Place::file && object) return Place::top;
        if (here == Place::top && object && name_ == "machine") return Place::machine;
        if (here == Place::top && !object && name_ == "rows") return Place::rows;
        if (here == Place::rows) return Place::row;
        if (here == Place::row && !object && name_ == "samples_ns") return Place::samples;
        return Place::elsewhere;
    }

    bool enter(const Value& opened) {
        if (depth_ == max_depth)
            source_.refuse("it is nested over " + std::to_string(max_depth) + " deep");
        take(opened);
        const Place inner = place_of(opened);
        if (inner == Place::rows)
            run_.rows.clear();  // Of two members of one name, the last counts.
        if (inner == Place::samples) samples_.clear();
        places_[++depth_] = inner;
        return true;
    }

    bool leave() {
        if (places_[depth_--] == Place::row) end_row();
        return true;
    }

    bool take_token(const Value& value) {
        source_.end_token();
        return take(value);
    }

    bool take(const Value& value) {
        const Place here = places_[depth_];
        if (here == Place::top) top_.offer(name_, value);
        if (here == Place::machine) machine_.offer(name_, value);
        if (here == Place::rows) begin_row(value);
        if (here == Place::row) row_.offer(name_, value);
        if (here == Place::samples) add_sample(value);
        return true;
    }

    void begin_row(const Value& value) {
        row_ = {source_,
                "in row " + std::to_string(run_.rows.size() + 1) + ", ",
                {"op", "bits", "input", "impl", "mul", "exp", "reduce", "mode", "samples_ns"}};
        if (!std::holds_alternative<Object>(value)) row_.refuse("there is no object");
    }

    void add_sample(const Value& value) {
        double ns = 0;
        if (const auto* whole = std::get_if<std::uint64_t>(&value))
            ns = static_cast<double>(*whole);
        if (const auto* fraction = std::get_if<double>(&value)) ns = *fraction;
        if (ns < least_time || ns > most_time) row_.refuse("'samples_ns' holds what is not a time");
        samples_.push_back(ns);
    }

    void end_row() {
        run_.rows.push_back({row_.text("op"), row_.whole("bits"), row_.text("input"),
                             row_.text("impl"), row_.text("mul"), row_.text("exp"),
                             row_.text("reduce"), row_.text("mode"), samples_});
        row_.get<List>("samples_ns", "a list");
        if (samples_.empty()) row_.refuse("'samples_ns' is empty");
    }

    Source source_;
    SavedRun run_;
    std::array<Place, max_depth + 1> places_ = {Place::file};
    std::size_t depth_ = 0;
    std::string name_;  ///< Of the member whose value comes next.
    Members top_{source_, "", {"machine", "rows"}};
    Members machine_{source_, "in 'machine', ", {"version", "cpu", "compiler", "seed"}};
    Members row_{source_, "", {}};
    Samples samples_;
};

}  // namespace

SavedRun read_run(const std::string& path) {
    return Reader(path).run();
}

}  // namespace rsakit::bench
