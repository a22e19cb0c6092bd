#include "bench/targets.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include <rsakit/error.hpp>
#include <rsakit/wording.hpp>

#include "base/cpu.hpp"
#include "bench/ifma_floor.hpp"
#include "engine/engine.hpp"
#include "io/process.hpp"

namespace rsakit::bench {
namespace {

constexpr std::size_t batch = 16, lines = 1024, keys = 100, visits = 5;
constexpr double no_target = 0;

enum class Rival {
    openssl,
    openssl_without_ifma,
    crypto_mb,
    ippcp,
    gmp,
    openssl_in_process,  ///< Its bare signing loop, which is what `openssl speed` reports.
    one_job,             ///< Our own command under -j 1.
    our_batch,           ///< The library's own batches.
    our_lines,           ///< Our own `sign --lines`.
    cube,                ///< Our own time at 2048 bits, times the cube of the ratio of the sizes.
};

struct Target {
    const char* name;
    Op op;
    std::size_t batch;
    /// The kernel that the target is for. In place of ifma, a CPU without it runs its best one.
    std::string kernel;
    Rival rival;
    std::vector<std::pair<std::size_t, double>> ratios;  ///< By size.
    unsigned jobs = 0;
    /// Our key has as many primes as its size allows, and the rival's has two.
    bool multi_prime = false;
};

struct Topic {
    const char* id;
    const char* title;
    std::vector<Target> targets;
};

// clang-format off
std::vector<Topic> topics() { return {
    {"rsa", "RSA at the usual sizes", {
        {"sign", Op::sign, 1, "ifma", Rival::openssl, {{2048, 2.3}, {3072, 2.7}, {4096, 2.4}}},
        {"decrypt", Op::decrypt, 1, "ifma", Rival::openssl, {{2048, 2.3}, {3072, 2.7}, {4096, 2.4}}},
        {"sign, batch", Op::sign, batch, "ifma", Rival::openssl, {{2048, 4.1}, {3072, 4.0}, {4096, 3.8}}},
        {"decrypt, batch", Op::decrypt, batch, "ifma", Rival::openssl, {{2048, 4.1}, {3072, 4.0}, {4096, 3.8}}},
        {"sign, batch", Op::sign, batch, "ifma", Rival::crypto_mb, {{2048, 1.0}, {3072, 1.2}, {4096, 1.15}}},
        {"verify", Op::verify, 1, "ifma", Rival::openssl, {{2048, 5.0}, {3072, 4.7}, {4096, 5.7}}},
        {"load DER, verify", Op::load_verify, 1, "ifma", Rival::openssl, {{2048, 2.6}, {3072, 3.0}, {4096, 3.5}}},
        {"encrypt", Op::encrypt, 1, "ifma", Rival::openssl, {{2048, 3.5}, {3072, 3.5}, {4096, 3.5}}},
        {"verify, batch", Op::verify, batch, "ifma", Rival::openssl, {{2048, 7}, {3072, 7}, {4096, 7}}},
        {"keygen", Op::keygen, 1, "ifma", Rival::openssl, {{2048, 11}, {3072, 10}, {4096, 12}}},
        {"sign", Op::sign, 1, "ifma", Rival::ippcp, {{2048, no_target}}},
        {"verify", Op::verify, 1, "ifma", Rival::ippcp, {{2048, no_target}}}}},
    {"sizes", "Other sizes", {
        {"sign", Op::sign, 1, "ifma", Rival::openssl,
         {{1024, no_target}, {1536, no_target}, {2049, no_target}, {2560, 3}, {6144, no_target}, {8192, 2}}},
        {"sign", Op::sign, 1, "auto", Rival::cube, {{4096, 1}, {8192, 1}, {16384, 1}}}}},
    {"products", "Plain products", {
        {"mul", Op::mul, 1, "ifma", Rival::gmp, {{1024, 1.5}, {2048, 2}, {4096, 2}, {8192, 2}}}}},
    {"no-ifma", "Without IFMA", {
        {"sign", Op::sign, 1, "portable", Rival::openssl_without_ifma, {{2048, 1.0}, {3072, 0.9}, {4096, 0.8}}},
        {"sign", Op::sign, 1, "avx512", Rival::openssl_without_ifma, {{2048, 1.25}, {3072, 1.1}, {4096, 1.2}}},
        {"sign, batch", Op::sign, batch, "avx512", Rival::openssl_without_ifma, {{2048, 1.9}, {3072, 1.6}, {4096, 1.4}}},
        {"sign", Op::sign, 1, "avx2", Rival::openssl_without_ifma, {{2048, no_target}, {3072, no_target}, {4096, no_target}}},
        {"sign, batch", Op::sign, batch, "avx2", Rival::openssl_without_ifma, {{2048, 1.5}, {3072, 1.5}, {4096, 1.5}}},
        {"keygen", Op::keygen, 1, "avx2", Rival::openssl_without_ifma, {{2048, 1.5}}}}},
    {"commands", "Whole commands, with 1 KiB files", {
        {"sign one file", Op::sign_files, 1, "ifma", Rival::openssl, {{2048, 1.9}}},
        {"sign 10,000, -j 2", Op::sign_files, 10000, "ifma", Rival::openssl_in_process, {{2048, 2.5}}, 2},
        {"sign 256, -j 2", Op::sign_files, 256, "auto", Rival::one_job, {{4096, 1.8}}, 2}}},
    {"multi-prime", "More primes, against OpenSSL with two and with the same key", {
        {"sign", Op::sign, 1, "ifma", Rival::openssl, {{2048, 3.8}, {3072, 4.4}, {4096, 6.5}}, 0, true},
        {"decrypt", Op::decrypt, 1, "ifma", Rival::openssl, {{2048, 3.8}, {3072, 4.4}, {4096, 6.5}}, 0, true},
        {"sign, batch", Op::sign, batch, "ifma", Rival::openssl, {{2048, 6.7}, {3072, 7.3}, {4096, 11}}, 0, true},
        {"decrypt, batch", Op::decrypt, batch, "ifma", Rival::openssl, {{2048, 6.7}, {3072, 7.3}, {4096, 11}}, 0, true}}},
    {"records", "Streams of 1024 lines, with start-up, input and output", {
        {"sign --lines", Op::sign_lines, lines, "ifma", Rival::openssl_in_process, {{2048, 3.7}}, 1},
        {"sign --lines", Op::sign_lines, lines, "auto", Rival::our_batch, {{2048, 0.9}}, 1},
        {"jwt sign --lines", Op::sign_tokens, lines, "auto", Rival::our_lines, {{2048, 0.85}}, 1}}}};
}
// clang-format on

/// Those that are named, or all if none is.
std::vector<Topic> topics(const std::vector<std::string>& names) {
    const std::vector<std::string> known = target_tables();
    for (const std::string& name : names) {
        if (std::find(known.begin(), known.end(), name) != known.end()) continue;
        throw Error(ErrorCode::usage, "no table of targets is " + quote(name) +
                                          suggestion(name, known) + "; there is " +
                                          list_alternatives(known));
    }
    std::vector<Topic> chosen = topics();
    const auto unnamed = [&](const Topic& topic) {
        return !names.empty() && std::find(names.begin(), names.end(), topic.id) == names.end();
    };
    chosen.erase(std::remove_if(chosen.begin(), chosen.end(), unnamed), chosen.end());
    return chosen;
}

/// A target at one size, on this machine.
struct Match {
    std::optional<Case> ours, rival;
    std::string rival_name;
    std::string lacking;                ///< What the target needs that is not here.
    std::optional<Case> same_key = {};  ///< The rival with our multi-prime key.
};

bool cpu_has(const std::string& kernel) {
    return kernel == "auto" || engine::available(engine::choose_multiplier(kernel).spec());
}

std::string peer_name(Session& session, Rival rival) {
    if (rival == Rival::openssl_without_ifma) return session.peers.openssl_without_ifma().name;
    if (rival == Rival::crypto_mb) return "crypto_mb";
    if (rival == Rival::ippcp) return "ippcp";
    return rival == Rival::gmp ? "gmp" : session.peers.newest_openssl().name;
}

Match match_for(Session& session, const Target& target, std::size_t bits) {
    const bool has_kernel = cpu_has(target.kernel);
    const bool by_default = target.kernel == "ifma" || target.kernel == "auto";
    const std::string kernel =
        by_default ? engine::Engine().multiplier_choice().text() : target.kernel;
    const Case ours{{target.op, bits}, our_name, options_for(kernel), target.batch, target.jobs};

    Match match{ours, ours, "", has_kernel ? "" : target.kernel};
    if (!has_kernel && !by_default) match.ours.reset();
    if (target.jobs > app::io::core_count()) match.lacking = "two cores";
    if (target.rival == Rival::one_job) {
        match.rival->jobs = 1;
        match.rival_name = "-j 1";
    } else if (target.rival == Rival::our_batch) {
        match.rival = Case{{Op::sign, bits}, our_name, ours.options, batch};
        match.rival_name = "the library's batch";
    } else if (target.rival == Rival::our_lines) {
        match.rival->task.op = Op::sign_lines;
        match.rival_name = "sign --lines";
    } else if (target.rival == Rival::cube) {
        match.rival->task.bits = 2048;
        match.rival_name = "cubic growth";
    } else {
        const Op op = target.rival == Rival::openssl_in_process ? Op::sign : target.op;
        match.rival_name = peer_name(session, target.rival);
        match.rival = session.peer_case(match.rival_name, {op, bits});
        if (!match.rival && match.lacking.empty()) match.lacking = match.rival_name;
        if (target.rival == Rival::crypto_mb || target.rival == Rival::ippcp)
            match.rival_name += ", raw";
        if (target.rival == Rival::openssl_in_process) match.rival_name += ", in process";
    }
    if (target.multi_prime) {
        match.ours->task.primes = max_primes(bits);
        match.same_key = session.peer_case(match.rival_name, match.ours->task);
    }
    return match;
}

/// Cases of one operation and size share a heat, but a short command does not wait its turn behind
/// a long one. Streams join the signatures that they are compared with.
void enter(std::vector<Heat>& heats, const Case& what) {
    const bool keygen = what.task.op == Op::keygen, command = what.task.op == Op::sign_files;
    const auto kind = [](const Case& of) { return is_stream(of.task.op) ? Op::sign : of.task.op; };
    const auto heat = std::find_if(heats.begin(), heats.end(), [&](const Heat& other) {
        const Case& first = other.cases[0];
        return kind(first) == kind(what) && first.task.bits == what.task.bits &&
               (!command || first.batch == what.batch);
    });
    if (heat == heats.end()) {
        const bool outlasts_spells = keygen || (command && what.batch > 1000);
        // A ratio of threads is the noisiest, as a host moves virtual cores on and off shared ones.
        const std::size_t rounds = keygen ? keys : command && !outlasts_spells ? 40 : 10;
        heats.push_back({{what}, rounds, 0.6, keygen, outlasts_spells ? 1 : visits});
    } else if (std::find(heat->cases.begin(), heat->cases.end(), what) == heat->cases.end()) {
        heat->cases.push_back(what);
    }
}

std::string share_of_floor(const Row& row, double instructions_per_ns) {
    const Task& task = row.what.task;
    if (row.facts.mul != "ifma" || !uses_key(task.op) || task.op == Op::sign_files) return "";
    if (task.op == Op::load_verify || is_stream(task.op)) return "";
    const double instructions = uses_private_key(task.op)
                                    ? private_floor_instructions(task.bits, task.primes)
                                    : public_floor_instructions(task.bits);
    return fmt::format("{:.0f}%", 100 * instructions / instructions_per_ns / row.typical_ns());
}

std::string result_of(const Ratio& measured, double wanted, const std::string& lacking) {
    if (wanted != no_target && lacking.empty() && measured.straddles(wanted)) return "unclear here";
    if (wanted != no_target && measured.value >= wanted) {
        return lacking.empty() ? "met" : "met without " + lacking;
    }
    if (std::isnan(measured.value) && lacking.empty()) return "not measured";
    if (wanted == no_target && !std::isnan(measured.value)) return "";
    return lacking.empty() ? "SHORT" : "needs " + lacking;
}

std::vector<std::string> cells_of(Session& session, const Target& target, std::size_t bits,
                                  double wanted, double instructions_per_ns) {
    const Match match = match_for(session, target, bits);
    Row* ours = match.ours ? session.find(*match.ours) : nullptr;
    const Row* rival = match.rival ? session.find(*match.rival) : nullptr;
    const Row* same_key = match.same_key ? session.find(*match.same_key) : nullptr;
    const double scale =
        target.rival == Rival::cube ? std::pow(static_cast<double>(bits) / 2048, 3) : 1;

    Ratio ratio{NAN};
    std::string name = target.name;
    if (ours != nullptr && rival != nullptr) {
        ratio = speedup(*ours, *rival);
        ratio.value *= scale;
        if (!ours->speedup && target.rival != Rival::cube) ours->compare_with(*rival);
        if (target.op == Op::keygen) name += fmt::format(", {} keys", ours->samples.size());
    }
    return {name,
            std::to_string(bits),
            target.multi_prime ? std::to_string(max_primes(bits)) : "",
            match.ours ? match.ours->options.mul : "",
            format_time(ours != nullptr ? ours->typical_ns() : NAN),
            match.rival_name,
            format_time(rival != nullptr ? rival->typical_ns() * scale : NAN),
            format_ratio(ratio),
            format_interval(ratio),
            ours != nullptr && same_key != nullptr ? format_ratio(speedup(*ours, *same_key)) : "",
            wanted != no_target ? fmt::format("{:g}x", wanted) : "",
            ours != nullptr ? share_of_floor(*ours, instructions_per_ns) : "",
            result_of(ratio, wanted, match.lacking)};
}

std::string introduction(const Session& session) {
    std::string text =
        "Our rate over the rival's, on one thread unless -j says otherwise, through the public API "
        "with every protection on. Times are for one operation; a batch is 16, and is set against "
        "the rival's time for one. A raw rival does no padding, blinding or result check.";
    if (cpu::has_ifma()) {
        text +=
            " 'Of floor' is the time of the schoolbook multiply-adds alone, at this CPU's peak "
            "rate, over ours.";
    } else {
        text +=
            " This CPU has no IFMA: a target for the ifma kernel shows what the best kernel here "
            "reaches, and no share of the IFMA floor.";
    }
    if (&session.peers.newest_openssl() == &session.peers.linked()) {
        text +=
            " The targets are set against the newest OpenSSL, and only the linked one is here: "
            "run scripts/peers, and give --peer .peers.";
    }
    return text;
}

}  // namespace

std::vector<std::string> target_tables() {
    std::vector<std::string> names;
    for (const Topic& topic : topics()) names.emplace_back(topic.id);
    return names;
}

std::vector<Heat> target_heats(Session& session, const std::vector<std::string>& tables) {
    std::vector<Heat> heats;
    for (const Topic& topic : topics(tables)) {
        for (const Target& target : topic.targets) {
            for (const auto& [bits, ratio] : target.ratios) {
                const Match match = match_for(session, target, bits);
                if (!match.ours) continue;
                enter(heats, *match.ours);
                if (match.rival) enter(heats, *match.rival);
                if (match.same_key) enter(heats, *match.same_key);
            }
        }
    }
    // Key generation takes most of the time, so a run that is stopped has all the rest.
    std::stable_partition(heats.begin(), heats.end(), [](const Heat& heat) { return !heat.exact; });
    return heats;
}

std::vector<Section> target_sections(Session& session, const std::vector<std::string>& tables) {
    const double instructions_per_ns = cpu::has_ifma() ? ifma_instructions_per_ns() : 0;

    Section section{"targets", "Speed targets", introduction(session)};
    for (const Topic& topic : topics(tables)) {
        Table& table =
            section.tables.emplace_back(Table{std::string("targets-") + topic.id, topic.title});
        table.columns = {Column::words("operation"),
                         {"bits"},
                         {"primes"},
                         Column::words("kernel"),
                         {"time"},
                         Column::words("rival"),
                         {"its time"},
                         {"speed"},
                         {"95% interval"},
                         {"on the same key"},
                         {"target"},
                         {"of floor"},
                         Column::words("result")};
        for (const Target& target : topic.targets) {
            for (const auto& [bits, wanted] : target.ratios) {
                table.rows.push_back(cells_of(session, target, bits, wanted, instructions_per_ns));
            }
        }
        table.drop_empty_columns();
    }
    return {section};
}

}  // namespace rsakit::bench
