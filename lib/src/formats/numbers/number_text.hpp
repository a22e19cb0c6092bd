// A key as a list of named numbers: "n = 123", or "Modulus: 00:c3:..." as other programs print it.
#pragma once

#include <map>

#include "formats/entry/entry.hpp"

namespace rsakit::formats {

/// The digits of each number, under the name that number_named() gives it.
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

}  // namespace rsakit::formats
