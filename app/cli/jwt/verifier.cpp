#include "jwt/verifier.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include <rsakit/error.hpp>
#include <rsakit/wording.hpp>

#include "keys/block_file.hpp"
#include "keys/diagnosis.hpp"
#include "keys/schemes.hpp"

namespace rsakit::app::jwt {
namespace {

struct WaitingToken {
    Line* line;
    Token token;
};

template <class Step>
void attempt(Line& line, Step step) {
    try {
        step();
    } catch (const Error& error) {
        line.failure = error;
    }
}

/// They all have the same algorithm.
std::vector<InspectedSignature> inspect_all(const std::vector<WaitingToken>& batch,
                                            const KeySet& keys) {
    std::vector<ByteView> signatures;
    signatures.reserve(batch.size());
    for (const WaitingToken& waiting : batch) signatures.emplace_back(waiting.token.signature);
    return inspect(keys, signatures, batch.front().token.algorithm->policy());
}

/// Now and then a foreign signature reads as PSS with the longest salt, which no token has.
Verdict without_guess(Verdict verdict) {
    const Pss* pss = verdict.scheme ? std::get_if<Pss>(&*verdict.scheme) : nullptr;
    const bool is_guess = verdict.outcome == Outcome::changed_message && pss != nullptr &&
                          pss->salt_length != digest_size(pss->hash);
    return is_guess ? Verdict{Outcome::foreign} : std::move(verdict);
}

}  // namespace

Verifier::Verifier(KeySet keys, std::vector<std::string> algorithms, Expectations expected,
                   bool by_lines)
    : signature_sizes_(block_sizes(keys)),
      keys_(std::move(keys)),
      algorithms_(std::move(algorithms)),
      expected_(std::move(expected)),
      by_lines_(by_lines) {}

void Verifier::verify(std::vector<Line>& lines, std::int64_t now) {
    std::map<const Candidates*, std::vector<WaitingToken>> batches;
    for (Line& line : lines) {
        if (is_blank(line.text)) continue;
        attempt(line, [&] {
            Token token = read(line.text);
            const Candidates& candidates = candidates_for(token);
            batches[&candidates].push_back({&line, std::move(token)});
        });
    }
    for (const auto& batch : batches) {
        const Candidates& candidates = *batch.first;
        const std::vector<InspectedSignature> inspected = inspect_all(batch.second, candidates.set);
        for (std::size_t i = 0; i < inspected.size(); ++i) {
            Line& line = *batch.second[i].line;
            const Token& token = batch.second[i].token;
            const Verdict verdict = without_guess(judge_message(inspected[i], token.signed_part));
            if (verdict.outcome == Outcome::valid)
                attempt(line, [&] { line.answer = claims_of(token, now); });
            else
                line.failure = Error(ErrorCode::rejected, explain(verdict, token, candidates));
        }
    }
}

Token Verifier::read(const std::string& text) const {
    Token token(find_token({text, by_lines_}, signature_sizes_));
    if (std::count(algorithms_.begin(), algorithms_.end(), token.algorithm->name) == 0) {
        reject("the token's \"alg\" is " + std::string(token.algorithm->name) +
               ", but --alg accepts only " + list_alternatives(algorithms_));
    }
    return token;
}

const Verifier::Candidates& Verifier::candidates_for(const Token& token) {
    const Candidates& candidates = keys_.find(token.kid, *token.algorithm);
    const KeySet& set = candidates.set;
    if (!set.keys.empty()) return candidates;
    if (candidates.is_unknown_kid) reject(keys_.explain_unknown(token.kid.value()));
    reject("the token's key cannot be used: " + set.explain(set.excluded.at(0)));
}

std::string Verifier::explain(const Verdict& verdict, const Token& token,
                              const Candidates& candidates) const {
    if (!verdict.key && verdict.detail.empty() && candidates.is_unknown_kid)
        return keys_.explain_unknown(token.kid.value());

    // No option of ours gets round these, as one of `verify` does: the token's maker is at fault.
    const std::string way_out = "its \"alg\", " + std::string(token.algorithm->name) + ", means " +
                                describe_scheme(token.algorithm->scheme()) +
                                " over the first two parts; have it signed again that way";
    std::string text = "the token's signature is bad: " +
                       diagnose(verdict, token.signature, candidates.set, "token", way_out);
    if (verdict.outcome == Outcome::changed_message && token.header.find("nonce") != nullptr) {
        text +=
            "; its header has a \"nonce\", as a token for Microsoft Graph does, which only Graph "
            "can check: ask for a token for your own API";
    }
    return text;
}

std::string Verifier::claims_of(const Token& token, std::int64_t now) const {
    Object claims = require_object(ByteView(token.payload).text(),
                                   "the signature is good, but the payload is no claims set: it");
    check_claims(token.header, claims, expected_, now);
    return std::move(claims.compact);
}

}  // namespace rsakit::app::jwt
