#include <map>

#include "formats/der/asn1.hpp"
#include "formats/jwk/jwk.hpp"
#include "formats/numbers/numbers.hpp"
#include "formats/text/base64.hpp"
#include "formats/text/big_endian.hpp"
#include "formats/text/text.hpp"

namespace rsakit::formats {
namespace {

/// The members of an object that a JWK may have. Others are ignored (RFC 7517, section 4).
class Members {
public:
    explicit Members(json::Value object) {
        for (json::Items items(object); items.next();) {
            const std::string name = items.name.text();
            const bool restricts = name == "use" || name == "alg" || name == "key_ops";
            if (!restricts &&
                !contains(" kty kid crv x5c n e d p q dp dq qi oth r t ", " " + name + " "))
                continue;
            // Of two with one name the last counts, but it must not lift a restriction.
            const auto [member, is_new] = all_.emplace(name, items.value);
            if (!is_new && member->second.source != items.value.source)
                member->second = restricts ? json::Value{"false"} : items.value;
        }
    }

    const json::Value* find(const char* name) const {
        const auto member = all_.find(name);
        return member == all_.end() || member->second.is_null() ? nullptr : &member->second;
    }

    std::string text(const char* name) const {
        const json::Value* member = find(name);
        return member && member->is_string() ? member->text() : "";
    }

    SecretBytes number(const char* name, NumberRole role = NumberRole::secret) const {
        const json::Value* member = find(name);
        if (member && member->is_string())
            return decode_base64_number(unescape(member->contents()), role, name, "base64url");
        if (member && role != NumberRole::secret)
            refuse(std::string("the JWK's '") + name + "' must be a string of base64url");
        return {};
    }

private:
    std::map<std::string, json::Value> all_;
};

/// Each of the private numbers gives the key away, even without "d".
bool looks_private(const Members& jwk) {
    return jwk.find("d") ||
           std::any_of(std::begin(private_numbers), std::end(private_numbers), [&](auto number) {
               const json::Value* member = jwk.find(number.name);
               return member && member->is_string() && member->source.size() > 2;
           });
}

std::string other_algorithm(const std::string& type, const std::string& curve) {
    if (type == "EC") return "an EC (elliptic curve)";
    if (type == "oct") return "a symmetric";
    for (const char* known : {"Ed25519", "Ed448", "X25519", "X448"}) {
        if (type == "OKP" && curve == known) return "an " + curve;
    }
    return "some other kind of";
}

/// A restriction of the wrong type must not vanish, so it becomes one that nothing satisfies.
void read_uses(const Members& jwk, KeyUses& uses) {
    const auto restriction = [&](const char* name) {
        const std::string text = jwk.text(name);
        return text.empty() && jwk.find(name) ? "invalid" : text;
    };
    uses = {restriction("alg"), restriction("use")};
    const json::Value* list = jwk.find("key_ops");
    if (!list) return;
    constexpr std::size_t most_operations = 16;  // RFC 7517 names eight.
    auto& operations = uses.key_ops.emplace();
    if (list->is_string()) operations.push_back(list->text());
    if (!list->is_array()) return;
    for (json::Items items(*list); items.next() && operations.size() < most_operations;)
        operations.push_back(items.value.is_string() ? items.value.text() : "");
}

/// One entry for each item of "x5c".
Entries read_chain(const json::Value* chain) {
    Entries all;
    const auto add = [&](json::Value item) {
        const auto data = item.is_string() ? decode_base64(item.contents()) : std::nullopt;
        add_certificate(der::first_element(data ? ByteView(*data) : ByteView()),
                        "X.509 certificate in a JWK", all);
        all.all.back().standing = Standing::issuer;
    };
    if (chain && chain->is_string()) add(*chain);
    if (!chain || !chain->is_array()) return all;
    for (json::Items items(*chain); items.next();) add(items.value);
    return all;
}

/// The first certificate must be for the JWK's own key (RFC 7517, section 4.7).
void take_certified(Entry& first, Entry& found) {
    KeyMaterial& key = found.key;
    if (key.e.empty()) key.e = first.key.e;
    if (key.e != first.key.e || (!key.n.empty() && key.n != first.key.n))
        refuse("the JWK's numbers are not those of the certificate in its 'x5c'");
    if (key.n.empty()) key = std::move(first.key);
    found.not_before = first.not_before;
    found.not_after = first.not_after;
    found.certificate_der = std::move(first.certificate_der);
}

void read_numbers(const Members& jwk, Entries& chain, Entry& found) {
    KeyMaterial& key = found.key;
    set_number(key.n, jwk.number("n", NumberRole::modulus));
    set_number(key.e, jwk.number("e", NumberRole::exponent));
    if (!chain.all.empty() && !chain.all[0].key.n.empty()) take_certified(chain.all[0], found);
    if (!found.is_private) return;
    for (const auto& part : private_numbers) key.*part.member = jwk.number(part.name);
    const json::Value* others = jwk.find("oth");
    if (!others || !others->is_array()) return;
    for (json::Items items(*others); items.next();) {
        if (!items.value.is_object()) refuse(key_is_damaged);
        const Members other(items.value);
        add_other_prime(key, {other.number("r"), other.number("d"), other.number("t")});
    }
}

}  // namespace

bool read_jwk(json::Value object, Entries& entries) {
    const Members jwk(object);
    // Azure Key Vault adds "-HSM" to the type of a key that it keeps in hardware.
    std::string type(trim(jwk.text("kty")).text());
    type = type.substr(0, type.find("-HSM"));
    const bool is_rsa = type == "RSA" || type == "rsa" || (type.empty() && !jwk.find("n"));
    // With a type but no numbers it only describes a key, as a certificate's policy does.
    const bool has_numbers = jwk.find("n") || jwk.find("e") || jwk.find("d") || jwk.find("x5c");
    if (is_rsa && !has_numbers) return false;
    if (!jwk.find("kty") && !jwk.find("x5c") && !(jwk.find("n") && jwk.text("e") == "AQAB"))
        return false;

    Entries chain = read_chain(jwk.find("x5c"));
    entries.add(jwk_form, looks_private(jwk), [&](Entry& found) {
        found.jwk = true;
        found.name = jwk.text("kid");
        found.name_is_kid = !found.name.empty();
        read_uses(jwk, found);
        if (is_rsa) return read_numbers(jwk, chain, found);
        // Another type may have an "n" of its own, so a set passes over it. Alone, it is a slip.
        constexpr const char* slip = "the JWK's 'kty' must be 'RSA'";
        if (type.empty() || contains(lower_case(type), "rsa")) refuse(slip);
        found.set_algorithm(other_algorithm(type, jwk.text("crv")));
        if (jwk.find("n")) found.problem = slip;
    });
    for (std::size_t i = 1; i < chain.all.size(); ++i) entries.keep(std::move(chain.all[i]));
    return true;
}

}  // namespace rsakit::formats
