// RFC 7292. libcrypto's PKCS12_parse would run any cost, keep only the first key, work in the
// host's library context, and blame the passphrase for whichever step failed. The MAC and each
// encrypted part may have a passphrase of their own.
#include <map>

#include "formats/der/asn1.hpp"
#include "formats/entry/unlocker.hpp"
#include "formats/text/text.hpp"
#include "ossl/hash.hpp"
#include "ossl/passphrase.hpp"

namespace rsakit::formats {
namespace {

using der::Reader;

constexpr const char* form = "PKCS#12";
constexpr std::size_t max_nesting = 8;

/// The part of a MacData before the MAC itself, and the part after.
ossl::MacScheme read_mac_scheme(Reader algorithm, Reader rest) {
    const std::string_view oid = algorithm.read_oid();
    if (oid != oids::pbmac1) {
        const ByteView salt = rest.read(der::octet_string).contents;
        return {der::dotted(oid), salt, rest.at_end() ? 1 : rest.read_count()};
    }
    Reader parameters = algorithm.enter();
    Reader derivation = parameters.enter();
    if (derivation.read_oid() != oids::pbkdf2)
        refuse("the MAC of the PKCS#12 file is PBMAC1 with a KDF other than PBKDF2");
    Reader costs = derivation.enter();
    ossl::MacScheme scheme = {der::dotted(parameters.enter().read_oid()),
                              costs.read(der::octet_string).contents, costs.read_count()};
    if (costs.next_is(der::integer)) scheme.key_size = costs.read_count();
    scheme.prf = der::dotted(costs.at_end() ? oids::hmac_sha1 : costs.enter().read_oid());
    return scheme;
}

/// Given neither a salt nor a passphrase, libcrypto's KDF reports that it is out of memory.
bool has_input(ByteView passphrase, std::size_t salt_size) noexcept {
    return passphrase.data() != nullptr || salt_size != 0;
}

class Store {
public:
    explicit Store(Unlocker& unlocker) : unlocker_(unlocker) {}

    Entries read(ByteView file) {
        Reader fields = Reader(file).enter();
        fields.read_count();
        Reader content = fields.enter();
        if (content.read_oid() != oids::data)
            refuse("this PKCS#12 file is signed with a public key, which is not supported");
        const SecretBytes safes = content.enter(der::field_0).read_octets();
        const bool has_mac = !fields.at_end();
        authentic_ = has_mac && check_mac(fields.enter(), safes);
        try {
            for (Reader list = Reader(safes).enter(); !list.at_end();) read_safe(list.enter());
        } catch (const Error& error) {
            if (error.code() != ErrorCode::key || authentic_ || !has_mac) throw;
        }
        if (has_mac && !authentic_) refuse(mac_failure());
        if (!failure_.empty() && !has_key_)
            refuse(failure_ == other_passphrase && !passphrase_fits_ ? unlocker_.wrong()
                                                                     : failure_);
        name_keys();
        for (Entry& found : found_.all) {
            found.form = form;
            found.encrypted = protected_;
        }
        found_.hint = "this PKCS#12 file holds no key";
        return std::move(found_);
    }

private:
    static constexpr const char* other_passphrase =
        "the passphrase is right for the PKCS#12 file, but the key in it has another or is "
        "damaged; export it again with one passphrase for both";

    std::string mac_failure() {
        if (opened_) {
            return "the MAC of the PKCS#12 file does not match, although its contents decrypt: it "
                   "is damaged, or the MAC has a passphrase of its own; to skip the check, convert "
                   "it with `openssl pkcs12 -nomacver -in FILE -out NEW`";
        }
        if (!failure_.empty()) return unlocker_.wrong();
        return unlocker_.wrong() + ", or the file is damaged: its MAC does not match";
    }

    /// Programs write "no passphrase" in two ways, which are tried before anybody is asked.
    bool open(const Unlocker::Attempt& attempt) {
        const auto without = [&] { return attempt("") || attempt({}); };
        if (!protected_ && without()) return true;
        const bool first_asked = !protected_;
        protected_ = true;
        if (!unlocker_.try_passphrase(attempt)) return !first_asked && without();
        passphrase_fits_ = true;
        return true;
    }

    bool check_mac(Reader fields, ByteView data) {
        Reader digest = fields.enter();
        const ossl::MacScheme scheme = read_mac_scheme(digest.enter(), fields);
        const ByteView expected = digest.read(der::octet_string).contents;
        Unlocker::check_sizes(scheme.salt.size(), scheme.key_size);
        return open([&](ByteView passphrase) {
            unlocker_.charge(hash_iterations, scheme.iterations);
            return has_input(passphrase, scheme.salt.size()) &&
                   ossl::same_secret(ossl::pkcs12_mac(scheme, passphrase, data), expected);
        });
    }

    /// What `take` is given is the plaintext only if it says so. Returns why it failed, if it did.
    std::string decrypt(ByteView scheme, ByteView data, const std::function<bool(ByteView)>& take) {
        std::string unsupported;
        const bool done = open([&](ByteView passphrase) {
            if (!has_input(passphrase, unlocker_.charge_scheme(scheme))) return false;
            std::optional<SecretBytes> plain;
            try {
                plain = ossl::run_pbe(ossl::Direction::decrypt, scheme, passphrase, data);
            } catch (const Error& error) {
                if (error.code() != ErrorCode::key) throw;
                unsupported = error.what();
                return true;
            }
            return plain && take(*plain);
        });
        if (done && unsupported.empty()) {
            opened_ = true;
            return {};
        }
        return failure_ = done ? unsupported : other_passphrase;
    }

    void read_safe(Reader safe) {
        const std::string_view type = safe.read_oid();
        if (type == oids::data) return read_bags(safe.enter(der::field_0).read_octets(), 0);
        if (type != oids::encrypted_data) return;
        Reader encrypted = safe.enter(der::field_0).enter();
        encrypted.read_count();
        Reader content = encrypted.enter();
        content.read_oid();
        const ByteView scheme = content.read(der::sequence).whole;
        SecretBytes bags;
        const auto take = [&](ByteView plain) {
            const der::Element list = der::first_element(plain);
            const der::Element type_of_first =
                der::first_element(der::first_element(list.contents).contents);
            // An empty list is followed only by the cipher's padding.
            const bool fits = list.contents.empty()
                                  ? plain.size() <= 16 && starts_with(plain, {"\x30\0", 2})
                                  : starts_with(type_of_first.contents, oids::bag_types);
            if (fits) bags.assign(plain.begin(), plain.end());
            return fits;
        };
        if (decrypt(scheme, content.read_octets(der::implicit_0), take).empty()) read_bags(bags, 0);
    }

    void read_bags(ByteView list, std::size_t depth) {
        if (depth > max_nesting) refuse(key_is_damaged);
        for (Reader bags = Reader(list).enter(); !bags.at_end();) {
            Reader bag = bags.enter();
            const std::string_view type = bag.read_oid();
            const ByteView value = bag.read(der::field_0).contents;
            const std::size_t first = found_.all.size();
            if (type == oids::nested_bag) {
                read_bags(value, depth + 1);
                continue;
            }
            if (type == oids::key_bag) read_asn1(value, form, found_);
            if (type == oids::shrouded_key_bag) read_shrouded_key(Reader(value).enter());
            if (type == oids::certificate_bag) read_certificate_bag(Reader(value).enter());
            for (std::size_t i = first; i < found_.all.size(); ++i) {
                const Entry& found = found_.all[i];
                has_key_ = has_key_ || (found.is_private && found.is_sound());
                read_attributes(der::first_element(bag.rest()).contents, i);
            }
        }
    }

    void read_shrouded_key(Reader fields) {
        const ByteView scheme = fields.read(der::sequence).whole;
        const std::string problem = decrypt(scheme, fields.read_octets(), [&](ByteView plain) {
            return read_decrypted_asn1(plain, form, found_);
        });
        if (!problem.empty()) found_.add(form, EntryKind::unopened, problem).is_private = true;
    }

    void read_certificate_bag(Reader fields) {
        if (fields.read_oid() == oids::x509_certificate)
            read_asn1(fields.enter(der::field_0).read_octets(), form, found_);
    }

    void read_attributes(ByteView attributes, std::size_t index) {
        Entry& found = found_.all[index];
        for (Reader list(attributes); !list.at_end();) {
            Reader attribute(list.next().contents);
            const std::string_view type = attribute.next().contents.text();
            const der::Element value = der::first_element(attribute.next().contents);
            if (type == oids::friendly_name) found.name = read_text(value);
            if (type == oids::local_key_id)
                (found.is_private ? keys_ : certificates_)[std::string(value.contents.text())] =
                    index;
        }
    }

    /// A key and its certificate share an identifier. Either may be the one with the alias.
    void name_keys() {
        for (const auto& [id, index] : keys_) {
            const auto certificate = certificates_.find(id);
            Entry& key = found_.all[index];
            if (certificate == certificates_.end() || !key.name.empty()) continue;
            key.name = found_.all[certificate->second].name;
        }
    }

    Unlocker& unlocker_;
    Entries found_;
    std::map<std::string, std::size_t> keys_, certificates_;  ///< Indices, by local key identifier.
    std::string failure_;           ///< Why the last part that stayed shut did.
    bool protected_ = false;        ///< Some step needed a passphrase.
    bool passphrase_fits_ = false;  ///< The one that was given passed some step.
    bool authentic_ = false;
    bool opened_ = false;  ///< Some encrypted part was opened.
    bool has_key_ = false;
};

}  // namespace

void unlock_pkcs12(ByteView file, Unlocker& unlocker, Entries& entries) {
    entries.take(Store(unlocker).read(file));
}

}  // namespace rsakit::formats
