// As much of ASN.1's DER and BER (X.690) as it takes to tell what a file holds, even if it is cut
// short, and to get at the key inside. libcrypto's decoders cannot say what a file is instead of
// a key, and take longer than a signature.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

#include <rsakit/bytes.hpp>

namespace rsakit::formats::der {

enum Tag : std::uint8_t {
    none = 0x00,
    boolean = 0x01,
    integer = 0x02,
    bit_string = 0x03,
    octet_string = 0x04,
    null = 0x05,
    oid = 0x06,
    teletex_string = 0x14,
    utc_time = 0x17,
    universal_string = 0x1c,
    bmp_string = 0x1e,
    sequence = 0x30,
    set = 0x31,
    implicit_0 = 0x80,
    field_0 = 0xa0,  ///< [0], constructed; and so on.
    field_1 = 0xa1,
    field_2 = 0xa2,
    field_3 = 0xa3,
};

struct Element {
    std::uint8_t tag = none;
    ByteView contents;
    ByteView whole;         ///< With its tag and length.
    bool complete = false;  ///< If not, `contents` is the part that is there.
};

/// The element that `data` starts with, or one with the tag `none`.
Element first_element(ByteView data) noexcept;

/// Reads elements in turn. Throws ErrorCode::key if one is not what was asked for.
class Reader {
public:
    explicit Reader(ByteView data) noexcept : rest_(data) {}

    bool at_end() const noexcept { return rest_.empty(); }
    ByteView rest() const noexcept { return rest_; }
    bool next_is(Tag tag) const noexcept { return rest_.size() >= 2 && rest_[0] == tag; }
    Element next() noexcept;  ///< Whatever comes, complete or not.

    Element read(Tag tag);
    Reader enter(Tag tag = sequence) { return Reader(read(tag).contents); }
    std::string_view read_oid() { return read(oid).contents.text(); }
    /// An OCTET STRING, which BER may send in pieces.
    SecretBytes read_octets(Tag tag = octet_string);
    /// An INTEGER without leading zeros. Like libcrypto, it forgives a missing sign byte.
    ByteView read_number();
    std::uint64_t read_count();  ///< An INTEGER, or UINT64_MAX if it is larger.

private:
    ByteView rest_;
};

/// "1.2.840.113549", for the contents of an object identifier.
std::string dotted(std::string_view identifier);

SecretBytes write(Tag tag, std::initializer_list<ByteView> parts);
SecretBytes write_number(ByteView big_endian);
SecretBytes write_count(std::uint64_t value);

}  // namespace rsakit::formats::der

/// The contents of object identifiers.
namespace rsakit::formats::oids {

inline constexpr std::string_view rsa = "\x2a\x86\x48\x86\xf7\x0d\x01\x01\x01";
inline constexpr std::string_view mgf1 = "\x2a\x86\x48\x86\xf7\x0d\x01\x01\x08";
inline constexpr std::string_view rsa_pss = "\x2a\x86\x48\x86\xf7\x0d\x01\x01\x0a";
inline constexpr std::string_view pbkdf2 = "\x2a\x86\x48\x86\xf7\x0d\x01\x05\x0c";
inline constexpr std::string_view pbes2 = "\x2a\x86\x48\x86\xf7\x0d\x01\x05\x0d";
inline constexpr std::string_view pbmac1 = "\x2a\x86\x48\x86\xf7\x0d\x01\x05\x0e";
inline constexpr std::string_view signed_data = "\x2a\x86\x48\x86\xf7\x0d\x01\x07\x02";
inline constexpr std::string_view enveloped_data = "\x2a\x86\x48\x86\xf7\x0d\x01\x07\x03";
inline constexpr std::string_view auth_enveloped_data =
    "\x2a\x86\x48\x86\xf7\x0d\x01\x09\x10\x01\x17";
inline constexpr std::string_view hmac_sha256 = "\x2a\x86\x48\x86\xf7\x0d\x02\x09";
inline constexpr std::string_view scrypt = "\x2b\x06\x01\x04\x01\xda\x47\x04\x0b";
inline constexpr std::string_view aes256_cbc = "\x60\x86\x48\x01\x65\x03\x04\x01\x2a";
inline constexpr std::string_view common_name = "\x55\x04\x03";
inline constexpr std::string_view subject_key_id = "\x55\x1d\x0e";
inline constexpr std::string_view basic_constraints = "\x55\x1d\x13";
inline constexpr std::string_view authority_key_id = "\x55\x1d\x23";
inline constexpr std::string_view rsa_oaep = "\x2a\x86\x48\x86\xf7\x0d\x01\x01\x07";
inline constexpr std::string_view hmac_sha1 = "\x2a\x86\x48\x86\xf7\x0d\x02\x07";
inline constexpr std::string_view data = "\x2a\x86\x48\x86\xf7\x0d\x01\x07\x01";
inline constexpr std::string_view encrypted_data = "\x2a\x86\x48\x86\xf7\x0d\x01\x07\x06";
inline constexpr std::string_view friendly_name = "\x2a\x86\x48\x86\xf7\x0d\x01\x09\x14";
inline constexpr std::string_view local_key_id = "\x2a\x86\x48\x86\xf7\x0d\x01\x09\x15";
inline constexpr std::string_view x509_certificate = "\x2a\x86\x48\x86\xf7\x0d\x01\x09\x16\x01";
inline constexpr std::string_view bag_types = "\x2a\x86\x48\x86\xf7\x0d\x01\x0c\x0a\x01";
inline constexpr std::string_view key_bag = "\x2a\x86\x48\x86\xf7\x0d\x01\x0c\x0a\x01\x01";
inline constexpr std::string_view shrouded_key_bag = "\x2a\x86\x48\x86\xf7\x0d\x01\x0c\x0a\x01\x02";
inline constexpr std::string_view certificate_bag = "\x2a\x86\x48\x86\xf7\x0d\x01\x0c\x0a\x01\x03";
inline constexpr std::string_view nested_bag = "\x2a\x86\x48\x86\xf7\x0d\x01\x0c\x0a\x01\x06";

}  // namespace rsakit::formats::oids
