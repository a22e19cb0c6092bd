#include "formats/numbers/numbers.hpp"
#include "formats/text/text.hpp"

namespace rsakit::formats {
namespace {

/// What OpenSSL, Java, .NET, XKMS, BIND and mbed TLS call the numbers.
// clang-format off
constexpr std::pair<std::string_view, std::string_view> other_names[] = {
    {"modulus", "n"},         {"exponent", "e"},        {"publicexponent", "e"},
    {"privateexponent", "d"}, {"prime1", "p"},          {"primep", "p"},
    {"prime2", "q"},          {"primeq", "q"},          {"prime3", "r3"},
    {"r", "r3"},              {"prime4", "r4"},         {"prime5", "r5"},
    {"exponent1", "dp"},      {"primeexponentp", "dp"}, {"exponent2", "dq"},
    {"primeexponentq", "dq"}, {"inverseq", "qi"},       {"qinv", "qi"},
    {"coefficient", "qi"},    {"crtcoefficient", "qi"}};
// clang-format on

}  // namespace

std::string number_named(std::string_view label) {
    constexpr std::size_t longest_label = 48;
    std::string name;
    for (const char c : label.substr(0, longest_label)) {
        const char lower = ascii_lower(c);
        if ((lower >= 'a' && lower <= 'z') || (c >= '0' && c <= '9')) name += lower;
    }
    for (const auto& [other, ours] : other_names) {
        if (name == other || name == ours) return std::string(ours);
    }
    return {};
}

}  // namespace rsakit::formats
