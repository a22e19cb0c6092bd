#pragma once

#include <cstddef>
#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include <rsakit/inspect.hpp>

#include "batch/line_run.hpp"
#include "jwt/claims.hpp"
#include "jwt/key_index.hpp"
#include "jwt/token.hpp"

namespace rsakit::app::jwt {

/// Checks tokens as RFC 8725 asks. Any thread may call it.
class Verifier {
public:
    /// `algorithms` are the names that are accepted.
    Verifier(KeySet keys, std::vector<std::string> algorithms, Expectations expected,
             bool by_lines);

    /// Answers each line with the claims of its token, or with a rejection that names the cause.
    /// Tokens for the same keys run as one batch. A payload is not parsed until its signature has
    /// passed. Blank lines are left alone.
    void verify(std::vector<Line>& lines, std::int64_t now);

private:
    using Candidates = KeyIndex::Candidates;

    Token read(const std::string& text) const;
    const Candidates& candidates_for(const Token& token);
    std::string explain(const Verdict& verdict, const Token& token,
                        const Candidates& candidates) const;
    std::string claims_of(const Token& token, std::int64_t now) const;

    std::set<std::size_t> signature_sizes_;
    KeyIndex keys_;
    std::vector<std::string> algorithms_;
    Expectations expected_;
    bool by_lines_;
};

}  // namespace rsakit::app::jwt
