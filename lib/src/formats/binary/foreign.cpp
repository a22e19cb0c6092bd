// One table of the keys, signatures and ciphertexts of other programs. A row knows only how its
// format starts. Raw RSA blocks are looked up too, so no row may match random bytes more often than
// about once in ten million.
#include "formats/binary/binary.hpp"

#include <algorithm>

#include "formats/der/der.hpp"
#include "formats/openpgp/openpgp.hpp"
#include "formats/text/base64.hpp"
#include "formats/text/text.hpp"

namespace rsakit::formats {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t telling_size = 8192;

/// The start of a file.
struct Sample {
    ByteView bytes;
    std::string_view text;  ///< In UTF-8, unescaped and trimmed.

    bool starts(std::string_view magic, std::size_t offset = 0) const noexcept {
        return offset <= bytes.size() && starts_with(bytes.subview(offset), magic);
    }
    bool says(std::string_view words) const noexcept { return contains(text, words); }
};

/// The tag of the OpenPGP packet that the bytes start with (RFC 9580, sections 4.2 and 5), or 0.
int pgp_packet(const Sample& file) {
    ByteView rest = file.bytes;
    const auto [tag, body] = next_packet(rest);
    // What follows the packet is the end of the file, or another packet.
    if (body.size() < (tag == 3 ? 4 : 11) || (!rest.empty() && rest[0] < 0x80)) return 0;
    const auto is_algorithm = [](std::uint8_t id) {
        return id == 1 || (id >= 16 && id <= 19) || id == 22 || id == 25 || id == 27;
    };
    const bool modern = body[0] == 4 || body[0] == 6;
    const bool sound = tag == 1   ? body[0] == 3 && is_algorithm(body[9]) && body[10] <= 64
                       : tag == 2 ? modern && body[1] <= 1 && is_algorithm(body[2])
                       : tag == 3
                           ? body.size() <= 48 && body[0] == 4 && body[1] <= 13 && body[2] <= 4
                           : modern && is_algorithm(body[5]) && body[6] <= 64;
    return sound ? tag : 0;
}

/// The type of a CMS ContentInfo (RFC 5652, section 3), in DER or BER.
std::string_view cms_type(const Sample& file) {
    const der::Element outer = der::first_element(file.bytes);
    const der::Element type = der::first_element(outer.contents);
    return outer.tag == der::sequence && type.tag == der::oid ? type.contents.text() : "";
}

/// Two integers of 160 to 521 bits, and nothing else.
bool is_dsa_signature(const Sample& file) {
    const der::Element outer = der::first_element(file.bytes);
    der::Reader numbers(outer.contents);
    const auto next_fits = [&] {
        const der::Element number = numbers.next();
        return number.tag == der::integer && number.complete && number.contents.size() >= 18 &&
               number.contents.size() <= 66;
    };
    return outer.tag == der::sequence && outer.whole.size() == file.bytes.size() && next_fits() &&
           next_fits() && numbers.at_end();
}

/// How many parts a JOSE token has, whose header is base64url of a JSON object.
std::ptrdiff_t jose_parts(const Sample& file) {
    std::string_view token = without_quotes(file.text);
    if (starts_with(token, "Bearer ")) token.remove_prefix(7);
    return starts_with(token, "eyJ") ? 1 + std::count(token.begin(), token.end(), '.') : 0;
}

/// A CryptoAPI BLOBHEADER of this type, and the magic of an RSA key after it.
bool is_key_blob(const Sample& file, std::string_view type, std::size_t offset = 0) {
    return file.starts(type, offset) && file.starts("RSA", offset + 8);
}

/// Text is what a signature is saved as, but random bytes that were taken for text are lost.
bool is_binary_saved_as_text(const Sample& file) {
    const ByteView text = file.text;
    const auto count = [](ByteView bytes, auto predicate) {
        return static_cast<std::size_t>(std::count_if(bytes.begin(), bytes.end(), predicate));
    };
    // A byte-order mark starts one random block in 32,768, but half of a code page is ASCII.
    const bool wide =
        detect_encoding(file.bytes).is_wide() &&
        6 * count(file.bytes, [](std::uint8_t c) { return c == 0; }) > file.bytes.size();
    const std::string_view replaced = "\xef\xbf\xbd";
    const std::size_t first = file.text.find(replaced);
    const bool lossy = first != none && file.text.find(replaced, first + 1) != none;
    return text.size() >= 64 && (wide || lossy) &&
           4 * count(text, [](std::uint8_t c) { return c >= 0x80; }) > text.size();
}

struct Format {
    bool (*matches)(const Sample& file);
    const char* sentence;
};

// clang-format off
constexpr Format key_formats[] = {
    {[](const Sample& f) { return f.says("BEGIN PGP PUBLIC KEY") || pgp_packet(f) == 6; },
     openpgp_public_key},
    {[](const Sample& f) { return f.says("BEGIN PGP PRIVATE KEY") || f.says("BEGIN PGP SECRET KEY") || pgp_packet(f) == 5; },
     openpgp_secret_key},
    {[](const Sample& f) { return f.starts("\xfe\xed\xfe\xed") || f.starts("\xce\xce\xce\xce"); },
     "this is a Java keystore; convert it with "
     "`keytool -importkeystore -srckeystore FILE -destkeystore NEW -deststoretype pkcs12`"},
    {[](const Sample& f) { return f.says("BEGIN SSH2 ENCRYPTED PRIVATE KEY"); },
     "this is an ssh.com private key; convert it with `puttygen FILE -O private-openssh-new -o NEW`"},
    {[](const Sample& f) { return f.starts("SSH PRIVATE KEY FILE FORMAT 1.1"); },
     "this is a private key of SSH version 1; take its numbers from `puttygen FILE -O text > NEW`"},
    {[](const Sample& f) { return is_key_blob(f, "\7\2\0\0"sv); },
     "this is a Microsoft CryptoAPI private key blob (.snk, ExportCspBlob); convert it with "
     "`openssl rsa -inform MSBLOB -in FILE -out NEW`"},
    {[](const Sample& f) { return is_key_blob(f, "\6\2\0\0"sv); },
     "this is a Microsoft CryptoAPI public key blob; convert it with "
     "`openssl rsa -pubin -inform MSBLOB -in FILE -out NEW`"},
    {[](const Sample& f) { return is_key_blob(f, "\6\2\0\0"sv, 12); },
     "this is a .NET strong-name public key blob; convert it with "
     "`tail -c +13 FILE | openssl rsa -pubin -inform MSBLOB -out NEW`"},
    {[](const Sample& f) { return f.starts("\x1e\xf1\xb5\xb0"); },
     "this is a Microsoft PVK key; convert it with "
     "`openssl rsa -provider default -provider legacy -inform PVK -in FILE -out NEW`"},
    {[](const Sample& f) { return f.starts("RSA") && f.starts("\0\0"sv, 6) && f.starts("\0\0"sv, 10); },
     "this is a Microsoft CNG key blob; in .NET, import it with CngKey.Import and save "
     "RSACng.ToXmlString"},
    {[](const Sample& f) { return f.says("BEGIN TSS2 PRIVATE KEY"); },
     "this is a key that is sealed to a TPM; only its public half can leave it, through OpenSSL's "
     "tpm2 provider"},
    {[](const Sample& f) { return starts_with(f.text, "age1") || f.says("AGE-SECRET-KEY-"); },
     "this is a native age (X25519) key, not an RSA key; use it with `age`"},
};

constexpr Format other_formats[] = {
    // Signatures.
    {[](const Sample& f) { return f.says("BEGIN PGP SIGNED MESSAGE"); },
     "this is a message with an OpenPGP signature in it; check it with `gpg --verify FILE`"},
    {[](const Sample& f) { return f.says("BEGIN PGP SIGNATURE") || pgp_packet(f) == 2; },
     "this is an OpenPGP signature; check it with `gpg --verify FILE MESSAGE`"},
    {[](const Sample& f) { return f.starts("SSHSIG"); },
     "this is an SSH signature; check it with "
     "`ssh-keygen -Y verify -f ALLOWED_SIGNERS -I SIGNER -n file -s FILE < MESSAGE`"},
    {[](const Sample& f) { return f.says("multipart/signed") || f.says("smime-type=signed-data"); },
     "this is an S/MIME message with a PKCS#7 (CMS) signature; check it with "
     "`openssl cms -verify -in FILE -certfile CERTIFICATE -CAfile CERTIFICATE`"},
    {[](const Sample& f) { return cms_type(f) == oids::signed_data; },
     "this is a PKCS#7 (CMS) signature; check it with `openssl cms -verify -binary -inform FORM "
     "-in FILE -content MESSAGE -certfile CERTIFICATE -CAfile CERTIFICATE`"},
    {[](const Sample& f) { return jose_parts(f) == 3; },
     "this is a JSON Web Token (JWS); check it with `rsakit jwt verify -k KEY FILE`"},
    {[](const Sample& f) { return f.says("SignedInfo") && f.says("xmldsig#"); },
     "this is an XML signature; check it with `xmlsec1 --verify --pubkey-pem KEY FILE`"},
    {[](const Sample& f) { return starts_with(f.text, "untrusted comment:"); },
     "this is a minisign or signify file, which uses Ed25519, not RSA; check a signature with "
     "`minisign -V -p KEY -x FILE -m MESSAGE`"},
    {is_dsa_signature,
     "this is an ECDSA or DSA signature, not an RSA one; check it with "
     "`openssl dgst -verify KEY -signature FILE MESSAGE`"},

    // Ciphertexts.
    {[](const Sample& f) { return f.says("BEGIN PGP MESSAGE") || pgp_packet(f) == 1 || pgp_packet(f) == 3; },
     "this is an OpenPGP message; open it with `gpg --decrypt FILE`"},
    {[](const Sample& f) { return f.says("smime-type=enveloped-data") || f.says("smime-type=authEnveloped-data"); },
     "this is an S/MIME message in a PKCS#7 (CMS) envelope; open it with "
     "`openssl cms -decrypt -in FILE -inkey KEY`"},
    {[](const Sample& f) { return cms_type(f) == oids::enveloped_data || cms_type(f) == oids::auth_enveloped_data; },
     "this is a PKCS#7 (CMS) envelope; open it with "
     "`openssl cms -decrypt -binary -inform FORM -in FILE -inkey KEY`"},
    {[](const Sample& f) { return f.starts("Salted__"); },
     "this was encrypted with a passphrase by openssl enc; open it with the options that made it, "
     "such as `openssl enc -d -aes-256-cbc -pbkdf2 -in FILE`"},
    {[](const Sample& f) { return jose_parts(f) == 5; },
     "this is an encrypted JSON Web Token (JWE); open it with `jose jwe dec -i FILE -k JWK`"},
    {[](const Sample& f) { return starts_with(f.text, "$ANSIBLE_VAULT;"); },
     "this is an Ansible vault; open it with `ansible-vault view FILE`"},

    {is_binary_saved_as_text,
     "this is binary data that was saved as text (UTF-16 or UTF-8), as PowerShell's > and | do, "
     "which ruins it; make it again and let the program write the file, or use base64"},
};
// clang-format on

template <std::size_t Count>
const char* look_up(const Format (&formats)[Count], const Sample& file) {
    for (const Format& format : formats) {
        if (format.matches(file)) return format.sentence;
    }
    return nullptr;
}

std::string look_up(ByteView bytes, std::string_view text) {
    const char* sentence = look_up(key_formats, {bytes, text});
    if (!sentence) sentence = look_up(other_formats, {bytes, text});
    return sentence ? sentence : "";
}

/// OpenSSL must be told the form of its input.
std::string with_form(std::string sentence, const char* form) {
    const std::size_t at = sentence.find("-inform FORM");
    return at == none ? sentence : sentence.replace(at + 8, 4, form);
}

/// The other programs do not read bare base64, so their command gets the decoded file.
std::string after_decoding(std::string sentence) {
    const std::size_t command = sentence.find('`');
    if (command == none) return sentence;
    for (std::size_t at = 0; (at = sentence.find("FILE", at)) != none;)
        sentence.replace(at, 4, "DECODED");
    return sentence.insert(command, "`base64 -d < FILE > DECODED` and ");
}

}  // namespace

std::string describe_foreign_key(ByteView data, bool was_base64) {
    const char* sentence = look_up(key_formats, {data, {}});
    return !sentence ? "" : was_base64 ? after_decoding(sentence) : sentence;
}

}  // namespace rsakit::formats

std::string rsakit::describe_foreign(ByteView contents) {
    using namespace formats;
    contents = contents.subview(0, telling_size);
    const SecretBytes unescaped = unescape(to_utf8(contents));
    const std::string_view text = trim(unescaped).text();
    if (std::string found = look_up(contents, text); !found.empty())
        return with_form(std::move(found), "DER");

    const std::size_t begin = text.find("-----BEGIN ");
    const std::size_t label_end = begin == none ? none : text.find("-----", begin + 5);
    std::string_view body = without_quotes(text);
    if (label_end != none)
        body = text.substr(0, text.find("-----", label_end + 5)).substr(label_end + 5);
    const auto decoded = decode_base64(body);
    if (!decoded) return {};
    const std::string found = look_up(*decoded, trim(*decoded).text());
    if (found.empty() || label_end != none) return with_form(found, "PEM");
    return after_decoding(with_form(found, "DER"));
}
