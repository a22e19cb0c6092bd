// A JWK is put together by hand, to keep its private numbers in memory that is wiped.
#include <nlohmann/json.hpp>

#include "formats/jwk/jwk.hpp"
#include "formats/text/base64.hpp"
#include "formats/text/big_endian.hpp"
#include "formats/text/text.hpp"
#include "ossl/hash.hpp"

namespace rsakit::formats {
namespace {

std::string json_of(const nlohmann::json& value) {
    return value.dump(-1, ' ', /*ensure_ascii=*/true, nlohmann::json::error_handler_t::replace);
}

/// The members of an object, one to a line.
class ObjectWriter {
public:
    explicit ObjectWriter(std::string indent) : indent_(std::move(indent)) {}

    void add(const std::string& name, ByteView json) {
        append(text_, (text_.empty() ? "{\n" : ",\n") + indent_ + "  \"" + name + "\": ");
        append(text_, json);
    }
    void add_text(const std::string& name, const std::string& text) {
        if (!text.empty()) add(name, json_of(text));
    }
    void add_number(const std::string& name, ByteView number) {
        add(name, "\"");
        append(text_, encode_base64(without_leading_zeros(number), Base64::url));
        append(text_, "\"");
    }
    SecretBytes finish() {
        append(text_, "\n" + indent_ + "}");
        return std::move(text_);
    }

private:
    std::string indent_;
    SecretBytes text_;
};

SecretBytes write_other_primes(const std::vector<OtherPrime>& primes) {
    SecretBytes list;
    for (const OtherPrime& other : primes) {
        ObjectWriter object("  ");
        object.add_number("r", other.prime);
        object.add_number("d", other.exponent);
        object.add_number("t", other.coefficient);
        append(list, list.empty() ? "[" : ", ");
        append(list, object.finish());
    }
    append(list, "]");
    return list;
}

}  // namespace

KeyUses public_counterpart(KeyUses uses) {
    if (!uses.key_ops) return uses;
    std::vector<std::string> all;
    for (std::string& name : *uses.key_ops) {
        if (name == "sign") name = "verify";
        if (name == "decrypt") name = "encrypt";
        if (name == "unwrapKey") name = "wrapKey";
        if (std::find(all.begin(), all.end(), name) == all.end()) all.push_back(name);
    }
    uses.key_ops = std::move(all);
    return uses;
}

SecretBytes write_jwk(const KeyMaterial& key, bool with_private, const std::string& kid,
                      const KeyUses& uses, const std::string& indent) {
    ObjectWriter object(indent);
    object.add("kty", "\"RSA\"");
    object.add_text("kid", kid);
    object.add_text("use", uses.use);
    if (uses.key_ops)
        object.add("key_ops", json_of(*(with_private ? uses : public_counterpart(uses)).key_ops));
    object.add_text("alg", uses.alg);
    object.add_number("n", key.n);
    object.add_number("e", key.e);
    if (with_private) {
        for (const auto& number : private_numbers)
            object.add_number(number.name, key.*number.member);
        if (!key.other_primes.empty()) object.add("oth", write_other_primes(key.other_primes));
    }
    return object.finish();
}

std::string jwk_thumbprint(const KeyMaterial& key) {
    const auto digits = [](ByteView number) {
        return to_base64(without_leading_zeros(number), Base64::url);
    };
    const std::string members =
        R"({"e":")" + digits(key.e) + R"(","kty":"RSA","n":")" + digits(key.n) + R"("})";
    return to_base64(ossl::hash(Hash::sha256, members), Base64::url);
}

}  // namespace rsakit::formats
