#include "bench/report/row.hpp"

namespace rsakit::bench {

void Row::add(const Timing& timing) {
    const auto earlier = static_cast<double>(samples.size());
    const auto later = static_cast<double>(timing.samples.size());
    core_share = (earlier * core_share.value_or(0) + later * timing.core_share) / (earlier + later);
    for (const double sample : timing.samples)
        samples.push_back(sample / static_cast<double>(what.batch));
}

double Row::typical_ns() const {
    return what.task.op == Op::keygen ? mean(samples) : median(samples);
}

std::string Row::mode() const {
    std::string primes = what.task.primes != 2 ? std::to_string(what.task.primes) + " primes" : "";
    if (!uses_key(what.task.op)) return primes;
    std::string text = what.batch == 1 ? "single" : "batch of " + std::to_string(what.batch);
    if (facts.raw) text = "raw " + text;
    if (!primes.empty()) text += ", " + primes;
    if (!what.options.crt && uses_private_key(what.task.op)) text += ", no CRT";
    if (what.jobs != 0) text += ", -j " + std::to_string(what.jobs);
    return text;
}

std::string Row::label() const {
    std::string text = what.impl;
    for (const std::string& part : {facts.mul, facts.exp, mode()}) {
        if (!part.empty()) text += " " + part;
    }
    return text;
}

void Row::compare_with(const Row& other) {
    baseline = other.label();
    speedup = bench::speedup(*this, other);
    is_baseline = this == &other;
}

Ratio speedup(const Row& row, const Row& baseline) {
    if (&row == &baseline) return {1};
    if (row.what.task.op == Op::keygen) return ratio_of_means(baseline.samples, row.samples);
    if (row.heat == baseline.heat) return paired_ratio(baseline.samples, row.samples);
    return {baseline.typical_ns() / row.typical_ns()};
}

}  // namespace rsakit::bench
