#include "keys/key_description.hpp"

#include <ctime>

#include <rsakit/text.hpp>

#include "io/json.hpp"
#include "io/table.hpp"

namespace rsakit::app {
namespace {

std::string usage_of(const std::optional<Pss>& limits) {
    if (!limits) return "PSS signatures only";
    return "PSS signatures only, with " + hash_name(limits->hash) + ", mgf1 " +
           hash_name(limits->mgf1_hash.value()) + " and a salt of at least " +
           std::to_string(limits->salt_length.value()) + " bytes";
}

std::size_t count_primes(const PrivateKey& key) {
    return 2 + key.to_numbers().other_primes.size();
}

std::string operations_of(const std::vector<std::string>& key_ops) {
    std::string text;
    for (const std::string& operation : key_ops) text += (text.empty() ? "" : ", ") + operation;
    return key_ops.empty() ? "none" : text;
}

std::string verdict_on(const StoredKey& stored) {
    const std::string dates = date_warning(stored, std::time(nullptr));
    if (!dates.empty()) return "the key is sound, but " + dates;
    return stored.private_key ? "ok: its numbers agree, and a trial operation works" : "ok";
}

}  // namespace

std::string describe_in_text(const StoredKey& stored) {
    const PublicKey& key = stored.public_key;
    const KeyDescription description = key.describe();
    io::Table table({{}, {}});
    table.add({"key", std::string(stored.private_key ? "RSA private key, " : "RSA public key, ") +
                          std::to_string(key.bits()) + " bits"});
    table.add({"exponent", to_decimal(key.to_numbers().e)});
    if (stored.private_key)
        table.add({"primes", std::to_string(count_primes(*stored.private_key))});
    table.add({"form", stored.form + (stored.encrypted ? ", protected by a passphrase" : "")});
    if (!stored.name.empty()) table.add({"comment", stored.name});
    if (description.pss_only) table.add({"use", usage_of(description.pss_limits)});
    if (!stored.use.empty()) table.add({"use", stored.use});
    if (!stored.alg.empty()) table.add({"alg", stored.alg});
    if (stored.key_ops) table.add({"key_ops", operations_of(*stored.key_ops)});
    if (stored.not_before) table.add({"valid from", format_time(*stored.not_before)});
    if (stored.not_after) table.add({"valid until", format_time(*stored.not_after)});
    table.add({"SPKI fingerprint", key.fingerprint(Fingerprint::spki)});
    table.add({"SSH fingerprint", key.fingerprint(Fingerprint::ssh)});
    table.add({"JWK thumbprint", key.fingerprint(Fingerprint::jwk)});
    table.add({"check", verdict_on(stored)});
    return table.text();
}

std::string describe_in_json(const StoredKey& stored) {
    const PublicKey& key = stored.public_key;
    const KeyDescription description = key.describe();
    io::JsonObject record;
    record.boolean("private", stored.private_key.has_value())
        .number("bits", key.bits())
        .raw("e", to_decimal(key.to_numbers().e))
        .string("form", stored.form)
        .boolean("encrypted", stored.encrypted)
        .string("comment", stored.name)
        .boolean("pss_only", description.pss_only);
    if (const std::optional<Pss>& limits = description.pss_limits) {
        record.string("hash", hash_name(limits->hash))
            .string("mgf1_hash", hash_name(limits->mgf1_hash.value()))
            .number("min_salt_len", limits->salt_length.value());
    }
    record.string("spki_fingerprint", key.fingerprint(Fingerprint::spki))
        .string("ssh_fingerprint", key.fingerprint(Fingerprint::ssh))
        .string("jwk_thumbprint", key.fingerprint(Fingerprint::jwk));
    if (stored.private_key) record.number("primes", count_primes(*stored.private_key));
    if (!stored.use.empty()) record.string("use", stored.use);
    if (!stored.alg.empty()) record.string("alg", stored.alg);
    if (stored.key_ops) {
        std::vector<std::string> operations = *stored.key_ops;
        for (std::string& operation : operations) operation = io::json_string(operation);
        record.raw("key_ops", io::json_array(operations));
    }
    if (stored.not_before) record.string("not_before", format_time(*stored.not_before));
    if (stored.not_after) record.string("not_after", format_time(*stored.not_after));
    return record.text() + '\n';
}

}  // namespace rsakit::app
