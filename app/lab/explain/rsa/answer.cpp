// The lesson, for people and for programs.
#include <fmt/format.h>

#include "explain/rsa/lesson.hpp"
#include "io/json.hpp"
#include "io/table.hpp"

namespace rsakit::app::explain {
namespace {

using io::Table;

constexpr std::size_t line_width = 88;

constexpr const char* warning =
    "Textbook RSA is unsafe: never use it for real data. Equal messages give equal ciphertexts,\n"
    "anyone can test a guess, and the product of two signatures is a signature. Real RSA pads\n"
    "the message and has primes of 1024 bits or more: see rsakit keygen, encrypt and sign.\n";

/// A line, with the numbers in place of each {}.
template <class... Naturals>
std::string line(const char* pattern, const Naturals&... numbers) {
    return fmt::format(fmt::runtime(pattern), numbers.to_string()...) + '\n';
}

/// "x^2 = 992, x^4 = 1232", in indented lines.
std::string powers_line(const Trace& trace) {
    std::string text;
    std::size_t line_start = 0;
    for (std::size_t i = 1; i < trace.powers.size(); ++i) {
        const Power& power = trace.powers[i];
        const std::string item = (i == 1 ? "x" : "x^" + power.exponent_text()) + " = " +
                                 power.value.to_string() + (i + 1 < trace.powers.size() ? "," : "");
        if (text.empty() || text.size() - line_start + item.size() >= line_width) {
            line_start = text.size();
            text += "\n   ";
        }
        text += " " + item;
    }
    return text + '\n';
}

/// `formula` is what comes before the numbers, as in "c = m^e mod n".
std::string power_text(const Lesson& lesson, const char* formula, const Nat& base,
                       const Raising& raising) {
    const Account& account = raising.account;
    const std::string text =
        formula + line(" = {}^{} mod {} = {}", base, raising.question.exponent,
                       raising.question.numbers.value().modulus, raising.result());
    if (lesson.trace) return text + "    by " + working_text(raising.question, account) + '\n';
    const bool spelled = account.trace && !account.trace->fell_back;
    return text + "    by " + cost_text(raising.question, account) +
           (spelled ? powers_line(*account.trace) : "\n");
}

std::string euclid_table(const Euclid& euclid) {
    Table table({{"quotient", Table::right},
                 {"remainder", Table::right},
                 {"s", Table::right},
                 {"t", Table::right}});
    for (const EuclidRow& row : euclid.rows) {
        table.add({row.quotient ? row.quotient->to_string() : "", row.remainder.to_string(),
                   row.s_text(), row.t_text()});
    }
    return table.text();
}

std::string two_exponents(const TextbookKey& key) {
    const std::string reason =
        "m^lambda mod n is already 1 for every m without a factor p or q, so e x d need only be\n"
        "1 modulo lambda, which divides phi. Textbooks give d modulo phi; FIPS 186-5 asks for\n"
        "the least that works, d modulo lambda.\n";
    return reason + (key.d == key.d_lambda ? "Here d is below lambda, so the two are the same.\n"
                                           : line("They differ by {} x lambda, and decrypt alike.",
                                                  (key.d - key.d_lambda) / key.lambda));
}

std::string key_text(const TextbookKey& key) {
    const Nat p1 = key.p - 1, q1 = key.q - 1;
    return "\n== The key ==\n" + line("p = {}, q = {}", key.p, key.q) +
           line("n = p x q = {}", key.n) +
           line("phi = (p - 1)(q - 1) = {} x {} = {}", p1, q1, key.phi) +
           line("lambda = lcm(p - 1, q - 1) = phi / gcd({}, {}) = {} / {} = {}", p1, q1, key.phi,
                key.phi / key.lambda, key.lambda) +
           line("e = {}, which shares no factor with phi", key.e) +
           "\nd is the inverse of e, from the extended Euclidean algorithm. Each row is the one "
           "two\n"
           "above, less the quotient times the one above, so that remainder = s x phi + t x "
           "e.\n\n" +
           euclid_table(key.euclid) + "\nd = t mod phi = " + key.euclid.last().t_text() +
           line(" mod {} = {}", key.phi, key.d) +
           line("    check: {} x {} = {} = {} x phi + 1", key.e, key.d, key.e * key.d,
                key.e * key.d / key.phi) +
           line("d mod lambda = {} mod {} = {}\n", key.d, key.lambda, key.d_lambda) +
           two_exponents(key) +
           line("\nThe public key is (n, e) = ({}, {}). Everything else stays secret.", key.n,
                key.e);
}

/// What follows the first power.
std::string remarks(const Lesson& lesson) {
    const Nat &n = lesson.key.n, &c = lesson.ciphertext;
    std::string text =
        "S counts squarings, and M other multiplications, each followed by a remainder.\n";
    if (c == lesson.message)
        text += "This message encrypts to itself, as 0, 1, n - 1 and a few others always do.\n";
    if (const Nat shared = Euclid(n, c).gcd(); shared != 1 && shared != n) {
        text += line("This still decrypts, but gcd(c, n) = {} gives a prime away.", shared);
    }
    return text;
}

std::string encryption_text(const Lesson& lesson) {
    return power_text(lesson, "c = m^e mod n", lesson.message, lesson.encrypt);
}

std::string decryption_text(const Lesson& lesson) {
    return power_text(lesson, "m = c^d mod n", lesson.ciphertext, lesson.decrypt);
}

std::string crt_text(const Lesson& lesson) {
    const TextbookKey& key = lesson.key;
    const Nat &c = lesson.ciphertext, &mp = lesson.decrypt_p.result(),
              &mq = lesson.decrypt_q.result();
    const auto exponent = [&](const std::string& name, const Nat& prime, const Nat& reduced) {
        if (prime == 2) return "d" + name + " = 1, as modulo 2 every power of c is c\n";
        return fmt::format("d{0} = d mod ({0} - 1)", name) +
               line(" = {} mod {} = {}", key.d, prime - 1, reduced);
    };
    return "\n== Decrypting with the Chinese remainder theorem (CRT) ==\n"
           "Two powers on numbers of half the length are about a quarter of the work.\n" +
           exponent("p", key.p, key.dp) + exponent("q", key.q, key.dq) +
           line("qinv = 1/q mod p = {}, as {} x {} = {} x {} + 1", key.q_inverse, key.q,
                key.q_inverse, key.q * key.q_inverse / key.p, key.p) +
           power_text(lesson, "mp = (c mod p)^dp mod p", c % key.p, lesson.decrypt_p) +
           power_text(lesson, "mq = (c mod q)^dq mod q", c % key.q, lesson.decrypt_q) +
           line("h = qinv x (mp - mq) mod p = {} x ({} - {}) mod {} = {}", key.q_inverse, mp, mq,
                key.p, lesson.h) +
           line("m = mq + h x q = {} + {} x {} = {}", mq, lesson.h, key.q, lesson.recombined);
}

std::string signature_text(const Lesson& lesson) {
    return "\n== Signing, and verifying ==\n" +
           power_text(lesson, "s = m^d mod n", lesson.message, lesson.sign) +
           power_text(lesson, "s^e mod n", lesson.sign.result(), lesson.verify) +
           (lesson.verify.result() == lesson.message ? "That is m, so the signature is good.\n"
                                                     : "That is not m.\n");
}

std::string json_of(const EuclidRow& row) {
    return io::JsonObject()
        .raw("quotient", row.quotient ? io::json_string(row.quotient->to_string()) : "null")
        .string("remainder", row.remainder.to_string())
        .string("s", row.s_text())
        .string("t", row.t_text())
        .text();
}

}  // namespace

std::string as_text(const Lesson& lesson) {
    const std::string start = warning + key_text(lesson.key);
    if (lesson.from_ciphertext) {
        return start + "\n== Decrypting ==\n" + line("c = {}", lesson.ciphertext) +
               decryption_text(lesson) + remarks(lesson) + crt_text(lesson) +
               "\n== Checking, by encrypting again ==\n" + encryption_text(lesson) +
               (lesson.encrypt.result() == lesson.ciphertext
                    ? line("That is c, so the message is {}.", lesson.message)
                    : "That is not c.\n");
    }
    return start + "\n== Encrypting ==\n" + line("m = {}", lesson.message) +
           encryption_text(lesson) + remarks(lesson) + "\n== Decrypting ==\n" +
           decryption_text(lesson) + crt_text(lesson) + signature_text(lesson);
}

std::string as_json(const Lesson& lesson) {
    const TextbookKey& key = lesson.key;
    io::JsonObject answer;
    answer.string("warning", "Textbook RSA is unsafe: never use it for real data.");
    const std::pair<const char*, const Nat&> numbers[] = {{"p", key.p},
                                                          {"q", key.q},
                                                          {"n", key.n},
                                                          {"phi", key.phi},
                                                          {"lambda", key.lambda},
                                                          {"e", key.e},
                                                          {"d", key.d},
                                                          {"d_lambda", key.d_lambda},
                                                          {"dp", key.dp},
                                                          {"dq", key.dq},
                                                          {"qinv", key.q_inverse},
                                                          {"message", lesson.message},
                                                          {"ciphertext", lesson.encrypt.result()},
                                                          {"decrypted", lesson.decrypt.result()},
                                                          {"decrypted_crt", lesson.recombined},
                                                          {"signature", lesson.sign.result()}};
    for (const auto& [name, number] : numbers) answer.string(name, number.to_string());

    std::vector<std::string> rows;
    rows.reserve(key.euclid.rows.size());
    for (const EuclidRow& row : key.euclid.rows) rows.push_back(json_of(row));
    answer.raw("euclid", io::json_array(rows, io::JsonLayout::line_each));
    if (!lesson.trace) return answer.text() + '\n';

    io::JsonObject powers;
    for (const Raising* raising : lesson.powers()) {
        powers.raw(raising->purpose, as_json(raising->question, raising->account));
    }
    return answer.raw("powers", powers.text()).text() + '\n';
}

}  // namespace rsakit::app::explain
