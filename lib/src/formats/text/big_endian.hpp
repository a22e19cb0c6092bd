// Big-endian numbers as file formats store them. Every format reveals a number's length in bytes.
#pragma once

#include <cstddef>
#include <cstdint>

#include <rsakit/key_data.hpp>

namespace rsakit::formats {

inline ByteView without_leading_zeros(ByteView number) noexcept {
    while (!number.empty() && number[0] == 0) number = number.subview(1);
    return number;
}

template <class Number>
void set_number(Number& number, ByteView value) {
    value = without_leading_zeros(value);
    number.assign(value.begin(), value.end());
}

/// The shortest signed form; empty for zero.
inline SecretBytes twos_complement(ByteView number) {
    number = without_leading_zeros(number);
    SecretBytes result(number.empty() ? 0 : number[0] >> 7);
    result.insert(result.end(), number.begin(), number.end());
    return result;
}

/// For at most 8 bytes.
inline std::uint64_t read_big_endian(ByteView bytes) noexcept {
    std::uint64_t value = 0;
    for (const std::uint8_t byte : bytes) value = value << 8 | byte;
    return value;
}

inline Bytes big_endian(std::uint64_t value, std::size_t size) {
    Bytes bytes(size);
    for (; size > 0; value >>= 8) bytes[--size] = static_cast<std::uint8_t>(value);
    return bytes;
}

/// The private numbers in the order of PKCS#1, with their names in a JWK.
struct PrivateNumber {
    SecretBytes KeyNumbers::*member;
    const char* name;
};
inline constexpr PrivateNumber private_numbers[] = {
    {&KeyNumbers::d, "d"},   {&KeyNumbers::p, "p"},   {&KeyNumbers::q, "q"},
    {&KeyNumbers::dp, "dp"}, {&KeyNumbers::dq, "dq"}, {&KeyNumbers::qinv, "qi"}};

}  // namespace rsakit::formats
