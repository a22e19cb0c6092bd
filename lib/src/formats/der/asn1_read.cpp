#include <algorithm>
#include <array>

#include "formats/der/asn1.hpp"
#include "formats/der/der.hpp"
#include "formats/entry/unlocker.hpp"
#include "formats/text/big_endian.hpp"
#include "formats/text/text.hpp"
#include "num/nat.hpp"
#include "ossl/hash.hpp"
#include "ossl/passphrase.hpp"

namespace rsakit::formats {
namespace {

using der::Reader;

/// By the start of the algorithm's object identifier.
constexpr std::pair<std::string_view, const char*> other_kinds[] = {
    {"\x2a\x86\x48\xce\x3d\x02\x01", "an EC (elliptic curve)"},
    {"\x2b\x65\x70", "an Ed25519"},
    {"\x2b\x65\x71", "an Ed448"},
    {"\x2b\x65\x6e", "an X25519"},
    {"\x2b\x65\x6f", "an X448"},
    {"\x2a\x86\x48\xce\x38\x04\x01", "a DSA"},
    {"\x2a\x86\x48\x86\xf7\x0d\x01\x03\x01", "a Diffie-Hellman"},
    {"\x2a\x86\x48\xce\x3e\x02\x01", "a Diffie-Hellman"},
    {"\x60\x86\x48\x01\x65\x03\x04\x03", "an ML-DSA or SLH-DSA"},
    {"\x60\x86\x48\x01\x65\x03\x04\x04", "an ML-KEM"}};

Hash read_hash(Reader identifier) {
    const auto hash = ossl::hash_from_oid(identifier.read_oid());
    if (!hash) refuse("this RSA-PSS key is restricted to a hash that is not supported");
    return *hash;
}

/// RFC 8017, appendix A.2.3.
rsa::PssLimits read_pss_limits(Reader fields) {
    rsa::PssLimits limits;
    if (fields.next_is(der::field_0)) limits.hash = read_hash(fields.enter(der::field_0).enter());
    if (fields.next_is(der::field_1)) {
        Reader mask = fields.enter(der::field_1).enter();
        if (mask.read_oid() != oids::mgf1) refuse("this RSA-PSS key has a mask other than MGF1");
        limits.mgf1_hash = read_hash(mask.enter());
    }
    if (fields.next_is(der::field_2))
        limits.min_salt_length = fields.enter(der::field_2).read_count();
    const bool usual_trailer = fields.at_end() || fields.enter(der::field_3).read_count() == 1;
    constexpr std::size_t longest_block = 16384 / 8;
    if (!usual_trailer || limits.min_salt_length > longest_block) refuse(key_is_damaged);
    return limits;
}

/// Whether the algorithm is RSA.
bool read_algorithm(Reader identifier, Entry& found) {
    const std::string_view oid = identifier.read_oid();
    found.key.pss_only = oid == oids::rsa_pss;
    if (found.key.pss_only && identifier.next_is(der::sequence)) {
        found.key.pss_limits = read_pss_limits(identifier.enter());
    }
    if (oid == oids::rsa_oaep) found.use = "enc";
    if (is_rsa_algorithm(oid)) return true;
    const auto* known = std::find_if(std::begin(other_kinds), std::end(other_kinds),
                                     [&](auto kind) { return starts_with(oid, kind.first); });
    if (known != std::end(other_kinds)) {
        found.set_algorithm(known->second);
    } else {
        found.set_kind(EntryKind::other, "the key's algorithm has the identifier " +
                                             der::dotted(oid) + ", which is none of RSA's");
    }
    return false;
}

/// RFC 8017, appendix A.1.
void read_pkcs1_public(Reader fields, Entry& found) {
    for (Bytes* number : {&found.key.n, &found.key.e}) set_number(*number, fields.read_number());
    if (!fields.at_end()) refuse(key_is_damaged);
}

/// Some programs stop after d, or after the primes.
void read_pkcs1_private(Reader fields, Entry& found) {
    KeyMaterial& key = found.key;
    const std::uint64_t version = fields.read_count();
    for (Bytes* number : {&key.n, &key.e}) set_number(*number, fields.read_number());
    for (const PrivateNumber& number : private_numbers) {
        if (fields.next_is(der::integer)) set_number(key.*number.member, fields.read_number());
    }
    for (Reader list = fields.at_end() ? fields : fields.enter(); !list.at_end();) {
        Reader numbers = list.enter();
        OtherPrime other;
        for (SecretBytes* number : {&other.prime, &other.exponent, &other.coefficient})
            set_number(*number, numbers.read_number());
        add_other_prime(key, std::move(other));
    }
    if (!fields.at_end() || version != (key.other_primes.empty() ? 0 : 1)) refuse(key_is_damaged);
}

void read_pkcs8(Reader fields, Entry& found) {
    fields.read_count();
    if (!read_algorithm(fields.enter(), found)) return;
    const SecretBytes key = fields.read_octets();
    read_pkcs1_private(Reader(key).enter(), found);
}

void read_encrypted_pkcs8(Reader fields, const std::string& encoding, Entry& found) {
    const ByteView scheme = fields.read(der::sequence).whole;
    found.unlock = [scheme = Bytes(scheme.begin(), scheme.end()), data = fields.read_octets(),
                    encoding](Unlocker& unlocker, Entries& entries) {
        unlocker.charge_scheme(scheme);
        unlock_asn1(unlocker, encoding, entries, [&](ByteView passphrase) {
            return ossl::run_pbe(ossl::Direction::decrypt, scheme, passphrase, data);
        });
    };
}

/// The first few elements of a sequence, which tell the structures apart even if they are cut.
struct Shape {
    explicit Shape(ByteView contents) noexcept {
        Reader reader(contents);
        for (der::Element& part : parts) part = reader.next();
    }
    bool starts(std::initializer_list<der::Tag> tags) const noexcept {
        return std::equal(tags.begin(), tags.end(), parts.begin(),
                          [](der::Tag tag, const der::Element& part) { return part.tag == tag; });
    }
    /// The small integer that comes first, or -1.
    int version() const noexcept {
        return starts({der::integer}) && parts[0].contents.size() == 1 ? parts[0].contents[0] : -1;
    }

    std::array<der::Element, 7> parts;
};

/// Two integers are an ECDSA signature if they are short and alike.
bool is_pkcs1_public(const Shape& shape, bool complete) noexcept {
    const std::size_t n_size = shape.parts[0].contents.size();
    if (!complete)
        return shape.starts({der::integer}) && n_size >= 16 && shape.parts[0].contents[0] == 0;
    return shape.starts({der::integer, der::integer, der::none}) && n_size >= 16 &&
           (shape.parts[1].contents.size() <= 8 || n_size >= 64);
}

/// DSA's p, q, g, y and x have the shape of an RSA key's n, e, d, p and q. But q divides p - 1.
bool is_dsa_private(const Shape& shape) {
    using namespace der;
    if (!shape.starts({integer, integer, integer, integer, integer, integer, der::none}))
        return false;
    const ByteView p = shape.parts[1].contents;
    const ByteView q = without_leading_zeros(shape.parts[2].contents);
    return q.size() >= 20 && q.size() <= 64 && p.size() <= max_modulus_bits / 4 &&
           Nat::from_bytes(p) % Nat::from_bytes(q) == 1;
}

/// Four or more equal bytes of PKCS#7 padding come from a wrong key once in 2^32 times.
bool is_well_padded(ByteView data) noexcept {
    const std::size_t size = data.empty() ? 0 : data[data.size() - 1];
    return size >= 4 && size <= std::min<std::size_t>(16, data.size()) &&
           std::all_of(data.end() - size, data.end(), [&](std::uint8_t c) { return c == size; });
}

/// RFC 2315, section 9.1.
void read_certificate_bundle(const Shape& shape, const std::string& encoding, Entries& entries) {
    const Shape signed_data(der::first_element(shape.parts[1].contents).contents);
    if (!signed_data.starts({der::integer, der::set, der::sequence, der::field_0})) return;
    for (Reader certificates(signed_data.parts[3].contents); !certificates.at_end();) {
        add_certificate(certificates.next(), "PKCS#7 " + encoding, entries);
        entries.all.back().origin = Origin::bundle;
    }
}

void read_structure(const der::Element& outer, const std::string& encoding, Entries& entries) {
    using namespace der;
    using Read = std::function<void(Reader, Entry&)>;
    const auto add = [&](const std::string& name, bool is_private, const Read& read) {
        entries.add(name + " " + encoding, is_private, [&](Entry& found) {
            if (!outer.complete) refuse(key_is_cut_short);
            read(Reader(outer.contents), found);
        });
    };
    const auto other = [](const char* kind) {
        return [kind](Reader /*fields*/, Entry& found) { found.set_algorithm(kind); };
    };
    const Shape shape(outer.contents);
    const Shape inner(shape.starts({sequence}) ? shape.parts[0].contents : ByteView());
    const bool versioned = shape.version() == 0 || shape.version() == 1;

    if (versioned && shape.starts({integer, sequence})) {
        add("PKCS#8", true, read_pkcs8);
    } else if (outer.complete && is_dsa_private(shape)) {
        add("traditional", true, other("a DSA"));
    } else if (versioned && shape.starts({integer, integer})) {
        add("PKCS#1", true, read_pkcs1_private);
    } else if (shape.version() == 1 && shape.starts({integer, octet_string})) {
        add("SEC 1", true, other(other_kinds[0].second));
    } else if (shape.version() == 3 && shape.starts({integer, sequence})) {
        add("PKCS#12", true, [&](Reader /*fields*/, Entry& found) {
            found.unlock = [file = SecretBytes(outer.whole.begin(), outer.whole.end())](
                               Unlocker& unlocker, Entries& into) {
                unlock_pkcs12(file, unlocker, into);
            };
        });
    } else if (is_pkcs1_public(shape, outer.complete)) {
        add("PKCS#1", false, read_pkcs1_public);
    } else if (inner.starts({oid}) && shape.starts({sequence, bit_string})) {
        add("SPKI", false, read_spki);
    } else if (inner.starts({oid, sequence}) && shape.starts({sequence}) &&
               (shape.parts[1].tag | 0x20) == (octet_string | 0x20)) {
        add("PKCS#8", true,
            [&](Reader fields, Entry& found) { read_encrypted_pkcs8(fields, encoding, found); });
    } else if (inner.starts({field_0, integer}) ||
               inner.starts({integer, sequence, sequence, sequence, sequence})) {
        add_certificate(outer, "X.509 certificate " + encoding, entries);
    } else if (inner.version() == 0 && inner.starts({integer, sequence, sequence})) {
        add("certificate request", false, read_request);
    } else if (shape.starts({oid, field_0}) &&
               shape.parts[0].contents.text() == oids::signed_data) {
        read_certificate_bundle(shape, encoding, entries);
    }
}

}  // namespace

void read_asn1(ByteView data, const std::string& encoding, Entries& entries) {
    for (Reader structures(data); structures.next_is(der::sequence);) {
        read_structure(structures.next(), encoding, entries);
    }
}

bool read_decrypted_asn1(ByteView data, const std::string& encoding, Entries& entries) {
    const der::Element outer = der::first_element(data);
    const std::size_t before = entries.all.size();
    const int version = outer.tag == der::sequence ? Shape(outer.contents).version() : -1;
    if (version == 0 || version == 1) read_structure(outer, encoding, entries);
    if (entries.all.size() == before) {
        if (!is_well_padded(data)) return false;
        entries.add(encoding, true, [](Entry& /*found*/) {
            refuse("the passphrase is right, but what it opens is damaged or is no key");
        });
    }
    entries.all.back().encrypted = true;
    return true;
}

void unlock_asn1(Unlocker& unlocker, const std::string& encoding, Entries& entries,
                 const std::function<std::optional<SecretBytes>(ByteView passphrase)>& decrypt) {
    const bool opened = unlocker.try_passphrase([&](ByteView passphrase) {
        const std::optional<SecretBytes> plain = decrypt(passphrase);
        return plain && read_decrypted_asn1(*plain, encoding, entries);
    });
    if (!opened) refuse(unlocker.wrong());
}

void read_spki(Reader fields, Entry& found) {
    if (!read_algorithm(fields.enter(), found)) return;
    const ByteView bits = fields.read(der::bit_string).contents;
    if (bits.empty() || bits[0] != 0) refuse(key_is_damaged);
    read_pkcs1_public(Reader(bits.subview(1)).enter(), found);
}

// Some programs name a signature algorithm where the key's belongs.
bool is_rsa_algorithm(std::string_view oid) noexcept {
    const auto under = [&](std::string_view arc, std::string_view last_arcs) {
        return oid.size() == arc.size() + 1 && starts_with(oid, arc) &&
               contains(last_arcs, oid.substr(arc.size()));
    };
    const std::string_view pkcs1 = oids::rsa.substr(0, oids::rsa.size() - 1);
    return under(pkcs1, "\1\2\3\4\5\7\12\13\14\15\16\17\20") ||
           under("\x55\x08\x01", "\1") ||                              // X.500.
           under("\x2b\x0e\x03\x02", "\13\17\35") ||                   // OIW.
           under("\x60\x86\x48\x01\x65\x03\x04\x03", "\15\16\17\20");  // NIST, with SHA-3.
}

}  // namespace rsakit::formats
