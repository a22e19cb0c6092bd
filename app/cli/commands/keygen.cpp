#include <rsakit/arithmetic.hpp>
#include <rsakit/error.hpp>
#include <rsakit/text.hpp>
#include <rsakit/wording.hpp>

#include "commands/everyday.hpp"
#include "frame/arithmetic.hpp"
#include "frame/long_job.hpp"
#include "io/messages.hpp"
#include "io/output.hpp"
#include "io/progress.hpp"
#include "keys/key_reader.hpp"

namespace rsakit::app {
namespace {

std::size_t chosen_primes(const Arguments& arguments, std::size_t bits) {
    const std::size_t primes =
        arguments.number("primes", 2, max_primes(max_modulus_bits)).value_or(2);
    if (primes <= max_primes(bits)) return primes;
    std::size_t enough = bits;
    while (max_primes(enough) < primes) ++enough;
    throw Error(ErrorCode::usage, "a key of " + std::to_string(bits) + " bits has at most " +
                                      std::to_string(max_primes(bits)) + " primes; " +
                                      std::to_string(primes) + " need -b " +
                                      std::to_string(enough) + " or more");
}

Bytes chosen_exponent(const std::string& text) {
    // 010001, as key dumps print 65537, would be another odd number in decimal.
    if (text.size() > 1 && text[0] == '0' && text.find_first_not_of("0123456789") == text.npos) {
        throw Error(ErrorCode::usage, "the exponent starts with a zero; for hex write " +
                                          quote("0x" + text) + ", and for decimal drop the zero");
    }
    return parse_number(text, 256, "the exponent");
}

KeySpec chosen_spec(const Arguments& arguments) {
    KeySpec spec;
    spec.bits = arguments.number("bits", min_modulus_bits, max_modulus_bits).value_or(spec.bits);
    if (spec.bits < secure_bits && !arguments.has("insecure")) {
        throw Error(ErrorCode::usage,
                    "keys under " + std::to_string(secure_bits) +
                        " bits are not secure; add --insecure to make one anyway");
    }
    if (arguments.has("exponent")) spec.e = chosen_exponent(arguments.text("exponent"));
    spec.primes = chosen_primes(arguments, spec.bits);
    spec.strong_primes = arguments.has("strong-primes");
    return spec;
}

PrivateKey generate(KeySpec spec, const Options& options) {
    warn_if_variable_time(options);
    io::Progress progress("testing candidates for primes");
    spec.progress = [&](std::size_t candidates) { progress.advance(candidates); };
    PrivateKey key = PrivateKey::from_spec(spec, options);
    if (spec.e.size() < 3) io::warn("FIPS 186-5 and some programs refuse an exponent below 65537");
    if (io::verbose()) report_arithmetic(arithmetic_of(key));
    return key;
}

/// The two files of a key appear together. A stream gets the private key alone.
class KeyFiles {
public:
    KeyFiles(const std::string& path, bool replace) : private_(path, rules(replace, true)) {
        if (!private_.is_file()) return;
        io::protect(path);  // In case one of the two is a link to the other.
        public_.emplace(path + ".pub", rules(replace, false));
    }

    const std::string& name() const noexcept { return private_.name(); }

    void store(const PrivateKey& key, ByteView passphrase) {
        private_.write(key.to_pem(passphrase));
        if (!public_) {
            private_.commit();
            return io::note("that is the private key; 'rsakit key --public' gives its public part");
        }
        public_->write(key.public_key().to_pem());
        private_.commit_with(*public_);
        io::note("wrote a " + std::to_string(key.bits()) + "-bit key to " + private_.name() +
                 " and " + public_->name() + "; its fingerprint is " +
                 key.public_key().fingerprint());
    }

private:
    static io::OutputRules rules(bool replace, bool is_private) {
        io::OutputRules rules;
        rules.replace = replace;
        rules.owner_only = is_private;
        rules.derived = !is_private;
        rules.durable = true;
        return rules;
    }

    io::Output private_;
    std::optional<io::Output> public_;
};

void run_keygen(const Arguments& arguments) {
    if (!arguments.has("output")) throw Error(ErrorCode::usage, "name the key's file with -o KEY");
    const bool encrypt = arguments.has("encrypt");
    if (!encrypt) arguments.refuse({"pass-file", "pass-env"}, "applies only with --encrypt");
    const KeySpec spec = chosen_spec(arguments);
    const Options options = chosen_arithmetic(arguments);
    if (names_algorithm(arguments)) refuse_long_job(arguments, estimate_seconds(spec, options));

    Passphrases passphrases(arguments);
    KeyFiles files(arguments.text("output"), arguments.force());
    const SecretBytes passphrase = encrypt ? passphrases.to_protect(files.name()) : SecretBytes();
    files.store(generate(spec, options), passphrase);
}

}  // namespace

Command keygen_command() {
    Command command;
    command.name = "keygen";
    command.summary = "Make a key pair";
    command.description =
        "Writes the private key to KEY, as PKCS#8 PEM with mode 0600, and the public key to "
        "KEY.pub, as SPKI PEM. With -o - it prints the private key alone.";
    command.options = {
        {"output", 'o', "KEY", "Where the private key goes", Hint::file},
        {"bits", 'b', "BITS", "Size of the key, by default 3072"},
        {"exponent", 'e', "E", "Public exponent, by default 65537"},
        {"primes", 0, "N", "2 by default; more sign faster, but OpenSSH refuses them"},
        {"encrypt", 0, "", "Protect the private key with a passphrase"},
        {"strong-primes", 0, "", "For each prime p, give p-1 and p+1 large prime factors"},
        {"insecure", 0, "", "Allow a key under 2048 bits"},
    };
    command.add_options(passphrase_options());
    command.add_options(arithmetic_options());
    command.examples = {
        {"Write key.pem and key.pem.pub", "rsakit keygen -o key.pem"},
        {"Make a larger key, and be asked for a passphrase",
         "rsakit keygen -b 4096 --encrypt -o key.pem"},
    };
    command.run = run_keygen;
    return command;
}

}  // namespace rsakit::app
