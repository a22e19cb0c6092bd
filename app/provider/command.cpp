#include "provider/command.hpp"

#include <unistd.h>

#include <climits>
#include <cstdlib>

#include <rsakit/error.hpp>

#include "frame/arithmetic.hpp"
#include "io/output.hpp"
#include "provider/cache.hpp"
#include "provider/config_file.hpp"
#include "provider/in_place.hpp"
#include "provider/status.hpp"

namespace rsakit::app {
namespace {

std::vector<Option> setting_options() {
    return {{"mul", 0, "NAME", "A constant-time multiplication kernel", Hint::multiplier},
            {"exp", 0, "NAME", "A constant-time exponentiation strategy", Hint::strategy},
            {"trace", 0, "", "Have the provider report each operation on standard error"}};
}

ProviderSettings chosen_settings(const Arguments& arguments) {
    return {chosen_arithmetic(arguments), arguments.has("trace")};
}

Option base_option() {
    return {"base", 0, "FILE",
            "The openssl.cnf whose policy holds, or 'none' (default: that of OPENSSL_CONF, or else "
            "each program's own)",
            Hint::file};
}

Option edited_file_option() {
    return {"base", 0, "FILE", "The openssl.cnf to edit (default: the system's)", Hint::file};
}

/// Empty where OPENSSL_CONF names a file that is empty or missing.
std::optional<Base> chosen_base(const Arguments& arguments) {
    if (arguments.has("base"))
        return arguments.text("base") == "none" ? Base{Base::none}
                                                : Base::named(arguments.text("base"));
    const char* named = std::getenv("OPENSSL_CONF");
    if (named == nullptr) return Base::of_each_program();
    if (*named == '\0') return Base{Base::none};
    struct stat file = {};
    if (stat(named, &file) != 0 ? errno == ENOENT : S_ISREG(file.st_mode) && file.st_size == 0)
        return std::nullopt;
    return Base::named(named);
}

void write_configuration(const Arguments& arguments) {
    const std::string path = arguments.text("output", "-");
    std::optional<Base> base = chosen_base(arguments);
    if (!base) {
        throw Error(ErrorCode::usage,
                    "OPENSSL_CONF names " + io::quote_path(config_in_force()) +
                        ", which is empty or missing, as it is once '>' has overwritten it; name "
                        "the policy with --base FILE or --base none, or unset the variable");
    }
    // A file that is written again keeps its policy.
    if (base->kind == Base::own) base = base_of_our_file(path).value_or(*base);
    io::protect(base->path);
    io::OutputRules rules;
    rules.replace = arguments.force();
    rules.durable = true;
    // OpenSSL passes in silence over a file that a service may not read, and this has no secret.
    umask(022);
    io::Output output(path, rules);
    output.write(provider_configuration(*base, chosen_settings(arguments)));
    output.commit();
}

/// Points into `words`.
std::vector<char*> argument_vector(std::vector<std::string>& words) {
    std::vector<char*> argv;
    argv.reserve(words.size() + 1);
    for (std::string& word : words) argv.push_back(word.data());
    argv.push_back(nullptr);
    return argv;
}

void run_with_provider(const Arguments& arguments) {
    std::vector<std::string> words = arguments.positionals;
    if (words.empty())
        throw Error(ErrorCode::usage, "name a command, as in 'rsakit provider run -- nginx'");
    const std::string path = keep_in_cache(provider_configuration(
        chosen_base(arguments).value_or(Base{Base::none}), chosen_settings(arguments)));
    if (setenv("OPENSSL_CONF", path.c_str(), 1) == 0)
        execvp(words[0].c_str(), argument_vector(words).data());
    io::fail("run", io::quote_path(words[0]));
}

void show_status(const Arguments& arguments) {
    std::vector<std::string> words = arguments.positionals;
    if (!words.empty()) {
        arguments.refuse({"pid"}, "does not go with a command");
        return print_command_status(argument_vector(words).data());
    }
    if (const auto process = arguments.number("pid", 1, INT_MAX))
        return print_process_status(static_cast<pid_t>(*process));
    print_provider_status();
}

Command enable_command() {
    Command command;
    command.name = "enable";
    command.summary = "Switch the provider on in an openssl.cnf";
    command.description =
        "It adds marked lines to the file, once it has seen OpenSSL start on a copy with them. The "
        "file keeps its policy, its owner and its mode. Restart a service to reach it.";
    command.options = {edited_file_option()};
    command.add_options(setting_options());
    command.examples = {{"Switch it on in a file of your own",
                         ": > my.cnf && rsakit provider enable --base my.cnf"}};
    command.run = [](const Arguments& arguments) {
        enable_provider(arguments.text("base", system_config()), chosen_settings(arguments));
    };
    return command;
}

Command disable_command() {
    Command command;
    command.name = "disable";
    command.summary = "Take out what 'enable' added";
    command.description = "The file is then as it was, byte for byte, but for your own changes.";
    command.options = {edited_file_option()};
    command.examples = {{"Switch it on, and off again",
                         ": > my.cnf && rsakit provider enable --base my.cnf && "
                         "rsakit provider disable --base my.cnf"}};
    command.run = [](const Arguments& arguments) {
        disable_provider(arguments.text("base", system_config()));
    };
    return command;
}

Command config_command() {
    Command command;
    command.name = "config";
    command.summary = "Write a file for OPENSSL_CONF that switches the provider on";
    command.description =
        "The file holds no policy: each program reads its base when it starts. An algorithm that "
        "you name runs wherever it can, even where it is slower than OpenSSL's.";
    command.options = {base_option(),
                       {"output", 'o', "FILE", "Write to FILE, not standard output", Hint::file}};
    command.add_options(setting_options());
    command.examples = {{"Write the file", "rsakit provider config -o rsakit.cnf"}};
    command.run = write_configuration;
    return command;
}

Command status_command() {
    Command command;
    command.name = "status";
    command.summary = "Say whether OpenSSL's RSA runs on rsakit";
    command.description =
        "OpenSSL says nothing when a provider fails to load. This starts it as another program "
        "would in this environment, and signs. Given a command, it runs that, and counts its "
        "operations. It exits with 1, and says why, unless rsakit did some work.";
    command.positionals = {
        {"COMMAND", "A command and its arguments, after --", Hint::file, Positional::any}};
    command.options = {{"pid", 0, "N", "Say only whether the provider is loaded in this process"}};
    command.examples = {{"Try a file", "OPENSSL_CONF=$PWD/rsakit.cnf rsakit provider status"}};
    command.run = show_status;
    return command;
}

Command run_command() {
    Command command;
    command.name = "run";
    command.summary = "Run a command with the provider on";
    command.description =
        "It keeps the configuration in ~/.cache/rsakit, or for root in /run/rsakit, sets "
        "OPENSSL_CONF, and becomes the command, so the exit code is the command's.";
    command.positionals = {
        {"COMMAND", "The command and its arguments, after --", Hint::file, Positional::any}};
    command.options = {base_option()};
    command.add_options(setting_options());
    command.examples = {
        {"See which operations rsakit takes",
         "rsakit provider run --trace -- openssl dgst -sign key.pem -hex report.pdf"}};
    command.run = run_with_provider;
    return command;
}

}  // namespace

Command provider_command() {
    Command command;
    command.name = "provider";
    command.summary = "Run the RSA of programs that use OpenSSL on rsakit";
    command.description =
        "rsakit comes with a provider for OpenSSL 3.0 and later. nginx, Python, Node and other "
        "programs load it from a configuration file, and need no other change. It takes an "
        "operation where it is faster, and leaves the rest to OpenSSL.";
    command.examples = {
        {"Time OpenSSL with it", "rsakit provider run -- openssl speed -seconds 1 rsa2048"},
        {"Write a file for OPENSSL_CONF", "rsakit provider config -o rsakit.cnf"},
    };
    command.subcommands = {enable_command(), disable_command(), config_command(), status_command(),
                           run_command()};
    return command;
}

}  // namespace rsakit::app
