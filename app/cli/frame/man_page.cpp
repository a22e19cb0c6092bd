#include <rsakit/version.hpp>

#include "frame/help.hpp"

namespace rsakit::app {
namespace {

struct Definition {
    const char* term;
    const char* meaning;
};

constexpr Definition exit_statuses[] = {
    {"0", "Success."},
    {"1",
     "The answer is no: a bad signature or token, a failed decryption, a finding of check, a sure "
     "loss in bench compare, or a provider that is not in use."},
    {"2", "Wrong usage, input past a limit, or a long job that was not forced."},
    {"3", "A key or a passphrase is missing or unusable, or check could not test a key."},
    {"4", "Input or output failed, the output file exists, or memory ran out."},
    {"5", "A self-check failed and its result was withheld, or selftest found a mismatch."}};

constexpr const char* exit_status_note =
    "When several files fail, a bad signature decides the status, or else the first failure. Once "
    "provider run has started a program, the status is that program's.";

constexpr const char* variables_note =
    "A key or a passphrase is taken from a variable only if an option names it, as --key-env and "
    "--pass-env do.";

constexpr Definition variables[] = {
    {"OPENSSL_CONF",
     "OpenSSL's configuration file. The provider command reads it, and sets it for a program that "
     "it runs."},
    {"OPENSSL_MODULES", "The folder in which OpenSSL and provider status look for a provider."},
    {"OPENSSL_ia32cap",
     "Hides features of an x86 CPU from OpenSSL, but not from rsakit. The report of bench names "
     "its value."},
    {"TERM", "If it is dumb, no progress is drawn."},
    {"TMPDIR", "Where bench keeps the files of the commands that it times; by default /tmp."},
    {"XDG_CACHE_HOME, HOME",
     "The provider command keeps the configuration for a program that it runs in "
     "$XDG_CACHE_HOME/rsakit, or else in $HOME/.cache/rsakit. Where other users cannot read "
     "that, root's goes in /run/rsakit."}};

/// One line of roff text. The \& keeps a leading dot from starting a request.
std::string roff(const std::string& text) {
    std::string line = "\\&";
    for (const char c : text) {
        if (c == '\\')
            line += "\\e";
        else if (c == '-')
            line += "\\-";
        else if (c == '\'')
            line += "\\(aq";
        else if (c == '^')
            line += "\\(ha";
        else if (c == '\n')
            line += "\n.PP\n\\&";
        else
            line += c;
    }
    return line + '\n';
}

std::string tagged_paragraph(const std::string& term, const std::string& meaning) {
    return ".TP\n.B " + roff(term) + roff(meaning);
}

std::string own_arguments(const Command& command) {
    std::string text;
    for (const Positional& positional : command.positionals) {
        text += tagged_paragraph(positional.name, with_choices(positional.help, positional.hint));
    }
    for (const Option& option : command.options) {
        text += tagged_paragraph(spelling(option), with_choices(option.help, option.hint));
    }
    return text;
}

std::string examples(const Command& command) {
    std::string text;
    for (const Example& example : command.examples) {
        text += ".PP\n" + roff(example.purpose + ":") + ".RS\n.EX\n" + roff(example.line) +
                ".EE\n.RE\n";
    }
    return text;
}

}  // namespace

std::string man_page(const Command& program) {
    const CommandPath top(program);
    std::string page = std::string(".TH RSAKIT 1 \"\" \"rsakit ") + version() + "\"\n.nh\n.ad l\n";
    page += ".SH NAME\nrsakit \\- " + roff(program.summary);
    page += ".SH SYNOPSIS\n" + roff(synopsis(top));
    page += ".SH DESCRIPTION\n" + roff(program.description);
    page += ".SH OPTIONS\nEvery command takes these.\n" + own_arguments(program);
    page += ".SH COMMANDS\n";
    for (const CommandPath& path : top.tree()) {
        const Command& command = path.command();
        if (&command == &program) continue;
        page += ".SS " + roff(synopsis(path)) + roff(command.summary + ".");
        if (!command.description.empty()) page += ".PP\n" + roff(command.description);
        page += own_arguments(command) + examples(command);
    }
    page += ".SH EXIT STATUS\n";
    for (const auto& [code, meaning] : exit_statuses) page += tagged_paragraph(code, meaning);
    page += ".PP\n" + roff(exit_status_note) + ".SH ENVIRONMENT\n" + roff(variables_note);
    for (const auto& [name, meaning] : variables) page += tagged_paragraph(name, meaning);
    return page + ".SH EXAMPLES\n" + examples(program) +
           ".SH SEE ALSO\n.BR openssl (1),\n.BR age (1),\n.BR ssh\\-keygen (1)\n";
}

}  // namespace rsakit::app
