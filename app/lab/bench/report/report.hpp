// What a run has to say, in a form that each output format lays out in its own way.
#pragma once

#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

#include "bench/report/row.hpp"

namespace rsakit::bench {

struct Column {
    std::string name;
    std::string group = {};  ///< A heading above it, shared by neighbours.
    bool numeric = true;

    static Column words(std::string name) { return {std::move(name), "", false}; }
    std::string full_name() const { return group.empty() ? name : group + " " + name; }
};

struct Table {
    std::string id;
    std::string title;
    std::vector<Column> columns = {};
    std::vector<std::vector<std::string>> rows = {};
    std::vector<std::string> notes = {};

    void drop_empty_columns();
};

struct Point {
    double x;
    double y;
    double speed = NAN;  ///< Over the baseline. Points that have one are drawn again, by it.
};

struct Series {
    std::string name;
    std::vector<Point> points = {};
    bool dashed = false;  ///< A dashed series shares the colour and mark of the one before it.
    bool baseline = false;
};

/// A figure on a line of its own, with a whisker from `low` to `high`.
struct Entry {
    std::string label;
    double value, low, high;
};

struct Axis {
    enum Unit { plain, time, ratio };

    std::string label;
    bool logarithmic = true;
    Unit unit = plain;
    double ceiling = HUGE_VAL;  ///< A curve that goes higher leaves the frame.
};

/// Either series of points, or entries along x.
struct Plot {
    /// As many as there are styles that can be told apart without colour.
    static constexpr std::size_t most_series = 28;
    static constexpr std::size_t most_entries = 100;
    /// A series with more points is drawn as dots: costs that zigzag would blot the plot out.
    static constexpr std::size_t most_joined = 40;

    std::string id;
    std::string title;
    Axis x, y;
    std::vector<Series> series = {};
    bool mark_lowest = false;
    std::vector<Entry> entries = {};

    bool empty() const noexcept { return series.empty() && entries.empty(); }
    /// Appends to the series of this name, which it starts if need be. Skips a missing figure.
    void add(const std::string& name, Point point, bool dashed = false);
};

/// The times of rows, for when there is nothing to draw a curve against.
Plot time_of_each(const std::vector<const Row*>& rows);

enum class Outcome { holds, holds_on_own_baseline, fails, unclear, not_measured };

struct Verdict {
    std::string claim;
    Outcome outcome;
    std::string evidence;
};

struct Section {
    std::string id;
    std::string title;
    std::string introduction = {};
    std::vector<Table> tables = {};
    std::vector<Plot> plots = {};
    std::vector<Verdict> verdicts = {};
};

struct Machine {
    struct Peer {
        std::string name, version, obstacle;
    };

    std::string version, cpu, compiler;
    unsigned cores = 0;
    std::vector<std::string> kernels;  ///< The tuned kernels that this CPU runs.
    std::vector<Peer> peers;
    std::uint64_t seed = 0;
};

struct Report {
    Machine machine;
    std::vector<Section> sections;
    std::vector<Row> rows;
    bool interrupted = false;
    std::vector<std::string> origin = {};  ///< The heading, where the figures are not of this run.

    /// The lines that say where and with what it was measured.
    std::vector<std::string> heading() const;
    /// Whether other work kept the rows that go by this clock from their cores for long.
    bool busy(Clock clock) const;
};

const char* outcome_text(Outcome outcome) noexcept;

/// Figures that are not a number come out as "-".
std::string format_figure(double value);  ///< Three significant digits, and no exponent.
std::string format_time(double ns);
/// "2.31x", with a "~" before it if its interval includes 1.
std::string format_ratio(const Ratio& ratio);
std::string format_interval(const Ratio& ratio);

std::string as_text(const Report& report);
std::string as_markdown(const Report& report);
/// Throws a usage error if there are no rows.
std::string as_csv(const Report& report);
std::string as_json(const Report& report);
std::string as_html(const Report& report);
std::string as_tex(const Report& report);
/// Every plot, one above the other. Throws a usage error if there is nothing to draw.
std::string as_svg_file(const Report& report);

/// An element that also serves as a file of its own. The plot is not empty.
std::string as_svg(const Plot& plot);
std::string escape_markup(const std::string& text);
/// The text made harmless, and broken at spaces into lines of about `width` bytes.
std::vector<std::string> wrap(const std::string& text, std::size_t width);

}  // namespace rsakit::bench
