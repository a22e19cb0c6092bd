#include "frame/parse.hpp"

#include <getopt.h>

#include <algorithm>
#include <cctype>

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

/// The option that is spelt "--name" or "-n", in full; null if the command has none.
const Option* option_named(const CommandPath& path, const std::string& spelling) {
    for (const Option* option : path.options()) {
        if (spelling == "--" + option->name || spelling == std::string{'-', option->letter})
            return option;
    }
    return nullptr;
}

/// Whether `word` is an option, of this command or one below it, whose value is the next word.
bool awaits_value(const CommandPath& path, const std::string& word) {
    for (const CommandPath& below : path.tree()) {
        const Option* option = option_named(below, word);
        if (option != nullptr && !option->value.empty()) return true;
    }
    return false;
}

/// What getopt_long returns, besides a letter.
enum Code { no_more = -1, plain_word = 1, long_option = 2, no_value = ':', unknown = '?' };

/// A command's options, as getopt_long takes them.
struct Syntax {
    explicit Syntax(const CommandPath& path) {
        for (const Option* option : path.options()) {
            const bool flag = option->value.empty();
            names.push_back({option->name.c_str(), flag ? optional_argument : required_argument,
                             nullptr, long_option});
            if (option->letter != 0) letters += option->letter + std::string(flag ? "" : ":");
        }
        names.push_back({});
        // A negative number comes back whole, as a digit with the rest for its value.
        for (char digit = '0'; digit <= '9'; ++digit) {
            if (letters.find(digit) == std::string::npos) letters += {digit, ':', ':'};
        }
    }

    std::string letters = "-:";  ///< Keep the words in their order, and print no errors.
    std::vector<::option> names;
};

void check_word(const Hint& hint, const std::string& what, const std::string& value) {
    const std::vector<std::string>& words = hint.words;
    if (hint.kind != Hint::word || std::count(words.begin(), words.end(), value) != 0) return;
    throw Error(ErrorCode::usage, what + " is " + list_alternatives(words) + ", not " +
                                      quote(value) + suggestion(value, words));
}

[[noreturn]] void refuse_option(const CommandPath& path, const std::string& spelling) {
    // What follows the name is left out: it might be the rest of a PEM key.
    const std::string name = spelling.substr(0, spelling.find_first_of(" \n"));
    std::vector<std::string> names;
    for (const Option* option : path.options()) names.push_back("--" + option->name);
    const std::string near = name.size() > 2 ? suggestion(name, names) : "";
    misused(path, "this command has no option " + quote(name) + near);
}

/// Adds what getopt_long has just found in `word`.
void take(const CommandPath& path, int code, const std::string& word, Arguments& arguments) {
    // A long option is looked up as it was typed. getopt_long would take any abbreviation, whose
    // meaning the next new option could change.
    const int letter = code == no_value || code == unknown ? optopt : code;
    const std::string spelling = word.rfind("--", 0) == 0
                                     ? word.substr(0, word.find('='))
                                     : std::string{'-', static_cast<char>(letter)};
    const Option* option = option_named(path, spelling);
    const bool negative_number = option == nullptr && code >= '0' && code <= '9' && code == word[1];
    if (code == plain_word || negative_number) {
        arguments.positionals.push_back(word);
        return;
    }
    if (option == nullptr) refuse_option(path, spelling);
    if (code == no_value) misused(path, spelling + " needs a value");

    const std::string name = "--" + option->name;
    if (option->value.empty()) {
        if (word.rfind(spelling + '=', 0) == 0 && word != name + "=true")
            misused(path, spelling + " takes no value; give it alone, or leave it out");
        arguments.add(option->name, "");
        return;
    }
    if (arguments.has(option->name) && !option->repeatable)
        misused(path, name + " is given more than once");
    check_word(option->hint, name, optarg);
    arguments.add(option->name, optarg);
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
    if (next < given.size()) misused(path, "unexpected argument " + quote(given[next]));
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

Arguments parse_arguments(const CommandPath& path, std::vector<std::string> words) {
    words.insert(words.begin(), path.name());
    std::vector<char*> argv(words.size() + 1);
    std::transform(words.begin(), words.end(), argv.begin(),
                   [](std::string& word) { return word.data(); });

    const Syntax syntax(path);
    Arguments arguments;
    for (optind = 1;;) {
        const char* word = argv[static_cast<std::size_t>(optind)];
        const int code = getopt_long(static_cast<int>(words.size()), argv.data(),
                                     syntax.letters.c_str(), syntax.names.data(), nullptr);
        if (code == no_more) break;
        take(path, code, word, arguments);
    }
    // What follows "--".
    arguments.positionals.insert(arguments.positionals.end(), words.begin() + optind, words.end());
    if (!arguments.has("help") && !arguments.has("version")) {
        check_positionals(path, arguments.positionals);
    }
    return arguments;
}

}  // namespace rsakit::app
