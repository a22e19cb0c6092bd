#include "bench/leakage.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include <fmt/format.h>

#include <rsakit/error.hpp>

#include "bench/report/spelling.hpp"
#include "bench/timing/seeded_stream.hpp"
#include "bench/work/ours.hpp"
#include "engine/engine.hpp"
#include "rsa/key/keys.hpp"

namespace rsakit::bench {
namespace {

constexpr double leakage_seconds = 30;
constexpr std::size_t key_count = 24;
constexpr std::size_t fewest_pairs = 12;
/// Chance passes the first value now and then, among so many tests, and never the second.
constexpr double suspicious_t = 4.5, certain_t = 10;
/// A CPU by itself makes a base of 0 under 1% faster, perhaps since zeros draw less power. A gain
/// from here on is a short cut in the code.
constexpr double leaking_zero_speedup = 1.05;

/// The test sets fixed secrets against random ones. A base of 0, under a random exponent, is timed
/// beside them and kept out of the test, which would find the CPU's own effect in any code.
enum Secrets : std::size_t { fixed_secrets, random_secrets, zero_base };

using Keys = std::vector<rsa::KeyMaterial>;
/// Sets up, untimed, and returns nanoseconds.
using Trial = std::function<double(Secrets)>;

std::size_t weight(const rsa::KeyMaterial& key) {
    const std::string bits =
        Nat::from_bytes(key.dp).to_string(2) + Nat::from_bytes(key.dq).to_string(2);
    return static_cast<std::size_t>(std::count(bits.begin(), bits.end(), '1'));
}

/// The first is the fixed one: an average key could hide among the others.
Keys make_keys(std::uint64_t seed, std::size_t bits, Pace& pace) {
    Keys keys;
    for (std::size_t i = 0; i < key_count && pace.go_on(); ++i)
        keys.push_back(seeded_key(seed, bits, i));
    std::sort(keys.begin(), keys.end(),
              [](const auto& a, const auto& b) { return weight(a) < weight(b); });
    return keys;
}

void require_right(bool right, const Case& what) {
    if (!right) throw wrong_result(what);
}

/// The powers of a private operation, without the blinding that would mask a kernel's leak. The
/// fixed secrets are one base and the most unusual exponent, with two bits set. A plan that inverts
/// its base gets 1 in place of 0.
class PowerTrial {
public:
    PowerTrial(const Case& what, const rsa::KeyMaterial& key, SeededStream& stream)
        : what_(what),
          stream_(stream),
          engine_(what.options),
          primes_(primes_for(what, key)),
          moduli_(engine_.prepare(
              primes_, what.batch > 1 ? engine::Packing::batch : engine::Packing::single)),
          fixed_base_(stream.number(primes_[0].bits() - 2)) {}

    double operator()(Secrets secrets) {
        const std::size_t bits = primes_[0].bits();
        const SecretNat exponent =
            choose(secrets == fixed_secrets, (Nat(1) << (bits - 1)) + 1, bits);
        const auto plans =
            engine_.plan_secret(std::vector<LimbView>(primes_.size(), exponent), bits);
        const Nat zero = exp::count(plans.plan()).inversions != 0 ? 1 : 0;
        const SecretNat base =
            choose(secrets != random_secrets, secrets == zero_base ? zero : fixed_base_, bits - 2);
        const std::vector<LimbView> bases(moduli_.lanes(), base);

        const Stopwatch watch;
        engine::Residues residues = moduli_.load(bases);
        residues.raise(plans);
        const std::vector<SecretNat> powers = residues.store(bases.size());
        const double ns = watch.nanoseconds();

        // These values protect nothing.
        if (trials_++ < 3) {
            const Nat right = libcrypto_power(base.declassify(), exponent.declassify(),
                                              Nat(LimbView(primes_[0])));
            require_right(powers[0].declassify() == right, what_);
        }
        return ns;
    }

private:
    /// Lanes share a plan, so a strategy that plans each exponent anew fills them with one prime.
    static std::vector<Modulus> primes_for(const Case& what, const rsa::KeyMaterial& key) {
        std::vector<Modulus> primes = {Modulus(Nat::from_bytes(key.p))};
        if (what.batch == engine::Engine(what.options).batch_lanes() || what.batch == 1)
            primes.emplace_back(Nat::from_bytes(key.q));
        return primes;
    }

    /// Every class draws the random number, so that they leave the caches alike.
    SecretNat choose(bool fixed, const Nat& special, std::size_t bits) {
        const Nat random = stream_.number(bits);
        return {fixed ? special : random, primes_[0].size()};
    }

    const Case& what_;
    SeededStream& stream_;
    engine::Engine engine_;
    std::vector<Modulus> primes_;
    engine::Moduli moduli_;
    Nat fixed_base_;
    std::size_t trials_ = 0;
};

/// A whole decryption through the public API. The key is loaded afresh in both classes, or the
/// fixed one would be the one that is in the cache.
double key_trial(const Case& what, const Keys& keys, SeededStream& stream, bool fixed) {
    const std::size_t other = 1 + stream.below(keys.size() - 1);
    const Nat random = stream.number(what.task.bits - 1);
    const rsa::KeyMaterial& numbers = keys[fixed ? 0 : other];
    const Nat message = fixed ? Nat(2) : random;
    const Bytes ciphertext =
        libcrypto_power(message, Nat::from_bytes(numbers.e), Nat::from_bytes(numbers.n))
            .to_bytes(numbers.n.size());
    const PrivateKey key = rsa::make_private_key(numbers, what.options);
    require_right(Nat::from_bytes(key.decrypt(ciphertext, Raw{}).value()) == message, what);

    double fastest = HUGE_VAL;
    for (int i = 0; i < 3; ++i) {
        const Stopwatch watch;
        key.decrypt(ciphertext, Raw{});
        fastest = std::min(fastest, watch.nanoseconds());
    }
    return fastest;
}

/// Runs rounds of one trial for each class, in a random order. Empty if it is stopped too soon.
std::optional<Row> test(const Case& what, const Trial& trial, std::size_t class_count,
                        SeededStream& stream, Pace& pace) {
    const double seconds = pace.share();
    const Stopwatch watch;
    std::vector<Samples> classes(class_count);
    std::vector<std::size_t> order(class_count);
    std::iota(order.begin(), order.end(), 0);
    while ((classes[0].size() < fewest_pairs || watch.seconds() < seconds) && pace.go_on()) {
        stream.shuffle(order);
        for (const std::size_t kind : order) classes[kind].push_back(trial(Secrets{kind}));
    }
    if (classes[0].size() < fewest_pairs) return std::nullopt;

    const engine::Engine engine(what.options);
    Row row{what, names_in(engine, what.options), classes[random_secrets]};
    row.facts.clock = Clock::wall;  // It is the finer clock, and the test drops slow samples.
    row.t_statistic = leakage_t(classes[fixed_secrets], classes[random_secrets]);
    if (zero_base < class_count)
        row.zero_speedup = paired_ratio(classes[random_secrets], classes[zero_base]);
    return row;
}

/// The three tests of a row. Only a kernel with lanes has the second.
std::vector<std::optional<Case>> tests_of(const Case& what) {
    Case power = what;
    power.task.op = Op::modexp;
    Case lanes = power;
    lanes.batch = engine::Engine(what.options).batch_size(1);
    return {power, lanes.batch > 1 ? std::optional(lanes) : std::nullopt, what};
}

std::optional<Row> run_test(const Case& what, const Keys& keys, std::uint64_t seed, Pace& pace) {
    SeededStream stream(seed, "leakage");
    if (what.task.op == Op::decrypt) {
        const auto trial = [&](Secrets secrets) {
            return key_trial(what, keys, stream, secrets == fixed_secrets);
        };
        return test(what, trial, 2, stream, pace);
    }
    PowerTrial trial(what, keys[0], stream);
    return test(what, std::ref(trial), 3, stream, pace);
}

/// "+0.12%", with a "~" before it if its interval includes no change.
std::string format_gain(const Ratio& speed) {
    return fmt::format("{}{:+.2f}%", speed.clear() ? "" : "~", 100 * (speed.value - 1));
}

std::vector<std::string> cells_of(const Case& what, const std::vector<std::optional<Row>>& tests,
                                  const Spelling& spelling) {
    const engine::Engine engine(what.options);
    const Facts names = names_in(engine, what.options);
    std::vector<std::string> cells = {std::to_string(what.task.bits), spelling.mul(names.mul),
                                      spelling.exp(names.exp),
                                      what.options.reduce != "auto" ? names.reduce : "",
                                      engine.constant_time() ? "constant" : "variable"};
    double largest = 0;
    bool short_cut = false;
    for (const std::optional<Row>& row : tests) {
        const double t = row ? row->t_statistic.value_or(0) : 0;
        largest = std::max(largest, t);
        cells.push_back(row ? fmt::format("{:.1f}", t) : "");
        cells.push_back(row ? std::to_string(row->samples.size()) : "");
        const std::optional<Ratio> zero = row ? row->zero_speedup : std::nullopt;
        cells.push_back(zero ? format_gain(*zero) : "");
        short_cut |= zero && zero->interval && zero->interval->low >= leaking_zero_speedup;
    }
    cells.emplace_back(largest >= certain_t || short_cut ? "LEAKS"
                       : largest >= suspicious_t         ? "perhaps"
                                                         : "none seen");
    return cells;
}

Table empty_table() {
    Table table{"leakage-table", "Fixed secrets against random ones"};
    table.columns = {{"bits"},
                     Column::words("mul"),
                     Column::words("exp"),
                     Column::words("reduce"),
                     Column::words("timing")};
    for (const char* group : {"power", "lanes", "key"}) {
        table.columns.insert(table.columns.end(),
                             {{"|t|", group}, {"pairs", group}, {"zero", group}});
    }
    table.columns.push_back(Column::words("leak"));
    table.notes = {
        "power: the CRT powers, unblinded, with a sparse exponent and one base against random "
        "ones. lanes: the same as a batch. key: a whole decryption through the public API, with "
        "one key and message against random ones.",
        fmt::format("|t| from {} is suspicious, and from {} a leak. A timing test can find a leak, "
                    "but cannot show that there is none.",
                    suspicious_t, certain_t),
        fmt::format("zero: the gain in speed on an unblinded base of 0. Some CPUs are a little "
                    "faster on zeros, whatever the code, so it is a leak only from {:.0f}%.",
                    100 * (leaking_zero_speedup - 1))};
    return table;
}

}  // namespace

std::vector<Section> run_leakage(Session& session, const std::vector<Case>& cases) {
    double least_seconds = 0, tests = 0;
    std::map<std::size_t, Keys> keys;
    Spelling spelling;
    for (const Case& what : cases) {
        spelling.add(what.options.mul, what.options.exp);
        if (keys.try_emplace(what.task.bits).second)
            least_seconds += key_count * estimated_seconds({{Op::keygen, what.task.bits}});
        least_seconds += 14 * fewest_pairs * estimated_seconds(what);
        for (const auto& one : tests_of(what)) tests += one ? 1 : 0;
    }
    session.refuse_long_run(least_seconds);

    Pace pace(session.settings.seconds.value_or(leakage_seconds), tests);
    Table table = empty_table();
    for (const Case& what : cases) {
        Keys& of_size = keys[what.task.bits];
        if (of_size.empty()) of_size = make_keys(session.settings.seed, what.task.bits, pace);
        std::vector<std::optional<Row>> results;
        for (const std::optional<Case>& one : tests_of(what)) {
            std::optional<Row>& row = results.emplace_back();
            if (!one || !pace.go_on()) continue;
            pace.begin(fmt::format("row {} of {}", table.rows.size() + 1, cases.size()), 1);
            row = run_test(*one, of_size, session.settings.seed, pace);
        }
        if (!results[0]) break;
        table.rows.push_back(cells_of(what, results, spelling));
        for (std::optional<Row>& row : results) {
            if (!row) continue;
            row->samples.resize(std::min(row->samples.size(), most_rounds));
            session.rows.push_back(*row);
        }
    }
    table.drop_empty_columns();
    return {{"leakage",
             "leakage",
             "Whether the time of a private operation depends on its secrets.",
             {table}}};
}

}  // namespace rsakit::bench
