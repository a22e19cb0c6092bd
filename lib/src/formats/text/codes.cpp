#include <rsakit/text.hpp>

#include "formats/text/base64.hpp"
#include "num/expression.hpp"

namespace rsakit {

Bytes parse_number(std::string_view text, std::size_t max_bits, std::string_view what) {
    return evaluate(text, max_bits, what).to_bytes();
}

std::string to_decimal(ByteView number) {
    return Nat::from_bytes(number).to_string();
}

std::string encode(ByteView data, TextCode code) {
    if (code == TextCode::hex) return formats::to_hex(data);
    return formats::to_base64(
        data, code == TextCode::base64 ? formats::Base64::padded : formats::Base64::url);
}

std::optional<SecretBytes> decode(ByteView text, TextCode code) {
    return code == TextCode::hex ? formats::decode_hex(text) : formats::decode_base64(text);
}

}  // namespace rsakit
