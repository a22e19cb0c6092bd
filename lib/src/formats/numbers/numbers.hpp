// Keys that are given as their numbers: with names, in a row, or as the values of a JWK or XML.
#pragma once

#include <map>

#include "formats/entry/entry.hpp"

namespace rsakit::formats {

/// The number that other programs' label stands for, in any case: "n" for "Modulus". The result is
/// a JWK's name, "r3" to "r5" for the later primes, or empty.
std::string number_named(std::string_view label);

/// Decimal digits of a big-endian number that may be secret. Only how many there are affects the
/// time, which grows with their square.
SecretBytes encode_decimal(ByteView number);
/// Empty if anything but digits is there.
std::optional<SecretBytes> decode_decimal(ByteView digits);

enum class NumberRole { modulus, exponent, secret };

/// A number of a JWK or an XML key. Nothing in those formats shows that a public number was
/// misread, so what is plainly something else is refused: hex, decimal, or a whole key.
/// `name` and `code` are for the message. The result has no leading zeros.
SecretBytes decode_base64_number(ByteView text, NumberRole role, std::string_view name,
                                 const char* code);

/// A key as "n = 123", or "Modulus: 00:c3:..." as other programs print it. The digits of each
/// number are under the name that number_named() gives it.
struct NumberList {
    std::map<std::string, std::string_view> values;
    std::string problem;  ///< Why the text around them forbids their use.

    /// Notes a value under its label, which may name no number.
    void note(std::string_view label, std::string_view value);
    /// Adds the key if there is a modulus, and says whether there is.
    bool read(Entries& entries) const;
};

NumberList find_numbers(std::string_view text,
                        const std::function<bool(const char*)>& is_commented);
/// Splits a text into the lists that start as we write them, with a line "n = " and a long number.
/// The first takes in any numbers before its n.
std::vector<std::string_view> own_number_lists(std::string_view text);

SecretBytes write_number_text(const KeyMaterial& key, bool with_private);

// Rows of bare numbers are read only for auditing. Each function takes text that starts at the
// first number, and returns where the key ends, or null if there is none.

/// The data of a DNSKEY record (RFC 4034, section 2.2, and RFC 3110): "257 3 8 AwEAAa...".
const char* read_dnskey(std::string_view text, Entries& entries);
/// A public key of SSH version 1: its size, exponent and modulus in decimal.
const char* read_ssh1_key(std::string_view text, Entries& entries);

}  // namespace rsakit::formats
