#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "bench/report/spelling.hpp"
#include "bench/sweep.hpp"
#include "engine/registry.hpp"

namespace rsakit::bench {
namespace {

using Rows = std::vector<const Row*>;

/// What tells each row from the others of its size: only the parts that vary among ours.
std::vector<std::string> series_names(const Rows& rows) {
    const Spelling spelling(rows);
    std::vector<std::vector<std::string>> parts;
    for (const Row* row : rows) {
        if (!row->what.ours()) continue;
        parts.push_back(
            {spelling.mul(row->facts.mul), spelling.exp(row->facts.exp), row->facts.reduce});
    }
    const std::vector<std::string> ours = distinguishing(parts);

    std::vector<std::string> names;
    auto next = ours.begin();
    for (const Row* row : rows) {
        std::string name = row->what.ours() ? *next++ : "";
        if (name.empty()) name = row->what.impl;
        if (!row->mode().empty() && row->mode() != "single") name += " " + row->mode();
        const std::string& curve = row->what.task.curve;
        if (!curve.empty()) name += curve[0] == 'P' ? " NIST" : " brainpool";
        names.push_back(name);
    }
    return names;
}

Plot size_plot(const Rows& rows) {
    const std::string op = op_name(rows[0]->what.task.op);
    Plot plot{
        op + "-by-size", op + ": time against size", {"bits"}, {"time for one", true, Axis::time}};
    const std::vector<std::string> names = series_names(rows);
    std::set<std::string> baselines;  // The fastest peer may differ from size to size.
    for (std::size_t i = 0; i < rows.size(); ++i) {
        const Row& row = *rows[i];
        plot.add(names[i], {static_cast<double>(row.what.task.bits), row.typical_ns(),
                            row.speedup.value_or(Ratio{NAN}).value});
        if (row.is_baseline) baselines.insert(names[i]);
    }
    const auto is_line = [](const Series& series) {
        return series.points.front().x != series.points.back().x;
    };
    if (std::none_of(plot.series.begin(), plot.series.end(), is_line)) plot.series.clear();

    // The legend is then in the order of the curves, and what a crowded plot leaves out is slowest.
    for (Series& series : plot.series) series.baseline = baselines.count(series.name) != 0;
    const auto rank = [](const Series& series) {
        return std::tuple(!series.baseline, -series.points.back().x, series.points.back().y);
    };
    std::stable_sort(plot.series.begin(), plot.series.end(),
                     [&](const Series& a, const Series& b) { return rank(a) < rank(b); });
    return plot;
}

/// Rows that differ only in one numeric parameter, by that parameter's value.
using Family = std::map<double, const Row*>;
/// By "m-ary: m", and then by their size and what else they share.
using Families = std::map<std::string, std::map<std::pair<std::size_t, std::string>, Family>>;

void join_families(Families& families, const Row& row, const engine::Choice& choice,
                   const engine::Spec& algorithm, const std::string& partner) {
    for (const engine::Parameter& parameter : algorithm.parameters) {
        const std::string& value = choice.word(parameter.name);
        if (value.find_first_not_of("0123456789") != std::string::npos) continue;
        engine::Choice others = choice;
        others.set(parameter.name, parameter.default_value);

        const Task& task = row.what.task;
        std::string shared = task.curve.empty() ? std::to_string(task.bits) + " bits" : task.curve;
        shared += others.text().substr(choice.name().size());
        if (partner != "auto") shared += " " + partner;
        if (row.what.options.reduce != "auto") shared += " " + row.facts.reduce;
        if (row.what.batch > 1 || task.primes != 2) shared += " " + row.mode();
        const std::string name = std::string(choice.name()) + ": " + std::string(parameter.name);
        families[name][{task.bits, shared}].emplace(choice.number(parameter.name), &row);
    }
}

Families families_of(const Rows& rows) {
    Families families;
    for (const Row* row : rows) {
        const Options& options = row->what.options;
        if (options.mul != "auto") {
            const auto choice = engine::choose_multiplier(options.mul);
            join_families(families, *row, choice, choice.spec(), options.exp);
        }
        if (options.exp != "auto") {
            const auto choice = engine::choose_strategy(options.exp);
            join_families(families, *row, choice, choice.spec(), options.mul);
        }
    }
    return families;
}

double steps_of(const Row& row) {
    const exp::Counts counts = row.facts.counts.value_or(exp::Counts());
    return static_cast<double>(counts.squarings + counts.multiplications);
}

/// Each curve is relative to its first point, so that all sizes share one scale.
void draw(Plot& plot, const std::string& name, const Family& family) {
    const Row& first = *family.begin()->second;
    plot.x.logarithmic = family.begin()->first > 0 && family.rbegin()->first > 32;
    for (const auto& [value, row] : family) {
        plot.add(name, {value, 1 / speedup(*row, first).value});
    }
    if (family.size() > Plot::most_joined || steps_of(first) == steps_of(*family.rbegin()->second))
        return;
    for (const auto& [value, row] : family) {
        plot.add(name + ", S + M", {value, steps_of(*row) / steps_of(first)}, /*dashed=*/true);
    }
}

}  // namespace

std::vector<Plot> sweep_plots(const Rows& rows) {
    const std::string op = op_name(rows[0]->what.task.op);
    std::vector<Plot> plots = {size_plot(rows)};
    for (const auto& [name, families] : families_of(rows)) {
        const std::string parameter = name.substr(name.find(' ') + 1);
        Plot& plot = plots.emplace_back();
        plot.id = op + "-" + std::to_string(plots.size());
        plot.title = op + " by " + name.substr(0, name.find(':'));
        plot.title += ": cost against " + parameter;
        plot.x.label = parameter;
        plot.y = {"cost, over that of the least " + parameter, true, Axis::ratio};
        plot.mark_lowest = true;
        for (const auto& [shared, family] : families) {
            if (family.size() >= 3) draw(plot, shared.second, family);
        }
    }
    if (std::all_of(plots.begin(), plots.end(), [](const Plot& plot) { return plot.empty(); })) {
        plots = {time_of_each(rows)};
    }
    return plots;
}

}  // namespace rsakit::bench
