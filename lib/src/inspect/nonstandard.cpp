#include "inspect/nonstandard.hpp"

#include <algorithm>

#include "ossl/hash.hpp"

namespace rsakit::rsa {
namespace {

/// So many equal bytes come by chance once in 2^64.
constexpr std::size_t convincing_run = 8;

struct OtherHash {
    const char* name;
    std::string_view oid;
};
constexpr OtherHash other_hashes[] = {
    {"MD2", "\x2a\x86\x48\x86\xf7\x0d\x02\x02"},
    {"MD4", "\x2a\x86\x48\x86\xf7\x0d\x02\x04"},
    {"MD5", "\x2a\x86\x48\x86\xf7\x0d\x02\x05"},
    {"RIPEMD-160", "\x2b\x24\x03\x02\x01"},
    {"SHA-512/224", "\x60\x86\x48\x01\x65\x03\x04\x02\x05"},
    {"SHA3-224", "\x60\x86\x48\x01\x65\x03\x04\x02\x07"},
};

std::size_t run_of(std::uint8_t value, ByteView bytes) {
    const auto end =
        std::find_if(bytes.begin(), bytes.end(), [&](std::uint8_t byte) { return byte != value; });
    return static_cast<std::size_t>(end - bytes.begin());
}

/// A DigestInfo starts 30 L 30 L 06 L, and then has the hash's identifier.
std::string describe_payload(ByteView payload) {
    const std::size_t size = payload.size();
    if (size > 6 && payload[0] == 0x30 && payload[2] == 0x30 && payload[4] == 0x06) {
        const ByteView oid = payload.subview(6, payload[5]);
        if (const std::optional<Hash> hash = ossl::hash_from_oid(oid)) {
            const bool lacks_null = payload[3] == oid.size() + 2;
            return "its " + hash_name(*hash) + " DigestInfo " +
                   (lacks_null ? "lacks the NULL parameter that RFC 8017 requires"
                               : "is malformed");
        }
        for (const OtherHash& other : other_hashes) {
            if (oid.text() == other.oid)
                return std::string("it uses ") + other.name + ", which rsakit does not accept";
        }
        return "it names a hash that rsakit does not know";
    }
    constexpr std::size_t digest_sizes[] = {16, 20, 28, 32, 36, 48, 64};
    if (std::count(std::begin(digest_sizes), std::end(digest_sizes), size) != 0)
        return "it holds " + std::to_string(size) +
               " bytes with no DigestInfo, so its maker signed a digest without naming the hash";
    return "it holds " + std::to_string(size) +
           " bytes of data and no digest, as if \"encrypted with the private key\"; 'openssl "
           "pkeyutl -verifyrecover' prints them";
}

}  // namespace

std::string describe_nonstandard(ByteView block) {
    const std::size_t filled = 2 + run_of(0xff, block.subview(2));
    if (block[0] == 0 && block[1] == 1 && filled >= 2 + convincing_run && filled < block.size() &&
        block[filled] == 0)
        return describe_payload(block.subview(filled + 1));
    if (block[0] == 0x6b && run_of(0xbb, block.subview(1)) >= convincing_run)
        return "it has the padding of ANSI X9.31";
    if (run_of(0, block) >= convincing_run) return "it has no padding, as in textbook RSA";
    return {};
}

}  // namespace rsakit::rsa
