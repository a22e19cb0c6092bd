#include "explain/rsa/lesson.hpp"

#include <utility>

#include <fmt/format.h>

#include <rsakit/error.hpp>

#include "engine/engine.hpp"
#include "rsa/keygen/primality.hpp"

namespace rsakit::app::explain {
namespace {

constexpr Limb largest_trial_divisor = 65535;
/// A chosen composite passes one round in four at most.
constexpr std::size_t miller_rabin_rounds = 40;
/// A power in so few steps is always spelled out.
constexpr std::size_t max_spelled_steps = 48;
constexpr Limb usual_message = 65;

[[noreturn]] void refuse(const std::string& reason) {
    throw Error(ErrorCode::usage, reason);
}

/// Short enough for a message.
std::string brief(const Nat& number) {
    const std::string text = number.to_string();
    return text.size() <= 40 ? text
                             : fmt::format("{}... ({} digits)", text.substr(0, 20), text.size());
}

const Nat& require_prime(const Nat& number, const char* name) {
    const auto refuse_as = [&](const std::string& why) {
        refuse(
            fmt::format("{} = {} is not prime: {}. RSA needs two primes, or (p - 1)(q - 1) is not "
                        "phi(n) and decryption fails",
                        name, brief(number), why));
    };
    if (number < 2) refuse_as("the least prime is 2");
    for (Limb divisor = 2; divisor <= largest_trial_divisor; ++divisor) {
        if (number < divisor * divisor) return number;
        Nat rest = number;
        if (rest.divide_by(divisor) == 0)
            refuse_as(fmt::format("it is {} x {}", divisor, brief(rest)));
    }
    if (!rsa::passes_miller_rabin(engine::Engine(), Modulus(number), miller_rabin_rounds)) {
        refuse_as("it fails the Miller-Rabin test");
    }
    return number;
}

/// 65537, or the textbooks' 17, if it will do. Otherwise the least that will.
Nat exponent_for(const Nat& phi) {
    for (const Limb e : {Limb{65537}, Limb{17}}) {
        if (e < phi && Euclid(phi, e).gcd() == 1) return e;
    }
    Limb e = 3;
    while (Euclid(phi, e).gcd() != 1) e += 2;
    return e;
}

/// d modulo prime - 1. Only for the prime 2 would that be 0, which would turn an even number odd.
Nat reduced_for(const Nat& prime, const Nat& d) {
    return (d - 1) % (prime - 1) + 1;
}

Nat message_for(const Exercise& exercise, const Nat& n) {
    Nat message = exercise.message.value_or(usual_message < n ? usual_message : 2);
    if (message < n) return message;
    refuse(
        fmt::format("the message {} is not below n = {}, so only its remainder, {}, would come "
                    "back; choose a smaller message or larger primes",
                    brief(message), brief(n), brief(message % n)));
}

Nat ciphertext_for(const Exercise& exercise, const Nat& n) {
    Nat ciphertext = exercise.ciphertext.value_or(0);
    if (ciphertext < n) return ciphertext;
    refuse(
        fmt::format("the ciphertext {} is not below n = {}, so this key did not make it; check the "
                    "primes, or if it is several blocks, give one at a time",
                    brief(ciphertext), brief(n)));
}

Raising power(const char* purpose, const Exercise& exercise, const Nat& exponent,
              const Nat& modulus) {
    return {purpose,
            exercise.strategy,
            {exponent, Numbers{0, modulus}, {}, exercise.trace, exercise.trace}};
}

std::string with_sign(const Nat& size, bool negative) {
    return (negative && !size.is_zero() ? "-" : "") + size.to_string();
}

}  // namespace

std::string EuclidRow::s_text() const {
    return with_sign(s, !t_is_negative);
}

std::string EuclidRow::t_text() const {
    return with_sign(t, t_is_negative);
}

Euclid::Euclid(const Nat& modulus, const Nat& number)
    : rows{{std::nullopt, modulus, 1, 0, true}, {std::nullopt, number, 0, 1, false}} {
    while (!rows.back().remainder.is_zero()) {
        const EuclidRow &upper = last(), &lower = rows.back();
        const Nat quotient = upper.remainder / lower.remainder;
        rows.push_back({quotient, upper.remainder - quotient * lower.remainder,
                        upper.s + quotient * lower.s, upper.t + quotient * lower.t,
                        upper.t_is_negative});
    }
}

Nat Euclid::inverse() const {
    return last().t_is_negative ? rows[0].remainder - last().t : last().t;
}

Raising::Raising(const char* what_for, const std::string& strategy, Question asked)
    : purpose(what_for), question(std::move(asked)), account(strategy, question) {
    if (account.steps() <= max_spelled_steps) question.details = question.trace = true;
}

const Nat& Raising::raise(const Nat& base) {
    Numbers& numbers = question.numbers.value();
    numbers.base = base % numbers.modulus;
    account.run(question);
    return result();
}

TextbookKey::TextbookKey(const Exercise& exercise)
    : p(require_prime(exercise.p, "p")),
      q(require_prime(exercise.q, "q")),
      n(p * q),
      phi((p - 1) * (q - 1)),
      lambda(phi / Euclid(p - 1, q - 1).gcd()),
      e(exercise.e ? *exercise.e : exponent_for(phi)),
      euclid(phi, e) {
    if (p == q) {
        refuse(
            "p and q are the same prime, so the square root of n gives it away, and phi(n) is "
            "not (p - 1)(q - 1); choose two different primes");
    }
    const std::string advice = "; try -e " + exponent_for(phi).to_string();
    if (euclid.gcd() != 1) {
        refuse(
            fmt::format("e = {} shares the factor {} with phi = {}, so it has no inverse d, and "
                        "different messages would encrypt alike{}",
                        brief(e), brief(euclid.gcd()), brief(phi), advice));
    }
    if (e == 1) refuse("e = 1 leaves every message as it is" + advice);
    d = euclid.inverse();
    d_lambda = d % lambda;
    dp = reduced_for(p, d);
    dq = reduced_for(q, d);
    q_inverse = Euclid(p, q % p).inverse();
}

Lesson::Lesson(const Exercise& exercise)
    : key(exercise),
      from_ciphertext(exercise.ciphertext.has_value()),
      message(message_for(exercise, key.n)),
      ciphertext(ciphertext_for(exercise, key.n)),
      trace(exercise.trace),
      encrypt(power("encrypt", exercise, key.e, key.n)),
      decrypt(power("decrypt", exercise, key.d, key.n)),
      decrypt_p(power("decrypt_p", exercise, key.dp, key.p)),
      decrypt_q(power("decrypt_q", exercise, key.dq, key.q)),
      sign(power("sign", exercise, key.d, key.n)),
      verify(power("verify", exercise, key.e, key.n)) {}

std::vector<const Raising*> Lesson::powers() const {
    return {&encrypt, &decrypt, &decrypt_p, &decrypt_q, &sign, &verify};
}

void Lesson::run() {
    if (from_ciphertext) {
        message = decrypt.raise(ciphertext);
        encrypt.raise(message);
    } else {
        ciphertext = encrypt.raise(message);
        decrypt.raise(ciphertext);
    }
    const Nat& mp = decrypt_p.raise(ciphertext);
    const Nat& mq = decrypt_q.raise(ciphertext);
    h = key.q_inverse * (mp + key.p - mq % key.p) % key.p;
    recombined = mq + h * key.q;
    verify.raise(sign.raise(message));
}

}  // namespace rsakit::app::explain
