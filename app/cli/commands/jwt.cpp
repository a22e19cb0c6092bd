#include <unistd.h>

#include <ctime>

#include <rsakit/arithmetic.hpp>
#include <rsakit/text.hpp>

#include "batch/line_run.hpp"
#include "commands/everyday.hpp"
#include "frame/arithmetic.hpp"
#include "io/input.hpp"
#include "io/messages.hpp"
#include "io/output.hpp"
#include "jwt/options.hpp"
#include "keys/key_reader.hpp"

namespace rsakit::app {
namespace {

using jwt::max_token_size;

/// Whether the argument is a token or claims, where the name of their file belongs.
bool is_contents(const std::string& argument) {
    return (argument.find("eyJ") != std::string::npos || argument.rfind('{', 0) == 0) &&
           access(argument.c_str(), F_OK) != 0;
}

/// A token is a credential, so it must not come back in "cannot read ...".
void refuse_contents_as_name(const Arguments& arguments) {
    if (!is_contents(arguments.positional(0, "-"))) return;
    throw Error(ErrorCode::usage,
                "the argument names a file; pipe a token or claims to standard input");
}

/// In UTF-8. `if_unfit` is the error for input that is empty or too long.
std::string read_whole(io::Input& input, ErrorCode if_unfit) {
    const SecretBytes contents = input.read_up_to(max_token_size + 1);
    if (contents.size() > max_token_size)
        throw Error(if_unfit, input.name() + " is over the limit of 1 MiB");
    std::string text(ByteView(to_utf8(contents)).text());
    if (is_blank(text)) throw Error(if_unfit, input.name() + " is empty");
    return text;
}

/// With --lines, each line gets its answer; without, the whole input is one question.
void answer(const Arguments& arguments, const LineJob& job, ErrorCode if_unfit) {
    if (arguments.has("lines")) return answer_lines(arguments, job);
    arguments.refuse({"jobs", "json"}, "applies only with --lines");
    io::Input input(arguments.positional(0, "-"));
    io::OutputRules rules;
    rules.replace = arguments.force();
    rules.owner_only = job.is_secret;
    io::Output output(arguments.text("output", "-"), rules);

    std::vector<Line> whole = {{1, read_whole(input, if_unfit)}};
    job.work(whole);
    const Line& result = whole.front();
    if (result.failure) throw Error(*result.failure);
    for (const std::string& warning : result.warnings) io::warn(warning);
    output.write(result.answer + '\n');
    output.commit();
}

void run_sign(const Arguments& arguments) {
    refuse_contents_as_name(arguments);
    const jwt::Signer signer = jwt::signer_for(arguments);
    LineJob job = {max_token_size, arithmetic_of(signer.key).batch_size, /*is_text=*/true};
    job.is_secret = true;
    job.work = [&](std::vector<Line>& lines) { signer.sign(lines, std::time(nullptr)); };
    answer(arguments, job, ErrorCode::usage);
}

void run_verify(const Arguments& arguments) {
    refuse_contents_as_name(arguments);
    jwt::Verifier verifier = jwt::verifier_for(arguments);
    // The widest lanes, since tokens for several keys share a batch.
    LineJob job = {max_token_size, /*lanes=*/8, /*is_text=*/true, "token"};
    job.work = [&](std::vector<Line>& lines) { verifier.verify(lines, std::time(nullptr)); };
    job.add_answer = [](io::JsonObject& record, const std::string& claims) {
        record.raw("claims", claims);
    };
    answer(arguments, job, ErrorCode::rejected);
}

void run_decode(const Arguments& arguments) {
    std::string text = arguments.positional(0, "-");
    if (!is_contents(text)) {
        io::Input input(text);
        text = read_whole(input, ErrorCode::rejected);
    }
    io::print(jwt::decode_token(jwt::find_token({text}, {})) + '\n');
    io::note("nothing was verified: anybody can have written this token");
}

void add_common_options(Command& command, const std::string& lines_help) {
    command.add_options(
        {{"lines", 0, "", lines_help},
         {"jobs", 'j', "N", "Threads for --lines, by default one for each core"},
         {"output", 'o', "OUT", "Write to OUT, not to standard output", Hint::file}});
    command.add_options(arithmetic_options());
}

Command sign_subcommand() {
    Command command;
    command.name = "sign";
    command.summary = "Make a token from JSON claims";
    command.description =
        "Prints a compact JWS. Its kid is the name that 'key --to jwks' gives the key: a JWK's "
        "own, or else the thumbprint. --kid replaces it, and with one key may be any name.";
    command.positionals = {
        {"CLAIMS", "A file with a JSON object", Hint::file, Positional::optional}};
    command.add_options(key_options("The private key"));
    command.add_options(
        {{"alg", 0, "ALG", "Algorithm, by default the key's own or RS256",
          Hint::one_of(jwt::algorithm_names())},
         {"expires", 0, "TIME", "Add exp, so far from now, and iat: 90s, 15m, 1h, 7d"},
         {"backdate", 0, "TIME", "Put that iat so far in the past, for a verifier's slow clock"},
         {"typ", 0, "TYPE", "The header's typ, by default JWT"},
         {"header", 0, "NAME=VALUE", "Add a string to the header", {}, true},
         {"x5t", 0, "[CERT]", "Add x5t and x5t#S256, from CERT or the key's own file", Hint::file},
         {"no-kid", 0, "", "Leave kid out of the header"}});
    add_common_options(command, "Take claims from each line, and print a token for each");
    command.examples = {
        {"Make a token that lasts a quarter of an hour",
         R"(echo '{"sub": "ada"}' | rsakit jwt sign -k key.pem --expires 15m > token)"}};
    command.run = run_sign;
    return command;
}

Command verify_subcommand() {
    Command command;
    command.name = "verify";
    command.summary = "Check a token, and print its claims";
    command.description =
        "Prints the claims, on one line, only if the signature, the times and all that the options "
        "require hold. A token that has an audience needs --aud or --any-aud.\n"
        "The token's kid picks among the keys of a JWKS. A key or URL in its header is never used.";
    command.positionals = {{"TOKEN", "A file with the token, alone or in other text", Hint::file,
                            Positional::optional}};
    command.add_options(trusted_key_options("The public keys that may have signed"));
    Hint algorithms(Hint::suggested);
    algorithms.words = jwt::algorithm_names();
    command.add_options(
        {{"alg", 0, "LIST", "Accept only these algorithms", algorithms},
         {"aud", 0, "A", "Require this audience; if repeated, any of them", {}, true},
         {"any-aud", 0, "", "Accept a token that is meant for any audience"},
         {"iss", 0, "I", "Require this issuer; if repeated, any of them", {}, true},
         {"typ", 0, "TYPE", "Require this typ in the header"},
         {"claim", 0, "NAME=VALUE", "Require this string, as the claim or in its list", {}, true},
         {"leeway", 0, "TIME", "Allow clocks to differ by so much, by default 0s"},
         {"json", 0, "", "With --lines, answer every line with a line of JSON"}});
    add_common_options(command,
                       "Take a token from each line, and print the claims of the good ones");
    command.examples = {
        {"Check a fresh token",
         R"(echo '{"aud": "api"}' | rsakit jwt sign -k key.pem | rsakit jwt verify -k key.pem.pub --aud api)"}};
    command.run = run_verify;
    return command;
}

Command decode_subcommand() {
    Command command;
    command.name = "decode";
    command.summary = "Show a token's header and claims, without checking it";
    command.description = "Prints them as one JSON object. It needs no key, and takes any alg.";
    command.positionals = {
        {"TOKEN", "A file with the token, or the token itself", Hint::file, Positional::optional}};
    command.examples = {
        {"See what is in a token",
         R"(echo '{"sub": "ada"}' | rsakit jwt sign -k key.pem | rsakit jwt decode)"}};
    command.run = run_decode;
    return command;
}

}  // namespace

Command jwt_command() {
    Command command;
    command.name = "jwt";
    command.summary = "Make, check and show JSON Web Tokens";
    command.description = "The algorithms are RS256, RS384, RS512, PS256, PS384 and PS512.";
    command.subcommands = {sign_subcommand(), verify_subcommand(), decode_subcommand()};
    command.examples = command.subcommands[1].examples;
    return command;
}

}  // namespace rsakit::app
