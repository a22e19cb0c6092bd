#include "bench/sweep.hpp"

#include <algorithm>

#include <fmt/format.h>

#include <rsakit/error.hpp>
#include <rsakit/wording.hpp>

#include "bench/lists.hpp"
#include "bench/report/spelling.hpp"
#include "engine/engine.hpp"

namespace rsakit::bench {
namespace {

constexpr std::size_t default_batch = 16;
constexpr std::size_t wanted_keys = 40;

bool has_batch_form(Op op) {
    return op == Op::sign || op == Op::decrypt || op == Op::verify;
}

void add_ours(Heat& heat, const Sweep& sweep, const Task& task, const Options& method) {
    std::vector<std::size_t> batches = {1};
    if (has_batch_form(task.op) && !sweep.batches.empty()) {
        batches = sweep.batches;
    } else if (has_batch_form(task.op) && engine::Engine(method).batch_lanes() > 1) {
        batches.push_back(default_batch);
    }
    for (const std::size_t batch : batches) heat.cases.push_back({task, our_name, method, batch});
}

Heat heat_for(const Session& session, const Sweep& sweep, const Task& task) {
    Heat heat;
    if (task.op == Op::keygen) heat.wanted_rounds = wanted_keys;
    for (const Options& method : sweep.methods) add_ours(heat, sweep, task, method);
    for (const auto& peer : session.peers.all()) {
        if (const auto what = session.peer_case(peer->name, task)) heat.cases.push_back(*what);
    }
    return heat;
}

std::vector<std::string> names_of(const Case& what) {
    if (!what.ours()) return {what.impl};
    return {what.options.mul, what.options.exp, what.options.reduce, what.impl};
}

bool goes_by(const Case& what, const std::string& name) {
    const std::vector<std::string> names = names_of(what);
    return std::find(names.begin(), names.end(), name) != names.end();
}

void require_baseline(const std::string& baseline, const Heat& heat) {
    std::vector<std::string> names;
    for (const Case& what : heat.cases) {
        if (baseline.empty() || goes_by(what, baseline)) return;
        for (const std::string& name : names_of(what)) names.push_back(name);
    }
    throw Error(ErrorCode::usage, "no row is " + quote(baseline) + suggestion(baseline, names) +
                                      "; --baseline takes a peer, or an item of --mul or --exp");
}

Row* named(const std::vector<Row*>& rows, const std::string& name) {
    const auto found = std::find_if(rows.begin(), rows.end(),
                                    [&](const Row* row) { return goes_by(row->what, name); });
    return found != rows.end() ? *found : nullptr;
}

/// A strategy is set against the binary method, and everything else against the fastest peer that
/// does the whole operation: builds of OpenSSL differ severalfold on some curves and sizes.
const Row& usual_baseline(const std::vector<Row*>& rows) {
    const Row* best = nullptr;
    if (rows[0]->what.task.op == Op::modexp) {
        best = named(rows, "binary-l2r");
    } else {
        for (const Row* row : rows) {
            if (row->what.ours() || row->facts.raw) continue;
            if (best == nullptr || row->typical_ns() < best->typical_ns()) best = row;
        }
    }
    return best != nullptr ? *best : *rows[0];
}

std::vector<std::string> cells_of(const Row& row, const Spelling& spelling, bool show_reduction) {
    const Facts& facts = row.facts;
    const Ratio ratio = row.speedup.value_or(Ratio{1});
    const bool is_baseline = !row.speedup || row.is_baseline;
    const double spread = (quantile(row.samples, 0.75) - quantile(row.samples, 0.25)) / 2;
    const exp::Counts counts = facts.counts.value_or(exp::Counts());
    const auto if_planned = [&](const std::string& text) { return facts.counts ? text : ""; };
    return {std::to_string(row.what.task.bits),
            row.what.task.input(),
            row.what.impl,
            spelling.mul(facts.mul),
            spelling.exp(facts.exp),
            show_reduction ? facts.reduce : "",
            row.mode(),
            format_time(row.typical_ns()),
            fmt::format("±{:.1f}%", 100 * spread / median(row.samples)),
            row.what.task.op == Op::keygen ? std::to_string(row.samples.size()) : "",
            uses_key(row.what.task.op) ? format_figure(1e9 / row.typical_ns()) : "",
            is_baseline ? "baseline" : format_ratio(ratio),
            is_baseline || ratio.interval ? format_interval(ratio) : "too few rounds",
            if_planned(std::to_string(counts.squarings)),
            if_planned(std::to_string(counts.multiplications)),
            counts.inversions != 0 ? std::to_string(counts.inversions) : "",
            if_planned(std::to_string(facts.table_size)),
            if_planned(format_time(facts.planning_ns))};
}

Table table_of(const std::vector<const Row*>& rows) {
    const auto any = [&](auto holds) { return std::any_of(rows.begin(), rows.end(), holds); };
    const Op op = rows[0]->what.task.op;
    Table table{std::string(op_name(op)) + "-times", "Time for one operation"};
    table.columns = {{"bits"},
                     Column::words("input"),
                     Column::words("impl"),
                     Column::words("mul"),
                     Column::words("exp"),
                     Column::words("reduce"),
                     Column::words("mode"),
                     {op == Op::keygen ? "mean" : "median"},
                     {"spread"},
                     {"keys"},
                     {"per s"},
                     {"speed"},
                     {"95% interval"},
                     {"S"},
                     {"M"},
                     {"I"},
                     {"table"},
                     {"planning"}};
    const bool show_reduction =
        any([](const Row* row) { return row->what.options.reduce != "auto"; });
    const Spelling spelling(rows);
    for (const Row* row : rows) table.rows.push_back(cells_of(*row, spelling, show_reduction));
    table.drop_empty_columns();

    if (any([](const Row* row) {
            return row->speedup && row->speedup->interval && !row->speedup->clear();
        })) {
        table.notes.emplace_back("~ marks no clear difference from the baseline.");
    }
    if (any([](const Row* row) { return row->what.batch > 1; })) {
        table.notes.emplace_back(
            "A batch row is throughput, the batch's time over its size; a single row is latency.");
    }
    if (any([](const Row* row) { return row->facts.raw; })) {
        table.notes.emplace_back(
            "A raw row is the bare power: no padding, blinding or result check.");
    }
    return table;
}

Section section_for(Op op) {
    if (op == Op::load_verify) {
        return {op_name(op), op_name(op),
                "Loading a PKCS#1 public key from DER, verifying once, and dropping it."};
    }
    // clang-format off
    constexpr const char* introductions[] = {
        "PKCS#1 v1.5 with SHA-256, through the public API: blinded, and checked with e, as in OpenSSL.",
        "OAEP with SHA-256, through the public API: blinded, and checked with e, as in OpenSSL.",
        "PKCS#1 v1.5 with SHA-256 and e = 65537, through the public API, with the key already loaded.",
        "OAEP with SHA-256 and e = 65537, through the public API, with the key already loaded.",
        "Fresh random keys, with e = 65537. The search for primes takes a random time.",
        "The plain product of two numbers of this size, conversions included.",
        "The plain square of a number of this size, conversions included.",
        "One power, without CRT. S, M and I count squarings, multiplications and inversions.",
        "One multiple of a variable point. S, M and I count doublings, additions and negations."};
    // clang-format on
    return {op_name(op), op_name(op), introductions[static_cast<std::size_t>(op)]};
}

std::vector<Section> sections_of(const std::vector<Row>& rows) {
    std::vector<Section> sections;
    for (auto first = rows.begin(), end = first; first != rows.end(); first = end) {
        std::vector<const Row*> alike;
        const Op op = first->what.task.op;
        for (; end != rows.end() && end->what.task.op == op; ++end) alike.push_back(&*end);
        Section& section = sections.emplace_back(section_for(op));
        section.tables = {table_of(alike)};
        section.plots = sweep_plots(alike);
    }
    return sections;
}

}  // namespace

std::vector<Section> run_sweeps(Session& session, const std::vector<Sweep>& sweeps,
                                double default_seconds) {
    std::vector<Heat> heats;
    std::vector<std::string> baselines;
    for (const Sweep& sweep : sweeps) {
        require_few_rows(sweep.tasks.size() * sweep.methods.size() *
                         std::max<std::size_t>(1, sweep.batches.size()));
        for (const Task& task : sweep.tasks) {
            heats.push_back(heat_for(session, sweep, task));
            require_baseline(sweep.baseline, heats.back());
            baselines.push_back(sweep.baseline);
        }
    }
    session.measure(heats, default_seconds);

    std::vector<std::vector<Row*>> by_heat(heats.size());
    for (Row& row : session.rows) by_heat[row.heat].push_back(&row);
    for (std::size_t i = 0; i < heats.size() && !by_heat[i].empty(); ++i) {
        const std::vector<Row*>& rows = by_heat[i];
        const Row& baseline =
            baselines[i].empty() ? usual_baseline(rows) : *named(rows, baselines[i]);
        for (Row* row : rows) row->compare_with(baseline);
    }
    return sections_of(session.rows);
}

std::vector<std::string> all_multipliers() {
    std::vector<std::string> names;
    for (const engine::MultiplierSpec& spec : engine::multipliers()) {
        if (engine::available(spec)) names.emplace_back(spec.name);
    }
    return names;
}

std::vector<std::string> all_strategies() {
    std::vector<std::string> names;
    for (const engine::StrategySpec& spec : engine::strategies()) {
        if (!spec.public_exponent_only) names.emplace_back(spec.name);
    }
    return names;
}

}  // namespace rsakit::bench
