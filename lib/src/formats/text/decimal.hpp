// Decimal digits of a number that may be secret. Only how many there are affects the time.
#pragma once

#include <optional>

#include <rsakit/bytes.hpp>

namespace rsakit::formats {

/// Both take time in the square of the length. The number is big-endian.
SecretBytes encode_decimal(ByteView number);
/// Empty if anything but digits is there.
std::optional<SecretBytes> decode_decimal(ByteView digits);

}  // namespace rsakit::formats
