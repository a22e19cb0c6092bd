#include "keys/diagnosis.hpp"

#include <rsakit/wording.hpp>

#include "keys/block_file.hpp"
#include "keys/schemes.hpp"

namespace rsakit::app {
namespace {

std::string explain_foreign(const Verdict& verdict, const KeySet& keys) {
    if (!verdict.detail.empty())
        return "the signature is from a key that does not count: " + verdict.detail;
    std::string text = "the signature was made by another key, or is damaged";
    if (keys.left_out.empty()) return text;
    return text + "; of the keys given, " + std::to_string(keys.left_out.size()) +
           " cannot be used, such as " + keys.left_out.front();
}

std::string whose_choice(const Verdict& verdict, const KeySet& keys) {
    const std::string& alg = keys.keys[verdict.key.value()].alg;
    return alg.empty() ? "" : " (the key's alg is " + quote(alg) + ")";
}

}  // namespace

Verdict judge_message(const InspectedSignature& signature, ByteView message) {
    std::vector<Bytes> digests;
    for (const Hash hash : signature.hashes()) digests.push_back(digest_of(message, hash));
    return signature.judge(digests);
}

std::string diagnose(const Verdict& verdict, ByteView saved, const KeySet& keys,
                     const std::string& message, const std::string& own_advice) {
    const auto advise = [&](const std::string& usual) {
        return "; " + (own_advice.empty() ? usual : own_advice);
    };
    const std::string key = keys.keys.size() > 1 && verdict.key
                                ? "key " + keys.keys[*verdict.key].public_key.fingerprint()
                                : "this key";
    const std::string scheme = verdict.scheme ? describe_scheme(*verdict.scheme) : "";
    switch (verdict.outcome) {
        case Outcome::changed_message:
            return "the " + message +
                   " has changed, or is not the one that was signed; the signature itself is "
                   "from " +
                   key + " (" + scheme + ")";
        case Outcome::outside_policy:
            return "the signature uses " + scheme +
                   ", which is another scheme, hash or salt than is accepted" +
                   whose_choice(verdict, keys) +
                   advise("if you expect it, verify with " + options_for(verdict.scheme.value()));
        case Outcome::forbidden_by_key:
            return "this RSA-PSS key forbids what the signature uses (" + scheme + ")";
        case Outcome::one_byte_short:
            return verdict.scheme ? "the signature is one byte short: its maker dropped a leading "
                                    "zero, and must pad it to the key's length"
                                  : "the signature is one byte short; it may have been cut, or "
                                    "lost a leading zero";
        case Outcome::wrong_length:
            return explain_misfit("signature", saved, keys);
        case Outcome::nonstandard:
            return key + " made the signature, but " + verdict.detail +
                   advise("have it signed again with PKCS#1 v1.5 or PSS, and SHA-256");
        case Outcome::hashed_twice:
            return key + " made the signature, but the message was hashed once too often: " +
                   verdict.detail + advise("a digest goes in --digest");
        default:
            return explain_foreign(verdict, keys);
    }
}

const char* status_name(Outcome outcome) noexcept {
    switch (outcome) {
        case Outcome::valid:
            return "valid";
        case Outcome::changed_message:
            return "file_changed";
        case Outcome::outside_policy:
            return "other_scheme";
        case Outcome::forbidden_by_key:
            return "forbidden_by_key";
        case Outcome::one_byte_short:
            return "one_byte_short";
        case Outcome::wrong_length:
            return "wrong_length";
        case Outcome::nonstandard:
            return "nonstandard";
        case Outcome::hashed_twice:
            return "hashed_twice";
        case Outcome::foreign:
            break;
    }
    return "other_key_or_damaged";
}

}  // namespace rsakit::app
