#include <algorithm>
#include <cstdlib>
#include <iterator>

#include <rsakit/error.hpp>
#include <rsakit/wording.hpp>

#include "batch/threads.hpp"
#include "bench/lists.hpp"
#include "bench/oracle/seeded_key.hpp"
#include "bench/peers/peers.hpp"
#include "commands/lab.hpp"
#include "engine/registry.hpp"
#include "frame/arithmetic.hpp"
#include "io/output.hpp"
#include "keys/key_reader.hpp"
#include "selftest/report.hpp"
#include "selftest/schedule.hpp"

namespace rsakit::app {
namespace {

using selftest::Check;
using selftest::Op;
using selftest::Outcome;
using Names = std::vector<std::string>;

constexpr double default_seconds = 10;
/// Every pair of algorithms runs at the cheapest size, and each kernel's usual pair at one that has
/// room for every padding. The tuned kernels have code of their own for the everyday sizes.
constexpr std::size_t every_pair_bits = min_modulus_bits;
constexpr std::size_t every_kernel_bits = 1024;
constexpr std::size_t everyday_bits[] = {2048, 3072, 4096};
constexpr const char* key_option_names[] = {"key", "key-env", "kid", "pass-file", "pass-env"};

/// The list that the option gives, or else the usual one. An unknown name is an error.
template <class Spec, class Choose>
Names choices(const Arguments& arguments, const char* option, const std::vector<Spec>& specs,
              Choose choose, const char* usual) {
    Names all;
    for (const Spec& spec : specs) all.emplace_back(spec.name);
    Names names =
        bench::expand_choices(arguments.text(option, usual), "--" + std::string(option), all);
    for (const std::string& name : names) {
        if (name != "auto") choose(name);
    }
    return names;
}

std::vector<Op> operations(const Arguments& arguments, bool own_key) {
    const Names known(selftest::op_names.begin(), selftest::op_names.end());
    const Names possible(known.begin() + (own_key ? 1 : 0), known.end());  // No keygen.
    std::vector<Op> ops;
    for (const std::string& name :
         bench::expand_choices(arguments.text("op", "all"), "--op", possible)) {
        if (std::find(possible.begin(), possible.end(), name) == possible.end()) {
            throw Error(ErrorCode::usage, "--op takes " + list_alternatives(possible) + ", not " +
                                              quote(name) + suggestion(name, possible));
        }
        ops.push_back(static_cast<Op>(std::find(known.begin(), known.end(), name) - known.begin()));
    }
    return ops;
}

/// Every kernel with every strategy, and each kernel with each other reduction.
std::vector<Options> pairs(const Arguments& arguments) {
    const Names muls =
        choices(arguments, "mul", engine::multipliers(), engine::choose_multiplier, "all");
    const Names exps =
        choices(arguments, "exp", engine::strategies(), engine::choose_strategy, "auto,all");
    const Names reductions =
        choices(arguments, "reduce", engine::reductions(), engine::choose_reduction, "all");
    bench::require_few_rows(muls.size() * exps.size() * reductions.size());
    std::vector<Options> all;
    for (const std::string& mul : muls) {
        for (const std::string& reduce : reductions) {
            const bool crossed = arguments.has("reduce") || reduce == reductions.front();
            for (std::size_t i = 0; i < (crossed ? exps.size() : 1); ++i) {
                all.push_back({mul, reduce, exps[i], /*allow_variable_time=*/true});
            }
        }
    }
    return all;
}

bool is_tuned(const std::string& mul) {
    return mul == "auto" || engine::choose_multiplier(mul).spec().kernel != nullptr;
}

/// A user's key goes through a variable-time algorithm only if the user named it.
bool is_allowed(const Arguments& arguments, const Options& options) {
    const bool safe_mul =
        options.mul == "auto" || engine::constant_time(engine::choose_multiplier(options.mul));
    const bool safe_exp =
        options.exp == "auto" || engine::choose_strategy(options.exp).spec().schedule != nullptr;
    return (safe_mul || arguments.has("mul")) && (safe_exp || arguments.has("exp"));
}

std::vector<Check> plan(const Arguments& arguments, const std::optional<PrivateKey>& key) {
    std::vector<std::size_t> sizes = {key ? key->bits() : every_pair_bits};
    if (arguments.has("bits")) {
        sizes = bench::expand_numbers(arguments.text("bits"), "--bits", min_modulus_bits,
                                      max_modulus_bits, bench::Stride::doubling);
    }
    const std::vector<Op> ops = operations(arguments, key.has_value());
    std::vector<Options> all = pairs(arguments);
    for (Options& options : all)
        options.allow_variable_time = !key || is_allowed(arguments, options);
    bench::require_few_rows(sizes.size() * all.size());

    std::vector<Check> checks;
    const auto add = [&](std::size_t bits, const Options& options) {
        for (const Op op : ops) checks.push_back({op, bits, options});
    };
    for (const std::size_t bits : sizes) {
        for (const Options& options : all) add(bits, options);
    }
    if (key || arguments.has("bits")) return checks;
    std::vector<Options> usual;
    std::copy_if(all.begin(), all.end(), std::back_inserter(usual), [&](const Options& options) {
        return options.exp == all[0].exp && options.reduce == all[0].reduce;
    });
    for (const Options& options : usual) add(every_kernel_bits, options);
    for (const std::size_t bits : everyday_bits) {
        for (const Options& options : usual) {
            if (is_tuned(options.mul)) add(bits, options);
        }
    }
    return checks;
}

std::optional<PrivateKey> own_key(const Arguments& arguments) {
    if (!arguments.has("key") && !arguments.has("key-env")) {
        arguments.refuse({"kid", "pass-file", "pass-env"}, "applies only with -k");
        return std::nullopt;
    }
    arguments.refuse({"bits"}, "does not go with a key, which has its own size");
    Arguments key_arguments;  // The reader would take a list of kernels for one.
    for (const char* option : key_option_names) {
        for (const std::string& value : arguments.all(option)) key_arguments.add(option, value);
    }
    return KeyReader(key_arguments).signing_key().private_key;
}

std::string shared_options(const Arguments& arguments) {
    Names options(std::begin(key_option_names), std::end(key_option_names));
    options.insert(options.end(), {"peer", "time"});
    std::string text;
    for (const std::string& option : options) {
        for (const std::string& value : arguments.all(option)) {
            text.append(" --").append(option).append(" ").append(selftest::shell_word(value));
        }
    }
    return text;
}

const bench::Libcrypto& chosen_peer(const bench::Peers& peers, const Arguments& arguments) {
    if (!arguments.has("peer")) return peers.linked();
    for (const auto& peer : peers.all()) {
        const auto* libcrypto = dynamic_cast<const bench::Libcrypto*>(peer.get());
        if (libcrypto != nullptr && libcrypto != &peers.linked()) return *libcrypto;
    }
    throw Error(ErrorCode::usage, "--peer " + quote(arguments.text("peer")) +
                                      " is no libcrypto, and holds none in its lib folder");
}

/// A run that checks nothing must not pass.
void require_some_ran(const std::vector<Check>& checks) {
    if (std::any_of(checks.begin(), checks.end(), std::mem_fn(&Check::ran))) return;
    const auto slow = [](const Check& check) { return check.outcome == Outcome::too_slow; };
    throw Error(ErrorCode::usage, std::any_of(checks.begin(), checks.end(), slow)
                                      ? "no check fits in the time; raise --time"
                                      : "no check is possible: " + checks.front().problem);
}

void run_selftest(const Arguments& arguments) {
    // A configuration could hand libcrypto's RSA to our own provider, and then all would agree.
    setenv("OPENSSL_CONF", "/dev/null", 1);
    const double seconds =
        arguments.has("time") ? bench::parse_seconds(arguments.text("time")) : default_seconds;
    const std::uint64_t seed =
        arguments.number("seed", 0, UINT64_MAX).value_or(bench::default_seed);
    const std::size_t threads = chosen_threads(arguments);
    const bench::Peers peers(arguments.all("peer"));
    const bench::Libcrypto& peer = chosen_peer(peers, arguments);
    const std::optional<PrivateKey> key = own_key(arguments);

    selftest::Report report = {plan(arguments, key), peer.version, seed, shared_options(arguments),
                               key.has_value()};
    selftest::Crossing crossing(peer, seed, key ? std::optional(key->to_numbers()) : std::nullopt);
    run_checks(report.checks, crossing, seconds, threads);
    require_some_ran(report.checks);
    const auto leaked = std::find_if(report.checks.begin(), report.checks.end(), [](auto& check) {
        return check.ran() && handles_secrets(check.op) && !is_constant_time(check.arithmetic);
    });
    if (key && leaked != report.checks.end()) warn_if_variable_time(leaked->arithmetic);

    const std::string format = arguments.text("format", "table");
    io::print(format == "json"    ? as_json(report)
              : format == "junit" ? as_junit(report)
                                  : as_table(report));
    for (const Check& check : report.checks) {
        if (check.outcome != Outcome::failed) continue;
        throw Error(ErrorCode::self_check,
                    "rsakit and libcrypto disagree, so do not trust this build on this machine; "
                    "to repeat the first failure, run: " +
                        report.command_for(check));
    }
}

}  // namespace

Command selftest_command() {
    Command command;
    command.name = "selftest";
    command.summary = "Check this build against libcrypto";
    command.description =
        "Crosses keygen, sign, verify, encrypt and decrypt with libcrypto in both directions, on "
        "every algorithm, and exits 5 on any mismatch. What is impossible, or too slow for the "
        "time, is left out and counted. A LIST is as for bench.";
    command.options = {
        {"mul", 0, "LIST", "Multiplication kernels, by default all", Hint::multiplier},
        {"exp", 0, "LIST", "Exponentiation strategies, by default all", Hint::strategy},
        {"reduce", 0, "LIST", "Modular reductions, by default all", Hint::reduction},
        {"bits", 'b', "LIST", "Key sizes, by default from 512 to 4096"},
        {"op", 0, "LIST", "Any of keygen, sign, verify, encrypt and decrypt"},
        {"peer", 0, "PATH", "Use this libcrypto, or the one in PATH/lib", Hint::file},
        {"seed", 0, "N", "Seed of the keys and messages, by default 1"},
        {"time", 't', "SECONDS", "Time budget, by default 10"},
        {"jobs", 'j', "N", "Threads, by default one for each core"},
        {"format", 0, "FORMAT", "Layout, by default table",
         Hint::one_of({"table", "json", "junit"})}};
    command.add_options(key_options("Use this private key, not seeded ones"));
    command.examples = {{"Check everything", "rsakit selftest"},
                        {"For a CI job", "rsakit selftest --format junit > selftest.xml"},
                        {"One kernel, with your key", "rsakit selftest --mul portable -k key.pem"}};
    command.run = run_selftest;
    return command;
}

}  // namespace rsakit::app
