// A token starts at a word that is a JSON object in base64url. All other text is passed over.
#include "jwt/find_token.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <optional>
#include <utility>

#include <rsakit/key_data.hpp>
#include <rsakit/text.hpp>

#include "io/text.hpp"

namespace rsakit::app::jwt {
namespace {

constexpr std::size_t none = std::string_view::npos;

/// A line end may come with indentation, a shell's backslash, or the marks of a quoted mail.
constexpr std::string_view gap_characters = " \t\r\n\\>";

/// Usual keys have a multiple of 1024 bits.
constexpr std::size_t usual_size_step = 128;

constexpr const char* three_parts = "a signed token has three parts with dots between them";

constexpr std::array<bool, 256> digit_table = [] {
    std::array<bool, 256> table = {};
    for (std::size_t c = 0; c < table.size(); ++c) {
        table[c] = (c >= 'A' && c <= 'Z') || (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') ||
                   c == '-' || c == '_';
    }
    return table;
}();

/// The bytes that so many digits stand for, or 0 if no encoder writes that many.
std::size_t size_in_bytes(std::size_t digits) {
    return digits % 4 == 1 ? 0 : digits * 6 / 8;
}

bool is_usual_size(std::size_t size) {
    return size != 0 && size % usual_size_step == 0;
}

class Finder {
public:
    Finder(const Excerpt& input, const std::set<std::size_t>& signature_sizes)
        : input_(input), text_(input.text), sizes_(signature_sizes) {}

    FoundToken find() {
        while (next_ < text_.size()) {
            if (!is_digit(next_))
                ++next_;
            else if (opens_object(next_))
                read_token();
            else
                pass_word();
        }
        // Beside a damaged token, a whole one may not be the one that was meant.
        if (found_ && !has_damaged_token_) return std::move(*found_);
        if (!first_fault_) {
            reject("there is no token in the text: " + std::string(three_parts) +
                   ", and starts with 'eyJ'");
        }
        reject(describe(*first_fault_));
    }

private:
    struct Fault {
        std::size_t offset;
        std::string text;
    };
    /// A place where the signature may end.
    struct End {
        std::size_t digits;
        std::size_t offset;
    };

    char at(std::size_t offset) const { return offset < text_.size() ? text_[offset] : '\0'; }
    bool is_digit(std::size_t offset) const {
        return digit_table[static_cast<unsigned char>(at(offset))];
    }
    std::size_t past_digits(std::size_t offset) const {
        while (is_digit(offset)) ++offset;
        return offset;
    }
    std::size_t past_gap(std::size_t offset) const {
        return std::min(text_.find_first_not_of(gap_characters, offset), text_.size());
    }
    bool has_line_end(std::size_t start, std::size_t end) const {
        return text_.substr(start, end - start).find_first_of("\r\n") != none;
    }
    /// Where the token goes on, if it is wrapped at this offset. Otherwise the offset.
    std::size_t past_wrap(std::size_t offset) const {
        if (is_digit(offset)) return offset;
        const std::size_t end = past_gap(offset);
        return has_line_end(offset, end) && (is_digit(end) || at(end) == '.') ? end : offset;
    }

    bool opens_object(std::size_t offset) const {
        if (text_.substr(offset, 3) == "eyJ") return true;  // A brace, a quote and a letter.
        if (std::string_view("eCDI").find(at(offset)) == none) return false;  // A brace or a blank.
        std::string digits(32, 'A');
        for (std::size_t i = 0; i < digits.size() && is_digit(offset = past_wrap(offset)); ++i)
            digits[i] = text_[offset++];
        const SecretBytes bytes = decode(digits, TextCode::base64url).value();
        const std::string_view json = ByteView(bytes).text();
        const std::size_t brace = json.find_first_not_of(" \t\r\n");
        if (brace == none || json[brace] != '{') return false;
        const std::size_t first = json.find_first_not_of(" \t\r\n", brace + 1);
        return first == none || json[first] == '"' || json[first] == '}';
    }

    /// It reads the text up to the place, so only faults that are reported may come here.
    std::string describe(const Fault& fault) const {
        return "the text at " + input_.place(fault.offset) + " " + fault.text;
    }

    void note_fault(std::size_t offset, std::string text) {
        if (!first_fault_) first_fault_ = {offset, std::move(text)};
    }

    void pass_word() {
        const std::size_t start = next_;
        while (at(next_ = past_digits(next_)) == '.') {
            if (!opens_object(++next_)) continue;
            has_damaged_token_ = true;
            note_fault(start,
                       "has a token's claims, but no header before them; its start is missing, or "
                       "other text is joined to it");
        }
    }

    void read_token() {
        const std::size_t start = next_;
        FoundToken token;
        if (!read_part(token.header)) return note_break("header");
        if (!read_part(token.payload)) {
            has_damaged_token_ = true;
            return note_break("payload");
        }
        const std::optional<Fault> flaw = read_signature(token.signature);
        if (const std::size_t parts = 3 + pass_further_parts(); parts > 3) {
            has_damaged_token_ = has_damaged_token_ || parts != 5;
            return note_fault(start, "has " + std::to_string(parts) + " parts" +
                                         (parts == 5 ? ", as an encrypted token (JWE) has" : "") +
                                         "; " + three_parts);
        }
        if (found_) {
            reject("there are several tokens, at " + input_.place(found_start_) + " and at " +
                   input_.place(start) +
                   "; pick one, as 'jq -r .access_token' does, or check one on each line with "
                   "'jwt verify --lines'");
        }
        if (flaw) token.flaw = describe(*flaw);
        found_ = std::move(token);
        found_start_ = start;
    }

    /// Up to and past the dot. False if the part breaks off before one.
    bool read_part(std::string& digits) {
        while (is_digit(next_ = past_wrap(next_))) {
            const std::size_t start = std::exchange(next_, past_digits(next_));
            digits += text_.substr(start, next_ - start);
        }
        if (at(next_) != '.') return false;
        ++next_;
        return true;
    }

    void note_break(const std::string& part) {
        note_fault(next_, interrupts(next_)
                              ? describe_intruder(next_, part)
                              : "ends a token within its " + part + "; " + three_parts);
    }

    std::optional<Fault> read_signature(std::string& digits) {
        std::optional<End> fitting;
        End likeliest = {0, next_};  // If no end fits a key.
        bool may_go_on = true;
        std::optional<std::size_t> blank;
        for (std::size_t start = next_; digits.size() <= max_modulus_bits / 6;) {
            const std::size_t end = past_digits(start);
            digits += text_.substr(start, end - start);
            const std::size_t size = size_in_bytes(digits.size());
            if (sizes_.count(size) != 0) fitting = {digits.size(), end};
            if (may_go_on) likeliest = {digits.size(), end};

            start = past_gap(end);
            if (!is_digit(start)) break;
            if (!blank && !has_line_end(end, start)) blank = end;
            if (blank && fitting) break;
            may_go_on = may_go_on && !blank && !is_usual_size(size) && !opens_object(start);
        }
        const End end = fitting.value_or(likeliest);
        digits.resize(end.digits);
        next_ = end.offset;

        if (blank && *blank < end.offset)
            return Fault{*blank, describe_intruder(*blank, "signature")};
        const bool whole = fitting || is_usual_size(size_in_bytes(end.digits));
        if (at(next_) == '.') {
            return Fault{next_, whole ? "is a dot after the token; remove it"
                                      : "is a dot too many; the token may have been shortened"};
        }
        if (at(next_) == '=' || (!whole && interrupts(next_)))
            return Fault{next_, describe_intruder(next_, "signature")};
        return std::nullopt;
    }

    std::size_t pass_further_parts() {
        std::size_t parts = 0;
        for (; at(next_) == '.' && is_digit(past_wrap(next_ + 1)); ++parts) {
            for (++next_; is_digit(next_ = past_wrap(next_));) next_ = past_digits(next_);
        }
        return parts;
    }

    /// Whether the character stands inside a part, rather than after the token.
    bool interrupts(std::size_t offset) const {
        if (offset == text_.size()) return false;
        if (at(offset) == '+' || at(offset) == '/' || at(offset) == '=') return true;
        const std::size_t end = past_gap(offset + io::first_character(text_.substr(offset)).size);
        return (is_digit(end) || at(end) == '.') && !has_line_end(offset, end);
    }

    std::string describe_intruder(std::size_t offset, const std::string& part) const {
        const char32_t code = io::first_character(text_.substr(offset)).code;
        if (code == ' ' || code == '\t')
            return "is white space inside the token's " + part + ", so the token is damaged";
        char name[16];
        std::snprintf(name, sizeof name, code > ' ' && code < 0x7f ? "'%c'" : "U+%04X",
                      static_cast<unsigned>(code));
        return "has " + std::string(name) + " in the token's " + part +
               ", which must be base64url without padding";
    }

    const Excerpt& input_;
    std::string_view text_;
    const std::set<std::size_t>& sizes_;
    std::size_t next_ = 0;

    std::optional<FoundToken> found_;
    std::size_t found_start_ = 0;
    std::optional<Fault> first_fault_;
    bool has_damaged_token_ = false;
};

}  // namespace

FoundToken find_token(const Excerpt& input, const std::set<std::size_t>& signature_sizes) {
    return Finder(input, signature_sizes).find();
}

}  // namespace rsakit::app::jwt
