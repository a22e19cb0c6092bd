// One pass from left to right. At each place the first characters say what may start there, and
// whatever is read is passed over, so no part of the text is read as two things.
#include "formats/numbers/numbers.hpp"
#include "formats/pem/pem.hpp"
#include "formats/ssh/putty.hpp"
#include "formats/ssh/ssh_line.hpp"
#include "formats/text/base64.hpp"
#include "formats/text/pieces.hpp"
#include "formats/xml/xml.hpp"
#include "keys/reading/broken_jwk.hpp"
#include "keys/reading/pasted.hpp"

namespace rsakit::keys {
namespace {

using formats::contains;
using formats::end_of;
using formats::Marker;
using formats::Origin;
using formats::span;
using formats::starts_with;

constexpr std::size_t longest_lead = 256;

class Recovery {
public:
    Recovery(std::string_view text, Depth depth)
        : text_(text),
          depth_(depth),
          lines_(text),
          comments_(text),
          strays_(text),
          last_end_(text.data()),
          json_budget_(4 * text.size() + formats::longest_key_text) {}

    /// `listed` are the SSH lines that were taken out of the text.
    Entries run(std::vector<Entry>& listed) {
        scan(text_);
        for (const std::string_view list : formats::own_number_lists(text_)) read_numbers(list);
        // A program prints numbers beside the key that they describe, or beside its issuers.
        if (found_.all.empty() && listed.empty()) read_numbers(text_);
        if (found_.all.empty() && listed.empty() && depth_.layers == 0) read_short_lines();
        strays_.withdraw_jwks(found_);
        if (!listed.empty()) comment_out(listed);
        return std::move(found_);
    }

private:
    void scan(std::string_view part) {
        const char* const end = end_of(part);
        Marker marker = formats::next_marker(part);
        for (const char* at = part.data(); at < end;) {
            if (at >= marker.start) {
                if (at == marker.start)
                    at = marker.kind == Marker::begins ? read_block(marker, end) : marker.end;
                marker = formats::next_marker(span(at, end));
            } else if (formats::is_base64_digit(static_cast<std::uint8_t>(*at))) {
                at = read_word(span(at, marker.start));
            } else {
                const char* next = *at == '{'   ? read_object(span(at, end))
                                   : *at == '<' ? read_element(span(at, marker.start))
                                                : nullptr;
                at = next ? next : at + 1;
            }
        }
    }

    /// Places what was found from `start` to `end`, and returns `end`.
    const char* keep(Entries found, const char* start, const char* end) {
        if (end == nullptr) return nullptr;
        const bool any = !found.all.empty();
        found_.take_at(any ? lines_.line_of(start) : 0, std::move(found),
                       any && comments_.covers(start));
        if (any) last_end_ = end;
        return end;
    }

    const char* read_block(const Marker& begin, const char* limit) {
        const Marker next = formats::next_marker(span(begin.end, limit));
        const bool ended = next.kind == Marker::ends;
        std::string_view body = span(begin.end, next.start);
        if (contains(begin.label, "PARAMETERS") && ended) {
            return keep(explain_block(begin.label, body, ended), begin.start, next.start);
        }
        // "# --- BEGIN DEPLOY KEY ---" is a heading.
        const bool commented = comments_.covers(begin.start);
        const bool has_headers = contains(begin.label, "SSH2") || contains(begin.label, "PGP");
        const bool heading =
            commented && !has_headers && !contains(span(begin.start, begin.end), "-BEGIN");
        const bool is_block = is_key_label(begin.label) ||
                              (ended && starts_with(span(begin.start, limit), "-----BEGIN "));
        if (heading || !is_block)
            return keep(explain_block(heading ? "" : begin.label, {}, ended), begin.start,
                        begin.end);
        if (!ended && !has_headers && !contains(body.substr(0, 64), ":"))
            body = span(body.data(), end_of(first_run(body)));

        Entries found = read_pasted_block(begin.label, body);
        if (commented && !found.all_sound()) return begin.end;
        if (found.all.empty()) {
            const std::size_t before = found_.all.size();
            scan(body);
            if (found_.all.size() == before) found = explain_block(begin.label, body, ended);
        }
        keep(std::move(found), begin.start, end_of(body));
        if (!commented) comments_.skip_to(end_of(body));
        return end_of(body);
    }

    const char* read_object(std::string_view rest) {
        if (json_budget_ == 0) formats::refuse("the text is not valid JSON");
        const formats::json::Extent extent = formats::json::measure(rest);
        const std::string_view source = span(rest.data(), extent.end);
        if (extent.fault != formats::json::Extent::none) {
            // The next try starts inside this one, which must not make the time quadratic.
            if (source.size() > shortest_key_text)
                json_budget_ -= std::min(json_budget_, source.size());
            return nullptr;
        }
        Entries found;
        read_json(extent, lines_, depth_, found);
        if (found.all.empty()) return extent.end;
        if (comments_.covers(rest.data())) return keep(std::move(found), rest.data(), extent.end);
        found_.take(std::move(found));
        comments_.skip_to(extent.end);
        return last_end_ = extent.end;
    }

    const char* read_element(std::string_view rest) {
        const char* before = rest.data();
        while (before > text_.data() && formats::is_space(static_cast<std::uint8_t>(before[-1])))
            --before;
        Entries found;
        const char* end =
            formats::read_xml_key(rest, before > text_.data() && before[-1] == '>', found);
        return keep(std::move(found), rest.data(), end);
    }

    const char* read_word(std::string_view rest) {
        constexpr std::size_t shortest_piece = 8;
        const char* const start = rest.data();
        const std::size_t size = formats::count_base64_digits(rest.substr(0, shortest_piece));
        if (size < shortest_piece) return read_short_word(rest.substr(0, size), rest.substr(size));
        Entries found;
        const char* end = nullptr;
        if (starts_with(rest, formats::putty_opening)) {
            end = formats::read_putty_key(rest, found);
        } else if (const std::string_view run = first_run(rest);
                   !(end =
                         read_ssh_run(span(std::min(last_end_, start), start), run, rest, found))) {
            end = read_run(run, rest, depth_, found);
            // A run takes in one short word, which may start something else.
            const std::string_view last = run.substr(run.find_last_of(" \t\r\n\"'>#") + 1);
            if (end == end_of(run) && last.size() < shortest_piece) end = last.data();
        }
        return keep(std::move(found), start, end);
    }

    /// The part of its line before a place, as far back as the last entry.
    std::string_view lead_of(const char* at) const {
        const std::size_t reach = std::min(span(std::min(last_end_, at), at).size(), longest_lead);
        const std::string_view before = span(at - reach, at);
        return before.substr(before.find_last_of("\r\n") + 1);
    }

    const char* read_short_word(std::string_view word, std::string_view after) {
        const std::string_view rest = span(word.data(), end_of(after));
        Entries found;
        if (word.size() >= 3 && word[0] >= '1' && word[0] <= '9') {
            const char* end = formats::read_dnskey(rest, found);
            if (!end) end = formats::read_ssh1_key(rest, found);
            if (!end) return after.data();
            std::string_view lead = lead_of(word.data());
            Entry& key = found.all.back();
            key.standing = formats::ssh_standing(lead);
            if (key.name.empty()) key.name = lead.substr(0, lead.find_first_of(" \t"));
            return keep(std::move(found), word.data(), end);
        }
        const char before = word.data() == text_.data() ? ' ' : word.data()[-1];
        if (word == "revoked" && before == '@' && formats::trim(lead_of(word.data() - 1)).empty() &&
            !contains(formats::first_line(after.substr(0, formats::longest_name)), "AAAA")) {
            found.add("SSH line", EntryKind::damaged, "the line has no key").standing =
                Standing::revoked;
            return keep(std::move(found), word.data(), after.data());
        }
        const std::string_view object =
            word == "kty" ? read_jwk_in_margins(text_, after, found) : "";
        if (!object.empty()) return keep(std::move(found), object.data(), end_of(object));
        strays_.note(word, after, comments_);
        return after.data();
    }

    void read_numbers(std::string_view part) {
        formats::NumberList list =
            formats::find_numbers(part, [&](const char* at) { return comments_.covers(at); });
        if (strays_.has_restriction()) list.note("use", "?");
        if (list.read(found_)) found_.all.back().line = lines_.line_of(list.values["n"].data());
    }

    /// Hex in pairs, or base64 in very short lines.
    void read_short_lines() {
        if (text_.size() < shortest_key_text) return;
        const auto hex = formats::decode_byte_list(text_);
        const auto data = hex ? hex : formats::decode_base64(text_);
        if (!data) return;
        const char* start = text_.data() + (contains(text_, "{") ? text_.find('{') : 0);
        keep(read_any(*data, hex ? "hex" : "base64", {1, depth_.strings}), start, end_of(text_));
    }

    void comment_out(std::vector<Entry>& listed) {
        comments_.covers(&text_.back());
        auto entry = listed.begin();
        for (const std::string_view block : comments_.blocks) {
            const std::size_t first = lines_.line_of(block.data()),
                              last = lines_.line_of(end_of(block));
            for (; entry != listed.end() && entry->line <= last; ++entry) {
                if (entry->line > first)
                    entry->standing = std::max(entry->standing, Standing::commented);
            }
        }
    }

    std::string_view text_;
    Depth depth_;
    formats::LineCounter lines_;
    Comments comments_;
    StrayMembers strays_;
    Entries found_;
    const char* last_end_;     ///< Of the last entry.
    std::size_t json_budget_;  ///< Characters that tries which fail may still read.
};

bool same_keys(const Entries& one, const Entries& other) {
    return std::equal(one.all.begin(), one.all.end(), other.all.begin(), other.all.end(),
                      [](const Entry& a, const Entry& b) {
                          return a.key.n == b.key.n && a.standing == b.standing;
                      });
}

}  // namespace

void recover(std::string_view text, Depth depth, Entries& entries) {
    const auto read = [&](ByteView reading) {
        return Recovery(reading.text(), depth).run(entries.all);
    };
    const SecretBytes unescaped = formats::unescape(text);
    Entries found = read(unescaped);

    // These formats have escapes of their own, or none, so unescaping may spoil them or their
    // names.
    const bool exact = contains(text, "\"kty\"") || starts_with(text, formats::putty_opening) ||
                       starts_with(text, "---- BEGIN SSH2");
    if (exact && unescaped.size() != text.size() && depth.layers + depth.strings <= 1) {
        Entries saved = read(text);
        if (saved.all_sound() && (!found.all_sound() || same_keys(saved, found)))
            found = std::move(saved);
    }
    // Joining strings could make one word of a restriction and its value.
    const bool has_key = !entries.all.empty() || found.any([](const Entry& entry) {
        return entry.is_sound() || entry.jwk || entry.origin == Origin::numbers;
    });
    if (!has_key && depth.layers + depth.strings == 0 && text.size() <= formats::longest_key_text) {
        const SecretBytes joined = formats::join_strings(text);
        Entries again = joined.size() != text.size() ? read(formats::unescape(joined)) : Entries();
        if (again.all_sound()) found = std::move(again);
    }
    entries.take(std::move(found));
    const auto by_line = [](const Entry& a, const Entry& b) { return a.line < b.line; };
    if (!std::is_sorted(entries.all.begin(), entries.all.end(), by_line))
        std::stable_sort(entries.all.begin(), entries.all.end(), by_line);
}

}  // namespace rsakit::keys
