// The only file that includes CLI11, which is slow to compile. CLI11 splits the options from the
// rest. Values are checked here, because it reads 0100 as octal.
#include "frame/parse.hpp"

#include <algorithm>
#include <cctype>
#include <cstring>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <rsakit/error.hpp>
#include <rsakit/wording.hpp>

namespace rsakit::app {
namespace {

[[noreturn]] void misused(const CommandPath& path, const std::string& problem) {
    throw Error(ErrorCode::usage, problem + "; see '" + path.name() + " --help'");
}

/// "-" is standard input, and "-5" is left for the command to judge as a number.
bool looks_like_option(const std::string& word) {
    return word.size() > 1 && word[0] == '-' && !std::isdigit(static_cast<unsigned char>(word[1]));
}

/// Whether `word` is an option, of this command or one below it, whose value is the next word.
bool awaits_value(const CommandPath& path, const std::string& word) {
    for (const CommandPath& below : path.tree()) {
        for (const Option* option : below.options()) {
            const bool named =
                word == "--" + option->name || word == std::string{'-', option->letter};
            if (named && !option->value.empty()) return true;
        }
    }
    return false;
}

/// CLI11 reads a meaning into how a word ends: "[a,b]" is a list, "{}" is no value, and "--label="
/// takes the next word. A NUL hides the end, and no argument holds one of its own.
std::string shielded(const std::string& word) {
    return !word.empty() && std::strchr("]}=", word.back()) != nullptr ? word + '\0' : word;
}

std::string as_typed(const std::string& word) {
    return word.substr(0, word.find('\0'));
}

/// CLI11 checks each option that it is told of against all the others, which would take as long as
/// loading a key. So it hears only of those that some word could name.
std::vector<const Option*> options_mentioned(const CommandPath& path,
                                             const std::vector<std::string>& words) {
    std::vector<const Option*> mentioned;
    for (const Option* option : path.options()) {
        const auto could_name = [option](const std::string& word) {
            if (word.size() < 2 || word[0] != '-') return false;
            return word.find(option->name) != std::string::npos ||
                   (word[1] != '-' && word.find(option->letter) != std::string::npos);
        };
        if (std::any_of(words.begin(), words.end(), could_name)) mentioned.push_back(option);
    }
    return mentioned;
}

void declare(CLI::App& parser, const Option& option) {
    std::string names = "--" + option.name;
    if (option.letter != 0) names += {',', '-', option.letter};
    const int least_values = option.value.rfind('[', 0) == 0 ? 0 : 1;
    CLI::Option* declared = option.value.empty()
                                ? parser.add_flag(names)
                                : parser.add_option(names)->expected(least_values, 1);
    declared->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)->allow_extra_args(false);
}

void check_word(const Hint& hint, const std::string& what, const std::string& value) {
    const std::vector<std::string>& words = hint.words;
    if (hint.kind != Hint::word || std::count(words.begin(), words.end(), value) != 0) return;
    throw Error(ErrorCode::usage, what + " is " + list_alternatives(words) + ", not " +
                                      quote(value) + suggestion(value, words));
}

[[noreturn]] void refuse_option(const CommandPath& path, const std::string& word) {
    // What follows the name is left out: it might be a passphrase, or the rest of a PEM key.
    const std::string name = word.substr(0, word[1] == '-' ? word.find_first_of("= \n") : 2);
    if (name == "-=") misused(path, "a flag takes no value; give it alone, or leave it out");
    std::vector<std::string> names;
    for (const Option* option : path.options()) names.push_back("--" + option->name);
    const std::string near = name.size() > 2 ? suggestion(name, names) : "";
    misused(path, "this command has no option " + quote(name) + near);
}

void add_values(const CommandPath& path, const Option& option,
                const std::vector<std::string>& values, Arguments& arguments) {
    const std::string name = "--" + option.name;
    const bool flag = option.value.empty();
    if (values.size() > 1 && !flag && !option.repeatable)
        misused(path, name + " is given more than once");
    for (const std::string& given : values) {
        const std::string value = as_typed(given);
        if (flag && value != "true")  // What CLI11 records for the flag alone.
            misused(path, name + " takes no value; give it alone, or leave it out");
        check_word(option.hint, name, value);
        arguments.add(option.name, value);
    }
}

std::vector<std::string> positionals_among(const CommandPath& path, std::vector<std::string> rest) {
    std::transform(rest.begin(), rest.end(), rest.begin(), as_typed);
    const auto mark = std::find(rest.begin(), rest.end(), "--");
    const auto unknown = std::find_if(rest.begin(), mark, looks_like_option);
    if (unknown != mark) refuse_option(path, *unknown);
    if (mark != rest.end()) rest.erase(mark);
    return rest;
}

void check_positionals(const CommandPath& path, const std::vector<std::string>& given) {
    std::size_t next = 0;
    for (const Positional& positional : path.command().positionals) {
        if (next == given.size() && positional.count == Positional::one) {
            misused(path, path.name() + " needs " + positional.name);
        }
        const std::size_t end =
            positional.count == Positional::any ? given.size() : std::min(next + 1, given.size());
        for (; next < end; ++next) check_word(positional.hint, positional.name, given[next]);
    }
    if (next == given.size()) return;
    // A pattern after -k, as in -k team/*.pub, leaves all its files but the first here.
    const std::vector<Option>& options = path.command().options;
    const bool takes_keys = std::any_of(options.begin(), options.end(), [](const Option& option) {
        return option.letter == 'k' && option.repeatable;
    });
    misused(path, "unexpected argument " + quote(given[next]) +
                      (takes_keys ? "; each file of keys needs a -k of its own" : ""));
}

}  // namespace

CommandPath find_command(const Command& program, std::vector<std::string>& words) {
    CommandPath path(program);
    auto word = words.begin();
    while (word < words.end() && !path.command().subcommands.empty()) {
        if (looks_like_option(*word)) {
            word += word + 1 < words.end() && awaits_value(path, *word) ? 2 : 1;
        } else if (path.command().takes_as_argument(*word)) {
            break;
        } else {
            path = path.below(*word);
            word = words.erase(word);
        }
    }
    return path;
}

Arguments parse_arguments(const CommandPath& path, const std::vector<std::string>& words) {
    CLI::App parser;
    parser.set_help_flag();
    parser.allow_extras();
    const std::vector<const Option*> options = options_mentioned(path, words);
    for (const Option* option : options) declare(parser, *option);
    std::vector<std::string> last_first(words.size());
    std::transform(words.rbegin(), words.rend(), last_first.begin(), shielded);
    try {
        parser.parse(std::move(last_first));
    } catch (const CLI::ArgumentMismatch&) {
        // Any word is taken as a value, so only the last option can lack one.
        const std::string& last = words.back();
        misused(path, (last[1] == '-' ? last : std::string{'-', last.back()}) + " needs a value");
    } catch (const CLI::ParseError& error) {
        misused(path, error.what());
    }

    Arguments arguments;
    for (const Option* option : options)
        add_values(path, *option, parser.get_option("--" + option->name)->results(), arguments);
    arguments.positionals = positionals_among(path, parser.remaining());
    if (!arguments.has("help") && !arguments.has("version")) {
        check_positionals(path, arguments.positionals);
    }
    return arguments;
}

}  // namespace rsakit::app
