#include <unistd.h>

#include <ctime>
#include <mutex>

#include <rsakit/text.hpp>
#include <rsakit/wording.hpp>

#include "batch/line_run.hpp"
#include "commands/everyday.hpp"
#include "frame/arithmetic.hpp"
#include "io/input.hpp"
#include "io/messages.hpp"
#include "io/output.hpp"
#include "jwt/verifier.hpp"
#include "keys/key_reader.hpp"

namespace rsakit::app {
namespace {

using jwt::max_token_size;

/// A token is a credential, so it must not come back in "cannot read ...".
void refuse_contents_as_name(const Arguments& arguments) {
    const std::string name = arguments.positional(0, "-");
    const bool contents = name.find("eyJ") != std::string::npos || name.rfind('{', 0) == 0;
    if (!contents || access(name.c_str(), F_OK) == 0) return;
    throw Error(ErrorCode::usage,
                "the argument names a file; pipe a token or claims to standard input");
}

/// With --lines, each line gets its answer; without, the whole input is one question.
void answer(const Arguments& arguments, const LineJob& job, ErrorCode past_limit) {
    if (arguments.has("lines")) return answer_lines(arguments, job);
    arguments.refuse({"jobs"}, "applies only with --lines");
    io::Input input(arguments.positional(0, "-"));
    io::OutputRules rules;
    rules.replace = arguments.force();
    rules.owner_only = job.is_secret;
    io::Output output(arguments.text("output", "-"), rules);

    const SecretBytes contents = input.read_up_to(job.max_size + 1);
    if (contents.size() > job.max_size)
        throw Error(past_limit, input.name() + " is over the limit of 1 MiB");
    std::vector<Line> whole = {{1, std::string(ByteView(to_utf8(contents)).text())}};
    if (whole[0].text.find_first_not_of(" \t\r\n") == std::string::npos)
        throw Error(past_limit, input.name() + " is empty");
    job.work(whole);
    if (whole[0].failure) throw Error(*whole[0].failure);
    output.write(whole[0].answer + '\n');
    output.commit();
}

const jwt::Algorithm& signing_algorithm(const Arguments& arguments, const StoredKey& key) {
    std::vector<std::string> names = jwt::algorithm_names();
    if (arguments.has("alg")) names = {arguments.text("alg")};
    for (const std::string& name : names) {
        if (jwt::obstacle(key, *jwt::find_algorithm(name), "sign").empty())
            return *jwt::find_algorithm(name);
    }
    throw Error(ErrorCode::key, jwt::obstacle(key, *jwt::find_algorithm(names.front()), "sign"));
}

void run_sign(const Arguments& arguments) {
    refuse_contents_as_name(arguments);
    std::optional<std::int64_t> lifetime;
    if (arguments.has("expires"))
        lifetime = jwt::parse_duration(arguments.text("expires"), "--expires");
    KeyReader reader(arguments);
    reader.allow_any_kid_for_one_key();
    const StoredKey stored = reader.signing_key();
    const PrivateKey& key = stored.private_key.value();
    const jwt::Algorithm& algorithm = signing_algorithm(arguments, stored);
    const std::string header =
        jwt::encode_header(algorithm, arguments.text("kid", jwt::kid_of(stored)));
    // Room for a dot, the signature in base64, and the "Bearer " and line end that may be added.
    const std::size_t max_signed_size = max_token_size - key.bits() / 6 - 16;

    LineJob job = {max_token_size, arithmetic_of(key).batch_size, /*is_text=*/true};
    job.is_secret = true;
    job.work = [&](std::vector<Line>& lines) {
        const std::int64_t now = std::time(nullptr);
        std::vector<ByteView> signed_parts;
        for (Line& line : lines) {
            try {
                line.answer = header + encode(jwt::make_payload(line.text, lifetime, now),
                                              TextCode::base64url);
                if (line.answer.size() > max_signed_size)
                    throw Error(ErrorCode::usage, "the token would be over the limit of 1 MiB");
                signed_parts.emplace_back(line.answer);
            } catch (const Error& error) {
                line.failure =
                    error;  // It ends the run, so that no token stands in another's line.
                break;
            }
        }
        const std::vector<Bytes> signatures = key.sign_batch(signed_parts, algorithm.scheme());
        for (std::size_t i = 0; i < signatures.size(); ++i)
            lines[i].answer += '.' + encode(signatures[i], TextCode::base64url);
    };
    answer(arguments, job, ErrorCode::usage);
}

std::vector<std::string> accepted_algorithms(const Arguments& arguments) {
    std::vector<std::string> names = arguments.list("alg");
    for (const std::string& name : names) {
        if (jwt::find_algorithm(name) != nullptr) continue;
        throw Error(ErrorCode::usage, "--alg takes " + list_alternatives(jwt::algorithm_names()) +
                                          ", not " + quote(name));
    }
    return names.empty() ? jwt::algorithm_names() : names;
}

void run_verify(const Arguments& arguments) {
    refuse_contents_as_name(arguments);
    jwt::Expectations expected;
    if (arguments.has("aud")) expected.audience = arguments.text("aud");
    if (arguments.has("iss")) expected.issuer = arguments.text("iss");
    expected.leeway = jwt::parse_duration(arguments.text("leeway", "0"), "--leeway");
    const std::vector<std::string> algorithms = accepted_algorithms(arguments);
    const jwt::Verifier verifier(KeyReader(arguments).verifying_keys(), algorithms, expected);

    std::once_flag noted;
    LineJob job = {max_token_size, /*lanes=*/4, /*is_text=*/true, "token"};
    job.work = [&](std::vector<Line>& lines) {
        const std::int64_t now = std::time(nullptr);
        for (Line& line : lines) {
            try {
                jwt::Object claims = verifier.verify(line.text, now);
                if (!expected.audience && claims.find("aud") != nullptr)
                    std::call_once(noted, io::note,
                                   "the audience was not checked; name yours with --aud");
                line.answer = std::move(claims.compact);
            } catch (const Error& error) {
                line.failure = error;
            }
        }
    };
    answer(arguments, job, ErrorCode::rejected);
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
        "Prints a compact JWS. --kid also goes into the header, and with one key it may be any "
        "name; by default a JWK's own does.";
    command.positionals = {
        {"CLAIMS", "A file with a JSON object", Hint::file, Positional::optional}};
    command.add_options(key_options("The private key"));
    command.add_options(
        {{"alg", 0, "ALG", "Algorithm, by default the key's own or RS256",
          Hint::one_of(jwt::algorithm_names())},
         {"expires", 0, "TIME", "Add exp, so far from now, and iat: 90s, 15m, 1h, 7d"}});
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
        "Prints the claims, on one line, only if the signature, the times and any --aud and --iss "
        "hold. The token's kid picks among the keys of a JWKS. A key or URL in its header is never "
        "used.";
    command.positionals = {{"TOKEN", "A file with the token, with or without 'Bearer'", Hint::file,
                            Positional::optional}};
    command.add_options(trusted_key_options("The public keys that may have signed"));
    Hint algorithms(Hint::suggested);
    algorithms.words = jwt::algorithm_names();
    command.add_options(
        {{"alg", 0, "LIST", "Accept only these algorithms", algorithms},
         {"aud", 0, "A", "Require this audience"},
         {"iss", 0, "I", "Require this issuer"},
         {"leeway", 0, "TIME", "Allow clocks to differ by so much, by default 0s"}});
    add_common_options(command,
                       "Take a token from each line, and print the claims of the good ones");
    command.examples = {
        {"Check a fresh token",
         R"(echo '{"aud": "api"}' | rsakit jwt sign -k key.pem | rsakit jwt verify -k key.pem.pub --aud api)"}};
    command.run = run_verify;
    return command;
}

}  // namespace

Command jwt_command() {
    Command command;
    command.name = "jwt";
    command.summary = "Make and check JSON Web Tokens";
    command.description = "The algorithms are RS256, RS384, RS512, PS256, PS384 and PS512.";
    command.subcommands = {sign_subcommand(), verify_subcommand()};
    command.examples = command.subcommands.back().examples;
    return command;
}

}  // namespace rsakit::app
