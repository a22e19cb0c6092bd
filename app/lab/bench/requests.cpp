#include "bench/requests.hpp"

#include <algorithm>

#include <rsakit/error.hpp>
#include <rsakit/wording.hpp>

#include "bench/lists.hpp"
#include "ec/parameters.hpp"
#include "engine/engine.hpp"
#include "io/messages.hpp"
#include "num/expression.hpp"
#include "rsa/key/keys.hpp"

namespace rsakit::bench {
namespace {

using app::Arguments;

constexpr std::size_t max_product_bits = std::size_t{1} << 20;
constexpr std::size_t min_modexp_bits = 16;
constexpr std::size_t max_batch = 1024;

std::vector<std::size_t> sizes(const Arguments& arguments, const char* usual, std::size_t min,
                               std::size_t max) {
    return expand_numbers(arguments.text("bits", usual), "--bits", min, max, Stride::doubling);
}

std::vector<std::size_t> key_sizes(const Arguments& arguments, const char* usual) {
    return sizes(arguments, usual, min_modulus_bits, max_modulus_bits);
}

std::vector<std::string> names_of(const std::vector<Op>& ops) {
    std::vector<std::string> names;
    names.reserve(ops.size());
    for (const Op op : ops) names.emplace_back(op_name(op));
    return names;
}

/// `all` stands for the usual ones. The others run only if they are named.
std::vector<Op> operations(const Arguments& arguments, const std::vector<Op>& usual,
                           const std::vector<Op>& others = {}) {
    std::vector<Op> possible = usual;
    possible.insert(possible.end(), others.begin(), others.end());
    const std::vector<std::string> names = names_of(possible);
    std::vector<Op> chosen;
    for (const std::string& name :
         expand_choices(arguments.text("op", "all"), "--op", names_of(usual))) {
        const auto found = std::find(names.begin(), names.end(), name);
        if (found == names.end()) {
            throw Error(ErrorCode::usage, "--op takes " + list_alternatives(names) + ", not " +
                                              quote(name) + suggestion(name, names));
        }
        const Op op = possible[static_cast<std::size_t>(found - names.begin())];
        if (std::find(chosen.begin(), chosen.end(), op) == chosen.end()) chosen.push_back(op);
    }
    return chosen;
}

/// One algorithm of a list. `named` is what the user has insisted on: its name, or "auto" if it
/// only came in through `all`.
struct Item {
    std::string name, named;
};

std::vector<Item> items_in(const std::string& list, const std::string& option,
                           const std::vector<std::string>& all) {
    std::vector<Item> items;
    for (const std::string& choice : expand_choices(list, option, {"all"})) {
        if (choice == "all") {
            for (const std::string& name : all) items.push_back({name, "auto"});
        } else {
            items.push_back({choice, choice});
        }
    }
    return items;
}

bool can_run(const Options& options) {
    try {
        const engine::Engine checked(options);
        return true;
    } catch (const Error&) {
        return false;
    }
}

/// Every combination of the three lists. One that cannot run is an error if what was named rules it
/// out, and is left out if only `all` does.
std::vector<Options> methods(const Arguments& arguments, const char* usual_mul,
                             const char* usual_exp) {
    std::vector<std::string> all_reductions;
    for (const auto& spec : engine::reductions()) all_reductions.emplace_back(spec.name);
    const auto muls = items_in(arguments.text("mul", usual_mul), "--mul", all_multipliers());
    const auto exps = items_in(arguments.text("exp", usual_exp), "--exp", all_strategies());
    const auto reductions = items_in(arguments.text("reduce", "auto"), "--reduce", all_reductions);
    require_few_rows(muls.size() * exps.size() * reductions.size());

    std::vector<Options> all;
    for (const Item& mul : muls) {
        for (const Item& reduce : reductions) {
            for (const Item& exp : exps) {
                const engine::Engine checked(options_for(mul.named, exp.named, reduce.named));
                Options options = options_for(mul.name, exp.name, reduce.name);
                options.crt = !arguments.has("no-crt");
                if (can_run(options)) all.push_back(options);
            }
        }
    }
    return all;
}

std::vector<Task> tasks(const std::vector<Op>& ops, const std::vector<std::size_t>& bits) {
    std::vector<Task> all;
    for (const Op op : ops) {
        for (const std::size_t size : bits) all.push_back({op, size});
    }
    return all;
}

/// Each task with each number of primes that its size allows. One that no size allows is an error.
std::vector<Task> with_primes(const Arguments& arguments, const std::vector<Task>& tasks) {
    const std::vector<std::size_t> counts = expand_numbers(
        arguments.text("primes", "2"), "--primes", 2, max_primes(max_modulus_bits), Stride::by_one);
    require_few_rows(tasks.size() * counts.size());
    std::vector<Task> all;
    std::size_t most = 2;
    for (Task task : tasks) {
        most = std::max(most, max_primes(task.bits));
        for (const std::size_t count : counts) {
            task.primes = count;
            if (count <= max_primes(task.bits)) all.push_back(task);
        }
    }
    if (*std::max_element(counts.begin(), counts.end()) > most) {
        throw Error(ErrorCode::usage, "keys of these sizes have at most " + std::to_string(most) +
                                          " primes; lower --primes or raise --bits");
    }
    return all;
}

Sweep sweep_of(const Arguments& arguments, std::vector<Task> all, std::vector<Options> options) {
    return {std::move(all), std::move(options), {}, arguments.text("baseline")};
}

std::vector<std::string> curve_names() {
    std::vector<std::string> names;
    for (const ec::Parameters& curve : ec::named_curves()) names.push_back(curve.name);
    return names;
}

std::vector<Task> curve_tasks(const Arguments& arguments) {
    std::vector<Task> all;
    for (const std::string& name :
         expand_choices(arguments.text("curve", "all"), "--curve", curve_names())) {
        const ec::Parameters& curve = ec::find_curve(name);
        all.push_back({Op::ecmul, curve.p.bit_length(), curve.name});
    }
    return all;
}

}  // namespace

Sweep rsa_sweep(const Arguments& arguments) {
    std::vector<Task> all = tasks(
        operations(arguments, {Op::sign, Op::decrypt, Op::verify, Op::encrypt}, {Op::load_verify}),
        key_sizes(arguments, "2048,3072,4096"));
    const auto too_small = std::remove_if(all.begin(), all.end(), [](const Task& task) {
        return (task.op == Op::decrypt || task.op == Op::encrypt) && task.bits < min_oaep_bits;
    });
    if (too_small != all.end()) {
        const std::string problem =
            "OAEP needs a key of " + std::to_string(min_oaep_bits) + " bits for this message";
        if (arguments.text("op", "all") != "all")
            throw Error(ErrorCode::usage, problem + "; raise --bits");
        app::io::note(problem + ", so smaller keys only sign and verify");
        all.erase(too_small, all.end());
    }
    Sweep sweep =
        sweep_of(arguments, with_primes(arguments, all), methods(arguments, "auto", "auto"));
    if (arguments.has("batch")) {
        sweep.batches =
            expand_numbers(arguments.text("batch"), "--batch", 1, max_batch, Stride::by_one);
    }
    return sweep;
}

Sweep keygen_sweep(const Arguments& arguments) {
    return sweep_of(arguments,
                    with_primes(arguments, tasks({Op::keygen}, key_sizes(arguments, "2048"))),
                    methods(arguments, "auto", "auto"));
}

Sweep mul_sweep(const Arguments& arguments) {
    return sweep_of(arguments,
                    tasks(operations(arguments, {Op::mul, Op::square}),
                          sizes(arguments, "256..8192", 1, max_product_bits)),
                    methods(arguments, "all", "auto"));
}

Sweep exp_sweep(const Arguments& arguments) {
    std::vector<Task> all =
        tasks({Op::modexp}, sizes(arguments, "2048", min_modexp_bits, engine::max_bits));
    if (arguments.has("exponent")) {
        const Nat exponent = evaluate(arguments.text("exponent"), engine::max_bits, "--exponent");
        for (Task& task : all) task.exponent = exponent;
    }
    return sweep_of(arguments, all, methods(arguments, "auto", "all"));
}

Sweep ec_sweep(const Arguments& arguments) {
    const std::vector<Task> curves = curve_tasks(arguments);
    if (!arguments.has("bits"))
        return sweep_of(arguments, curves, methods(arguments, "auto", "auto"));

    arguments.refuse({"curve"}, "and --bits both choose curves; give one of them");
    std::vector<Task> chosen;
    for (const std::size_t bits : sizes(arguments, "", 1, engine::max_bits)) {
        const std::size_t before = chosen.size();
        std::copy_if(curves.begin(), curves.end(), std::back_inserter(chosen),
                     [bits](const Task& task) { return task.bits == bits; });
        if (chosen.size() != before) continue;

        throw Error(ErrorCode::usage, "no curve has " + std::to_string(bits) + " bits; there is " +
                                          list_alternatives(curve_names()));
    }
    return sweep_of(arguments, chosen, methods(arguments, "auto", "auto"));
}

std::vector<Sweep> overview() {
    const Arguments none;
    Sweep powers{tasks({Op::modexp}, {2048}), {}};
    for (const char* exp : {"binary-l2r", "m-ary:m=64", "vlnw:l=6", "fixed-window", "ladder"}) {
        powers.methods.push_back(options_for("auto", exp));
    }
    return {{tasks({Op::sign, Op::verify}, {2048, 3072, 4096}), {options_for("auto")}},
            {tasks({Op::mul}, {2048}), methods(none, "all", "auto")},
            powers};
}

std::vector<Case> leakage_cases(const Arguments& arguments) {
    arguments.refuse({"peer"}, "does not apply: the leakage test races no peer");
    std::vector<Options> all = methods(arguments, "auto", "auto");
    if (!arguments.has("mul") && !arguments.has("exp")) {
        all = methods(arguments, "auto", "all");
        // Every sample plans anew, so a search for a chain would take all the time.
        for (Options& options : all) {
            if (options.exp == "addition-chain") options.exp += ":effort=0";
        }
        const std::string usual = engine::Engine(all[0]).multiplier_choice().text();
        for (const std::string& mul : all_multipliers()) {
            if (mul != usual && !arguments.has("reduce")) all.push_back(options_for(mul));
        }
    }
    std::vector<Case> cases;
    for (const Task& task : tasks({Op::decrypt}, key_sizes(arguments, "1024"))) {
        require_few_rows(cases.size() + all.size());
        for (const Options& options : all) {
            Case& what = cases.emplace_back(Case{task, our_name, options});
            // At the usual size, a product that works bit by bit would get too few samples.
            if (!arguments.has("bits") && options.mul.rfind("big-ones", 0) == 0) {
                what.task.bits = min_modulus_bits;
            }
        }
    }
    return cases;
}

}  // namespace rsakit::bench
