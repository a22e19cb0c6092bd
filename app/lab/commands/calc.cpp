// Plain arithmetic on the chosen algorithms. Numbers on a command line are public.
#include <algorithm>

#include <rsakit/error.hpp>
#include <rsakit/wording.hpp>

#include "commands/lab.hpp"
#include "commands/numbers.hpp"
#include "ec/curve.hpp"
#include "ec/sec1.hpp"
#include "engine/estimate.hpp"
#include "formats/text/base64.hpp"
#include "frame/arithmetic.hpp"
#include "frame/long_job.hpp"
#include "io/messages.hpp"
#include "io/output.hpp"
#include "num/inverse.hpp"

namespace rsakit::app {
namespace {

/// Field products in a point addition; a doubling takes half as many.
constexpr double products_per_point = 21;

void print_number(const Arguments& arguments, const Nat& number) {
    io::print(number.to_string(arguments.has("hex") ? 16 : 10) + '\n');
}

void run_mul(const Arguments& arguments) {
    const engine::Engine engine(chosen_arithmetic(arguments));
    const Nat a = evaluate(arguments.positionals[0], max_number_bits, "the first factor");
    const Nat b = evaluate(arguments.positionals[1], max_number_bits, "the second factor");
    refuse_long_job(arguments, engine::product_seconds(engine, a.bit_length(), b.bit_length()));

    // A multiplier wants at least one limb, and zero has none.
    const SecretNat x(a, std::max<std::size_t>(1, a.size()));
    const SecretNat y(b, std::max<std::size_t>(1, b.size()));
    const mul::Multiplier& multiplier = *engine.multiplier();
    LimbBuffer product(x.size() + y.size());
    LimbBuffer scratch(multiplier.scratch_limbs(std::max(x.size(), y.size())));
    if (a == b) {
        multiplier.square(product.data(), x, scratch.data());
    } else {
        multiplier.multiply(product.data(), x, y, scratch.data());
    }
    io::detail("mul=" + engine.multiplier_choice().text() + (a == b ? " (squaring)" : ""));
    print_number(arguments, Nat(LimbView(product)));
}

void run_modexp(const Arguments& arguments) {
    const engine::Engine engine(chosen_arithmetic(arguments));
    const Nat base = evaluate(arguments.positionals[0], max_number_bits, "the base");
    const Nat exponent = evaluate(arguments.positionals[1], engine::max_bits, "the exponent");
    const Modulus modulus(parse_modulus(arguments.positionals[2]));
    const engine::Moduli moduli = engine.prepare({&modulus, 1});
    refuse_long_job(arguments, engine::power_seconds(engine, modulus, exponent));

    const engine::Exponents plan = engine.plan_public(exponent);
    const LimbView base_limbs = base;
    engine::Residues power = moduli.load({&base_limbs, 1});
    power.raise(plan);
    report_arithmetic(moduli.multiplier(), moduli.reduction(), plan.strategy());
    print_number(arguments, power.store(1)[0].declassify());  // All its inputs are public.
}

Nat gcd_of(const Nat& a, const Nat& b) {
    if (a.is_zero() || b.is_zero()) return a + b;
    return secret::gcd(a, b).declassify();  // Both are public.
}

void run_modinv(const Arguments& arguments) {
    const Nat number = evaluate(arguments.positionals[0], max_number_bits, "the number");
    const Nat modulus = parse_modulus(arguments.positionals[1]);
    const Nat reduced = number % modulus;
    if (const auto inverse = secret::inverse(reduced, Modulus(modulus))) {
        return print_number(arguments, inverse->declassify());  // Both are public.
    }
    const Nat shared = gcd_of(reduced, modulus);
    const std::string factor = shared.size() == 1
                                   ? "the factor " + shared.to_string()
                                   : "a factor of " + std::to_string(shared.bit_length()) +
                                         " bits, which 'rsakit calc gcd' prints";
    throw Error(ErrorCode::usage,
                "there is no inverse: the number and the modulus share " + factor);
}

void run_gcd(const Arguments& arguments) {
    const Nat a = evaluate(arguments.positionals[0], engine::max_bits, "the first number");
    const Nat b = evaluate(arguments.positionals[1], engine::max_bits, "the second number");
    print_number(arguments, gcd_of(a, b));
}

ec::Point parse_point(const ec::Parameters& curve, const std::string& text) {
    const auto bytes = formats::decode_hex(text);
    if (!bytes) {
        throw Error(ErrorCode::usage, "the point " + quote(text) +
                                          " is not hex; give its SEC 1 bytes, two digits each");
    }
    return ec::decode_point(curve, *bytes);
}

/// A scalar is usually a private key, so `auto` gives it the constant-time plan.
engine::Exponents plan_scalar(const engine::Engine& engine, const Nat& k, const Nat& order) {
    if (engine.strategy_choice()) return engine.plan_public(k, ec::Curve::traits);
    const LimbView limbs = k;
    return engine.plan_secret({&limbs, 1}, order.bit_length(), ec::Curve::traits);
}

void run_ecmul(const Arguments& arguments) {
    const engine::Engine engine(chosen_arithmetic(arguments));
    const std::vector<std::string>& given = arguments.positionals;
    const ec::Parameters& parameters = ec::find_curve(given[0]);
    const Nat k = evaluate(given[1], engine::max_bits, "the scalar") % parameters.order;
    const ec::Point point =
        given.size() > 2 ? parse_point(parameters, given[2]) : parameters.generator;
    const Modulus prime(parameters.p);
    refuse_long_job(arguments, products_per_point * engine::power_seconds(engine, prime, k));

    const ec::Curve curve(parameters, engine.field(prime));
    const engine::Exponents plan = plan_scalar(engine, k, parameters.order);
    LimbBuffer element = curve.load(point);
    plan.raise(curve, element.data());
    report_arithmetic(engine.field_multiplier(prime), engine.prepare({&prime, 1}).reduction(),
                      plan.strategy());
    io::print(formats::to_hex(ec::encode_point(parameters, curve.store(element.data()))) + '\n');
}

Command mul_command() {
    Command command;
    command.name = "mul";
    command.summary = "Multiply two numbers";
    command.description = "Equal factors go through the multiplier's dedicated squaring.";
    command.positionals = {{"A", "A number of up to 2^20 bits"}, {"B", "Another"}};
    command.options = {algorithm_options().front()};
    command.examples = {{"Use the Big-ones method", "rsakit calc mul 60355 15023 --mul=big-ones"}};
    command.run = run_mul;
    return command;
}

Command modexp_command() {
    Command command;
    command.name = "modexp";
    command.summary = "Raise a number to a power, modulo another";
    command.positionals = {{"BASE", "A number of up to 2^20 bits"},
                           {"EXP", "The exponent, of up to 65536 bits"},
                           {"MOD", "The modulus, odd or even, of up to 65536 bits"}};
    command.options = algorithm_options();
    command.examples = {
        {"Use digits in base 4", "rsakit calc modexp 1998327 11678 20718393 --exp=m-ary:m=4"}};
    command.run = run_modexp;
    return command;
}

Command modinv_command() {
    Command command;
    command.name = "modinv";
    command.summary = "Invert a number, modulo another";
    command.description = "If the two share a factor there is no inverse, and the exit code is 2.";
    command.positionals = {{"A", "A number of up to 2^20 bits"},
                           {"MOD", "The modulus, odd or even, of up to 65536 bits"}};
    command.examples = {{"Find d from e and phi", "rsakit calc modinv 17 '60*52'"}};
    command.run = run_modinv;
    return command;
}

Command gcd_command() {
    Command command;
    command.name = "gcd";
    command.summary = "Find the greatest common divisor of two numbers";
    command.positionals = {{"A", "A number of up to 65536 bits"}, {"B", "Another"}};
    command.examples = {{"Find the prime that two moduli share", "rsakit calc gcd 3233 4087"}};
    command.run = run_gcd;
    return command;
}

Command ecmul_command() {
    std::vector<std::string> names;
    for (const ec::Parameters& curve : ec::named_curves()) names.push_back(curve.name);

    Command command;
    command.name = "ecmul";
    command.summary = "Multiply a point of an elliptic curve by a scalar";
    command.description =
        "Prints the point as uncompressed SEC 1 hex, or 00 for infinity.\nCURVE is " +
        list_alternatives(names) + ". Names such as prime256v1 and secp384r1 work too.";
    command.positionals = {{"CURVE", "The curve's name"},
                           {"K", "The scalar, which is reduced modulo the curve's order"},
                           {"POINT",
                            "SEC 1 hex, compressed or not; by default the generator",
                            {},
                            Positional::optional}};
    command.options = algorithm_options();
    command.examples = {{"Double and add on two threads",
                         "rsakit calc ecmul brainpoolP256r1 '2^200+11678' --exp=mof:threads=2"}};
    command.run = run_ecmul;
    return command;
}

}  // namespace

Command calc_command() {
    Command command;
    command.name = "calc";
    command.summary = "Calculate products, powers, inverses, gcds and curve points";
    command.description =
        "Numbers are decimal, 0x hex, 0b binary, or expressions such as 2^255-19. Other users of "
        "this machine can see a command line, so give it no secret.";
    command.options = {{"hex", 0, "", "Print hex, without a prefix"}};
    command.examples = {
        {"Invert 3 modulo a prime", "rsakit calc modexp 3 2^255-21 2^255-19 --hex"}};
    command.subcommands = {mul_command(), modexp_command(), modinv_command(), gcd_command(),
                           ecmul_command()};
    return command;
}

}  // namespace rsakit::app
