#include <rsakit/options.hpp>

#include "commands/lab.hpp"
#include "engine/registry.hpp"
#include "io/json.hpp"
#include "io/output.hpp"
#include "io/table.hpp"

namespace rsakit::app {
namespace {

template <class SpecType>
const engine::Spec* find_spec(const std::vector<SpecType>& specs, const std::string& name) {
    for (const SpecType& spec : specs) {
        if (spec.name == name) return &spec;
    }
    return nullptr;
}

/// `auto` has no spec of its own, so it gets an empty one.
engine::Spec spec_of(const AlgorithmInfo& algorithm) {
    const engine::Spec* spec = nullptr;
    if (algorithm.kind == "mul") spec = find_spec(engine::multipliers(), algorithm.name);
    if (algorithm.kind == "reduce") spec = find_spec(engine::reductions(), algorithm.name);
    if (algorithm.kind == "exp") spec = find_spec(engine::strategies(), algorithm.name);
    return spec != nullptr ? *spec : engine::Spec{};
}

std::string as_json() {
    std::vector<std::string> records;
    for (const AlgorithmInfo& algorithm : algorithms()) {
        const engine::Spec spec = spec_of(algorithm);
        std::vector<std::string> parameters;
        parameters.reserve(spec.parameters.size());
        for (const engine::Parameter& parameter : spec.parameters) {
            parameters.push_back(io::JsonObject()
                                     .string("name", parameter.name)
                                     .string("default", parameter.default_value)
                                     .string("range", parameter.range())
                                     .string("summary", parameter.summary)
                                     .text());
        }
        records.push_back(io::JsonObject()
                              .string("kind", algorithm.kind)
                              .string("name", algorithm.name)
                              .boolean("constant_time", algorithm.constant_time)
                              .boolean("available", algorithm.available)
                              .string("summary", algorithm.summary)
                              .string("source", spec.source)
                              .raw("parameters", io::json_array(parameters))
                              .text());
    }
    return io::json_array(records, io::JsonLayout::line_each) + '\n';
}

std::string as_table() {
    io::Table table({{"option"}, {"name"}, {"timing"}, {"summary"}});
    for (const AlgorithmInfo& algorithm : algorithms()) {
        table.add({"--" + algorithm.kind, algorithm.name,
                   algorithm.constant_time ? "constant" : "variable",
                   algorithm.summary + (algorithm.available ? "" : " (not on this CPU)")});
        for (const engine::Parameter& parameter : spec_of(algorithm).parameters) {
            table.add(
                {"",
                 "  :" + std::string(parameter.name) + "=" + std::string(parameter.default_value),
                 "", "  " + std::string(parameter.summary) + " (" + parameter.range() + ")"});
        }
    }
    return table.text();
}

}  // namespace

Command list_command() {
    Command command;
    command.name = "list";
    command.summary = "List the algorithms that --mul, --exp and --reduce take";
    command.description =
        "A choice is name[:key=value...], as in --exp=m-ary:m=27. Each parameter is shown with its "
        "default. 'auto' picks the fastest safe choice for this CPU.";
    command.options = {
        {"format", 0, "FORMAT", "Layout, by default a table", Hint::one_of({"table", "json"})}};
    command.examples = {{"Name the algorithms that keep secrets",
                         "rsakit list --format json | jq -r '.[] | select(.constant_time).name'"}};
    command.run = [](const Arguments& arguments) {
        io::print(arguments.text("format") == "json" ? as_json() : as_table());
    };
    return command;
}

}  // namespace rsakit::app
