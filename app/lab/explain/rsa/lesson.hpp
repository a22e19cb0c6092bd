// Textbook RSA on numbers from the command line, with everything that is worked out on the way.
// Nothing here is secret, and nothing is constant time.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "explain/account.hpp"

namespace rsakit::app::explain {

/// remainder = s * modulus + t * number. Down the table, s and t take turns at being negative.
struct EuclidRow {
    std::optional<Nat> quotient;  ///< Of the two remainders above.
    Nat remainder;
    Nat s, t;  ///< Without their signs.
    bool t_is_negative;

    std::string s_text() const;
    std::string t_text() const;
};

struct Euclid {
    Euclid(const Nat& modulus, const Nat& number);

    const EuclidRow& last() const { return rows[rows.size() - 2]; }  ///< Its remainder is the gcd.
    const Nat& gcd() const { return last().remainder; }
    /// Of `number`, if the gcd is 1.
    Nat inverse() const;

    std::vector<EuclidRow> rows;  ///< Down to the remainder 0.
};

/// One modular power, by the chosen strategy.
struct Raising {
    Raising(const char* what_for, const std::string& strategy, Question asked);

    /// Runs it on this base.
    const Nat& raise(const Nat& base);
    const Nat& result() const { return account.result.value(); }

    const char* purpose;
    Question question;
    Account account;
};

struct Exercise {
    Nat p, q;
    std::optional<Nat> e, message;  ///< Without them, small ones that suit the primes are taken.
    std::optional<Nat> ciphertext;  ///< In place of the message.
    std::string strategy;
    bool trace = false;
};

struct TextbookKey {
    /// Throws a usage error with the reason if these numbers make no key.
    explicit TextbookKey(const Exercise& exercise);

    Nat p, q, n, phi, lambda, e;
    Euclid euclid;
    Nat d, d_lambda, dp, dq, q_inverse;
};

struct Lesson {
    /// Checks the numbers, and plans the powers.
    explicit Lesson(const Exercise& exercise);

    std::vector<const Raising*> powers() const;
    void run();

    TextbookKey key;
    bool from_ciphertext;
    Nat message, ciphertext;  ///< One is given, and run() finds the other.
    bool trace;
    Raising encrypt, decrypt, decrypt_p, decrypt_q, sign, verify;
    Nat h, recombined;  ///< Garner's steps.
};

std::string as_text(const Lesson& lesson);
std::string as_json(const Lesson& lesson);

}  // namespace rsakit::app::explain
