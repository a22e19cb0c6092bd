#include <rsakit/error.hpp>

#include "commands/explain.hpp"
#include "explain/rsa/lesson.hpp"
#include "io/output.hpp"
#include "num/expression.hpp"

namespace rsakit::app {
namespace {

constexpr std::size_t max_prime_bits = 2048;

std::optional<Nat> given(const Arguments& arguments, const char* option, const char* what) {
    if (!arguments.has(option)) return std::nullopt;
    return evaluate(arguments.text(option), 2 * max_prime_bits, what);
}

explain::Exercise read_exercise(const Arguments& arguments) {
    std::vector<std::string> primes = arguments.list("primes");
    if (primes.empty()) primes = {"61", "53"};
    if (primes.size() != 2) throw Error(ErrorCode::usage, "--primes takes two, as in 61,53");
    if (arguments.has("ciphertext"))
        arguments.refuse({"message"}, "cannot go with --ciphertext, which decrypts to the message");
    return {evaluate(primes[0], max_prime_bits, "p"),
            evaluate(primes[1], max_prime_bits, "q"),
            given(arguments, "exponent", "e"),
            given(arguments, "message", "the message"),
            given(arguments, "ciphertext", "the ciphertext"),
            arguments.text("exp", "binary-l2r"),
            arguments.has("trace")};
}

void run_explain_rsa(const Arguments& arguments) {
    explain::Lesson lesson(read_exercise(arguments));
    if (lesson.trace) {
        std::size_t bytes = 0;
        for (const explain::Raising* power : lesson.powers()) {
            bytes += power->account.trace_bytes(power->question);
        }
        refuse_long_trace(bytes, "use smaller numbers");
    }
    lesson.run();
    io::print(arguments.text("format") == "json" ? as_json(lesson) : as_text(lesson));
}

}  // namespace

Command explain_rsa_command() {
    Command command;
    command.name = "rsa";
    command.summary = "Work through textbook RSA on small numbers";
    command.description =
        "Makes a key, encrypts, decrypts with and without the Chinese remainder theorem, and "
        "signs, "
        "with every number shown. Textbook RSA is unsafe: this is for learning, never for real "
        "data.";
    command.options = {
        {"primes", 0, "P,Q", "Two primes of up to 2048 bits, by default 61,53"},
        {"exponent", 'e', "E", "The public exponent, by default one that suits the primes"},
        {"message", 'm', "M", "A number below P x Q, by default 65"},
        {"ciphertext", 'c', "C", "Start from this number below P x Q, and find the message"},
        {"exp", 0, "NAME", "How to raise to a power, by default binary-l2r", Hint::strategy},
        {"trace", 0, "", "Lay out every step of each power"},
        explain_format_option()};
    command.examples = {
        {"The usual example", "rsakit explain rsa --primes 61,53 -e 17 --message 65"},
        {"A decryption exercise", "rsakit explain rsa --primes 61,53 -e 17 --ciphertext 2790"},
        {"With the m-ary method's steps", "rsakit explain rsa --exp m-ary:m=4 --trace"}};
    command.run = run_explain_rsa;
    return command;
}

}  // namespace rsakit::app
