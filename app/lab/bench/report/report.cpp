#include "bench/report/report.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "bench/report/spelling.hpp"
#include "io/text.hpp"

namespace rsakit::bench {

void Table::drop_empty_columns() {
    for (auto column = static_cast<long>(columns.size()); column-- > 0;) {
        const auto filled = [&](const auto& row) { return !(row.begin() + column)->empty(); };
        if (std::any_of(rows.begin(), rows.end(), filled)) continue;
        columns.erase(columns.begin() + column);
        for (std::vector<std::string>& row : rows) row.erase(row.begin() + column);
    }
}

void Plot::add(const std::string& name, Point point, bool dashed) {
    if (!std::isfinite(point.y) || (y.logarithmic && point.y <= 0)) return;
    const auto named = [&](const Series& other) { return other.name == name; };
    const auto found = std::find_if(series.begin(), series.end(), named);
    std::vector<Point>& points =
        (found != series.end() ? *found : series.emplace_back(Series{name, {}, dashed})).points;
    const auto later = [&](const Point& other) { return other.x > point.x; };
    points.insert(std::find_if(points.begin(), points.end(), later), point);
}

Plot time_of_each(const std::vector<const Row*>& rows) {
    const Spelling spelling(rows);
    std::vector<std::vector<std::string>> parts;
    for (const Row* row : rows) {
        const Task& task = row->what.task;
        const bool reduces = row->what.options.reduce != "auto";
        parts.push_back({std::to_string(task.bits) + " bits", task.input(), row->what.impl,
                         spelling.mul(row->facts.mul), spelling.exp(row->facts.exp),
                         reduces ? row->facts.reduce : "", row->mode()});
    }
    const std::vector<std::string> labels = distinguishing(parts);

    const std::string op = op_name(rows[0]->what.task.op);
    const bool one_size = parts.front()[0] == parts.back()[0];
    Plot plot{op + "-each",
              op + (one_size ? " at " + parts[0][0] : ""),
              {"time for one, and its quartiles", true, Axis::time},
              {}};
    for (std::size_t i = 0; i < rows.size(); ++i) {
        const Samples& samples = rows[i]->samples;
        plot.entries.push_back({labels[i] + (rows[i]->is_baseline ? " (baseline)" : ""),
                                rows[i]->typical_ns(), quantile(samples, 0.25),
                                quantile(samples, 0.75)});
    }
    return plot;
}

std::vector<std::string> Report::heading() const {
    if (!origin.empty()) return origin;
    std::vector<std::string> lines = {
        fmt::format("rsakit {} on {} ({}; kernels {}), built by {}, seed {}", machine.version,
                    machine.cpu, app::io::count_of(machine.cores, "core"),
                    fmt::join(machine.kernels, ", "), machine.compiler, machine.seed)};
    for (const Machine::Peer& peer : machine.peers) {
        lines.push_back(peer.name + ": " + peer.version +
                        (peer.obstacle.empty() ? "" : "; NOT RACED, as " + peer.obstacle));
    }
    if (busy(Clock::wall)) {
        lines.emplace_back(
            "BUSY MACHINE: rows with several threads, and whole commands, waited for a core. "
            "They look slower than they are.");
    } else if (busy(Clock::cpu)) {
        lines.emplace_back(
            "BUSY MACHINE: rows on one thread count only their CPU time, but shared cores and "
            "caches can still slow them.");
    }
    if (interrupted) lines.emplace_back("INTERRUPTED: these are the rows so far.");
    return lines;
}

bool Report::busy(Clock clock) const {
    constexpr double least_idle_share = 0.8;
    Samples shares;
    for (const Row& row : rows) {
        if (row.core_share && row.facts.clock == clock) shares.push_back(*row.core_share);
    }
    return !shares.empty() && mean(shares) < least_idle_share;
}

const char* outcome_text(Outcome outcome) noexcept {
    constexpr const char* texts[] = {"holds", "holds only against its own baseline",
                                     "does not hold here", "unclear here", "not measured"};
    return texts[static_cast<std::size_t>(outcome)];
}

std::string format_figure(double value) {
    if (!std::isfinite(value)) return "-";
    // The margin keeps 9.996 from becoming "10.00".
    const double size = std::abs(value) * 1.0005;
    const int decimals = size == 0 ? 0 : 2 - static_cast<int>(std::floor(std::log10(size)));
    return fmt::format("{:.{}f}", value, std::max(0, decimals));
}

std::string format_time(double ns) {
    if (!std::isfinite(ns)) return "-";
    for (const char* unit : {" ns", " µs", " ms"}) {
        if (ns < 999.5) return format_figure(ns) + unit;
        ns /= 1000;
    }
    return format_figure(ns) + " s";
}

std::string format_ratio(const Ratio& ratio) {
    if (!std::isfinite(ratio.value)) return "-";

    return (ratio.interval && !ratio.clear() ? "~" : "") + format_figure(ratio.value) + "x";
}

std::string format_interval(const Ratio& ratio) {
    if (!ratio.interval) return "";
    return format_figure(ratio.interval->low) + " to " + format_figure(ratio.interval->high);
}

std::string escape_markup(const std::string& text) {
    std::string escaped;
    const std::string safe = app::io::harmless(text);
    for (std::string_view rest = safe; !rest.empty();) {
        const auto [code, size, valid] = app::io::first_character(rest);
        if (code == '&' || code == '<' || code == '>' || code == '"') {
            escaped += "&#" + std::to_string(code) + ";";
        } else {
            // XML has no way to write these two.
            escaped += code == 0xfffe || code == 0xffff ? "\ufffd" : rest.substr(0, size);
        }
        rest.remove_prefix(size);
    }
    return escaped;
}

}  // namespace rsakit::bench
