#include <new>

#include <rsakit/error.hpp>
#include <rsakit/version.hpp>
#include <rsakit/wording.hpp>

#include "frame/help.hpp"
#include "frame/parse.hpp"
#include "io/messages.hpp"
#include "io/output.hpp"
#include "io/process.hpp"
#include "ossl/startup.hpp"
#include "program.hpp"

namespace rsakit::app {
namespace {

int exit_code(ErrorCode code) {
    switch (code) {
        case ErrorCode::rejected:
            return 1;
        case ErrorCode::usage:
            return 2;
        case ErrorCode::key:
            return 3;
        case ErrorCode::io:
            return 4;
        case ErrorCode::self_check:
            break;
    }
    return 5;
}

[[noreturn]] void ask_for_command(const CommandPath& path) {
    std::vector<std::string> names;
    for (const Command& subcommand : path.command().subcommands) names.push_back(subcommand.name);
    throw Error(ErrorCode::usage, "name a command: " + list_alternatives(names) + "; see '" +
                                      path.name() + " --help'");
}

void run(std::vector<std::string> words) {
    const Command program = describe_program(words.empty() ? "" : words.front());
    const CommandPath path = find_command(program, words);
    // These two start another program, which must get its limits and signals as they came.
    if (path.name() != "rsakit provider run" && path.name() != "rsakit provider status")
        io::prepare_process();
    const bool times_peers = path.name().rfind("rsakit bench", 0) == 0;
    if (!times_peers) ossl::prefer_quick_start();  // A peer is timed as it ships.
    const Arguments arguments = parse_arguments(path, words);
    io::set_verbosity(arguments.has("quiet"), arguments.has("verbose"));

    if (arguments.has("help")) {
        io::print(help_text(path));
    } else if (arguments.has("version")) {
        io::print(program.name + " " + version() + "\n");
    } else if (path.command().run) {
        path.command().run(arguments);
    } else {
        ask_for_command(path);
    }
    io::close_standard_output();
}

}  // namespace
}  // namespace rsakit::app

int main(int argc, char** argv) {
    using namespace rsakit;
    using namespace rsakit::app;
    try {
        run({argv + (argc > 0 ? 1 : 0), argv + argc});
        return 0;
    } catch (const Error& error) {
        io::complain(error.what());
        return exit_code(error.code());
    } catch (const std::bad_alloc&) {
        io::complain("out of memory");
        return exit_code(ErrorCode::io);
    } catch (const std::exception& error) {
        io::complain(std::string("internal error: ") + error.what());
        return exit_code(ErrorCode::self_check);
    }
}
