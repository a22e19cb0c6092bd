// The two formats that programs read. Their fields are promised: add to them, but never rename one.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <rsakit/error.hpp>

#include "bench/report/fields.hpp"
#include "bench/report/report.hpp"
#include "bench/report/spelling.hpp"
#include "io/json.hpp"

namespace rsakit::bench {
namespace {

namespace io = app::io;

Record fields_of(const Row& row) {
    const Facts& facts = row.facts;
    const bool planned = facts.counts.has_value();
    const exp::Counts counts = facts.counts.value_or(exp::Counts());
    const Ratio ratio = row.speedup.value_or(Ratio{0});
    const Interval interval = ratio.interval.value_or(Interval{0, 0});
    const Ratio zero = row.zero_speedup.value_or(Ratio{0});
    const Interval zero_interval = zero.interval.value_or(Interval{0, 0});
    return {
        {"op", Field::text, op_name(row.what.task.op)},
        counted("bits", row.what.task.bits),
        {"impl", Field::text, row.what.impl},
        {"mul", Field::text, facts.mul},
        {"exp", Field::text, facts.exp},
        measured("median_ns", median(row.samples)),
        measured("mean_ns", mean(row.samples)),
        measured("q1_ns", quantile(row.samples, 0.25)),
        measured("q3_ns", quantile(row.samples, 0.75)),
        {"reduce", Field::text, facts.reduce},
        {"input", Field::text, row.what.task.input()},
        {"mode", Field::text, row.mode()},
        counted("batch", row.what.batch),
        {"baseline", Field::text, row.baseline},
        measured("speedup", ratio.value, row.speedup.has_value()),
        measured("speedup_low", interval.low, ratio.interval.has_value()),
        measured("speedup_high", interval.high, ratio.interval.has_value()),
        counted("squarings", counts.squarings, planned),
        counted("multiplications", counts.multiplications, planned),
        counted("inversions", counts.inversions, planned),
        counted("table_size", facts.table_size, planned),
        measured("planning_ns", facts.planning_ns, planned),
        measured("t_statistic", row.t_statistic.value_or(0), row.t_statistic.has_value()),
        {"samples_ns", Field::numbers, fmt::format("{:.7g}", fmt::join(row.samples, " "))},
        {"parameters", Field::text, parameters_of(row.what)},
        counted("primes", row.what.task.primes,
                uses_key(row.what.task.op) || row.what.task.op == Op::keygen),
        {"clock", Field::text, clock_name(facts.clock)},
        measured("core_share", row.core_share.value_or(0), row.core_share.has_value()),
        measured("zero_speedup", zero.value, row.zero_speedup.has_value()),
        measured("zero_speedup_low", zero_interval.low, zero.interval.has_value()),
        measured("zero_speedup_high", zero_interval.high, zero.interval.has_value()),
    };
}

std::vector<Record> records_of(const Report& report) {
    std::vector<Record> records;
    records.reserve(report.rows.size());
    for (const Row& row : report.rows) records.push_back(fields_of(row));
    return records;
}

std::string json_strings(std::vector<std::string> texts) {
    for (std::string& text : texts) text = io::json_string(text);
    return io::json_array(texts);
}

std::string json_of(const Machine& machine) {
    std::vector<std::string> peers;
    peers.reserve(machine.peers.size());
    for (const Machine::Peer& peer : machine.peers) {
        peers.push_back(io::JsonObject()
                            .string("name", peer.name)
                            .string("version", peer.version)
                            .boolean("available", peer.obstacle.empty())
                            .text());
    }
    return io::JsonObject()
        .string("version", machine.version)
        .string("cpu", machine.cpu)
        .number("cores", machine.cores)
        .raw("kernels", json_strings(machine.kernels))
        .string("compiler", machine.compiler)
        .number("seed", machine.seed)
        .raw("peers", io::json_array(peers))
        .text();
}

std::string json_of(const Table& table) {
    std::vector<std::string> columns, rows;
    for (const Column& column : table.columns) columns.push_back(column.full_name());
    for (const std::vector<std::string>& row : table.rows) rows.push_back(json_strings(row));
    return io::JsonObject()
        .string("id", table.id)
        .string("title", table.title)
        .raw("columns", json_strings(columns))
        .raw("cells", io::json_array(rows))
        .text();
}

}  // namespace

std::string as_csv(const Report& report) {
    if (report.rows.empty()) {
        throw Error(ErrorCode::usage, "CSV holds timings, and this table has none; use json or md");
    }
    return csv_of(records_of(report));
}

std::string as_json(const Report& report) {
    std::vector<std::string> tables, verdicts;
    for (const Section& section : report.sections) {
        for (const Table& table : section.tables) tables.push_back(json_of(table));
        for (const Verdict& verdict : section.verdicts) {
            verdicts.push_back(io::JsonObject()
                                   .string("paper", section.id)
                                   .string("claim", verdict.claim)
                                   .string("verdict", outcome_text(verdict.outcome))
                                   .string("evidence", verdict.evidence)
                                   .text());
        }
    }
    return io::JsonObject()
               .raw("machine", json_of(report.machine))
               .boolean("interrupted", report.interrupted)
               .boolean("busy", report.busy(Clock::cpu) || report.busy(Clock::wall))
               .raw("rows", json_of(records_of(report)))
               .raw("tables", io::json_array(tables, io::JsonLayout::line_each))
               .raw("verdicts", io::json_array(verdicts, io::JsonLayout::line_each))
               .text() +
           '\n';
}

}  // namespace rsakit::bench
