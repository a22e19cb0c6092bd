// Commands as plain data. The parser, --help, the man page and the completions all read these.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "frame/arguments.hpp"

namespace rsakit::app {

/// What a value may be, for completion.
struct Hint {
    enum Kind {
        anything,
        file,
        variable,    ///< The name of an environment variable.
        word,        ///< One of `words`. The parser refuses any other, with a suggestion.
        suggested,   ///< One of `words`, or another spelling. The command checks it.
        multiplier,  ///< These three are names from the registry. The engine checks them.
        reduction,
        strategy,
    };

    Hint(Kind of = anything) : kind(of) {}
    static Hint one_of(std::vector<std::string> words);

    /// The words or algorithm names to offer; empty for the other kinds.
    std::vector<std::string> candidates() const;

    Kind kind;
    std::vector<std::string> words;
};

struct Option {
    std::string name;   ///< Without the dashes. Arguments knows the option by this name.
    char letter;        ///< 0 if it has no short form.
    std::string value;  ///< Its name in the help: empty for a flag, "[CERT]" if it is optional.
    std::string help;
    Hint hint = {};
    bool repeatable = false;
};

struct Positional {
    enum Count { one, optional, any };

    std::string name;
    std::string help;
    Hint hint = {};
    Count count = one;
};

struct Example {
    std::string purpose;
    std::string line;
};

/// Subcommands inherit a command's options, unless it has positionals: its options are about those.
struct Command {
    std::string name;
    std::string summary;      ///< One line, with a capital and no full stop.
    std::string description;  ///< Paragraphs, separated by "\n". The help wraps them.
    std::vector<Positional> positionals;
    std::vector<Option> options;
    std::vector<Example> examples;
    std::vector<Command> subcommands;
    /// Reports failure by throwing Error, whose code becomes the exit code.
    std::function<void(const Arguments&)> run;

    void add_options(const std::vector<Option>& more);
    /// Whether a first word is for its positionals, as it names none of its subcommands.
    bool takes_as_argument(const std::string& word) const;
};

/// A command with the ones above it, from the program down. They must outlive it.
class CommandPath {
public:
    explicit CommandPath(const Command& program) : commands_{&program} {}

    const Command& command() const noexcept { return *commands_.back(); }
    CommandPath below(const Command& subcommand) const;
    /// Throws a usage error if there is no such subcommand.
    CommandPath below(const std::string& name) const;
    /// This path and all that extend it, parents first.
    std::vector<CommandPath> tree() const;

    /// "rsakit calc mul".
    std::string name() const;
    /// The command's own options, then the inherited ones.
    std::vector<const Option*> options() const;

private:
    std::vector<const Command*> commands_;
};

}  // namespace rsakit::app
