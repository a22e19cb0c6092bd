#include <algorithm>

#include "provider.hpp"

namespace rsakit::provider {

Algorithms::Algorithms(const Core& core, const Options& options)
    : policy(options),
      rsa_keys(core.stock(OSSL_OP_KEYMGMT, "RSA")),
      pss_keys(core.stock(OSSL_OP_KEYMGMT, "RSA-PSS")),
      signature(core.stock(OSSL_OP_SIGNATURE, "RSA")),
      cipher(core.stock(OSSL_OP_ASYM_CIPHER, "RSA")),
      rsa_printer(core.stock(OSSL_OP_ENCODER, "RSA", "output=text")),
      pss_printer(core.stock(OSSL_OP_ENCODER, "RSA-PSS", "output=text")) {
    // With nothing offered, the default provider runs as if the module were not there.
    if (!policy.problem().empty() || !rsa_keys || !pss_keys || !signature || !cipher) return;

    const auto know = [&](const char* name, std::optional<Hash> hash, bool self_contained) {
        const std::size_t size = hash ? digest_size(*hash) : 16 + 20;
        if (const Stock stock = core.stock(OSSL_OP_DIGEST, name))
            digests_.push_back({stock, hash, size, self_contained});
    };
    know("SHA2-256", Hash::sha256, true);
    know("SHA2-384", Hash::sha384, true);
    know("SHA2-512", Hash::sha512, true);
    know("SHA2-224", Hash::sha224, true);
    know("SHA1", Hash::sha1, true);
    know("SHA2-512/256", Hash::sha512_256, false);
    know("SHA3-256", Hash::sha3_256, false);
    know("SHA3-384", Hash::sha3_384, false);
    know("SHA3-512", Hash::sha3_512, false);
    know("MD5-SHA1", std::nullopt, false);

    offers_ = {{OSSL_OP_KEYMGMT,
                {stand_in(rsa_keys, key_entries(*this, false)),
                 stand_in(pss_keys, key_entries(*this, true)),
                 {}}},
               {OSSL_OP_SIGNATURE, {stand_in(signature, signature_entries()), {}}},
               {OSSL_OP_ASYM_CIPHER, {stand_in(cipher, cipher_entries()), {}}}};
    if (!rsa_printer || !pss_printer) return;
    constexpr const char* as_text = "provider=rsakit,output=text";
    offers_.push_back({OSSL_OP_ENCODER,
                       {stand_in(rsa_printer, printer_entries(false), as_text),
                        stand_in(pss_printer, printer_entries(true), as_text),
                        {}}});
}

/// Under the same names, and with only those functions that the default provider has too.
OSSL_ALGORITHM Algorithms::stand_in(const Stock& stock, Entries entries, const char* properties) {
    const auto lacked = [&](const OSSL_DISPATCH& row) { return !stock.has(row.function_id); };
    entries.erase(std::remove_if(entries.begin(), entries.end(), lacked), entries.end());
    entries.push_back({});
    tables_.push_back(std::move(entries));
    return {stock.names(), properties, tables_.back().data(), "RSA on rsakit"};
}

const OSSL_ALGORITHM* Algorithms::offered(int operation) const noexcept {
    for (const Offer& offer : offers_) {
        if (offer.operation == operation) return offer.algorithms.data();
    }
    return nullptr;
}

const KnownDigest* Algorithms::digest(std::string_view name) const noexcept {
    for (const KnownDigest& known : digests_) {
        if (is_among(name, known.stock.names())) return &known;
    }
    return nullptr;
}

std::optional<Hash> Algorithms::padding_hash(std::string_view name) const noexcept {
    const KnownDigest* known = digest(name);
    return known != nullptr && known->self_contained ? known->hash : std::nullopt;
}

}  // namespace rsakit::provider
