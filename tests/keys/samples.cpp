#include "samples.hpp"

#include "formats/text/base64.hpp"
#include "keys/reading/read.hpp"
#include "support/catch.hpp"
#include "support/text.hpp"

namespace rsakit::test {

Sample sample_key(Seeded& seeded, std::size_t bytes) {
    const auto number = [&](std::size_t size) {
        const Bytes value = seeded.number(8 * size - seeded.between(0, 1)).to_bytes();
        return SecretBytes(value.begin(), value.end());
    };
    Sample key;
    key.n = seeded.number(8 * bytes).to_bytes();
    key.n.back() |= 1;
    key.e = {1, 0, 1};
    key.d = number(bytes);
    for (SecretBytes* half : {&key.p, &key.q, &key.dp, &key.dq, &key.qinv})
        *half = number(bytes / 2);
    return key;
}

std::string written(const Sample& key, const WriteOptions& options) {
    rsa::KeyMaterial material = key;
    if (options.public_only) material.d.clear();
    return text_of(formats::write_key(
        material, {options.format, options.der, options.passphrase, key.comment}));
}

std::string public_numbers(const Sample& key) {
    return formats::to_hex(key.n) + " " + formats::to_hex(key.e);
}

std::string numbers(const Sample& key) {
    std::string text = public_numbers(key);
    for (const SecretBytes* number : {&key.d, &key.p, &key.q, &key.qinv}) {
        if (!number->empty()) text += " " + formats::to_hex(*number);
    }
    return text;
}

PassphraseSource passphrase(const std::string& text) {
    return [text] { return SecretBytes(text.begin(), text.end()); };
}

Sample find_key(ByteView contents, KeyPart want, const PassphraseSource& source) {
    std::vector<Sample> found;
    std::size_t unread = 0;
    const std::vector<formats::Entry> entries = keys::read_entries(contents, want, source);
    for (const formats::Entry& entry : entries) {
        const bool counts =
            entry.standing == Standing::live || (entries.size() == 1 && entry.is_private);
        const bool is_wanted = entry.is_private || want != KeyPart::private_key;
        if (!counts || entry.kind == EntryKind::other || !is_wanted) continue;
        if (entry.key.n.empty() || entry.audit_only ||
            (want != KeyPart::public_key && !entry.problem.empty())) {
            ++unread;
            continue;
        }
        Sample& key = found.emplace_back(Sample{entry.key, entry.name, entry.encrypted});
        if (want == KeyPart::public_key) static_cast<KeyNumbers&>(key) = {key.n, key.e};
    }
    if (found.empty()) KeySet::load(contents, want, source);  // It says why.
    if (found.size() + unread <= 1) return found.at(0);
    std::string listing = std::to_string(found.size() + unread) + " different keys:";
    for (const Sample& key : found)
        listing += " " + formats::ssh_fingerprint(key) + " '" + key.comment + "'";
    throw Error(ErrorCode::key, listing);
}

void require_refusal(const std::string& phrase, const std::string& contents, KeyPart want,
                     const PassphraseSource& source) {
    require_error(ErrorCode::key, phrase, [&] { find_key(contents, want, source); });
}

std::string wrapped(const std::string& text, std::size_t columns) {
    std::string lines;
    for (std::size_t at = 0; at < text.size(); at += columns)
        lines += text.substr(at, columns) + "\n";
    return lines;
}

std::vector<std::pair<std::string, std::string>> ways_to_save(const std::string& text) {
    const auto line_ends = [&](const std::string& end) { return replace_all(text, "\n", end); };
    const std::string escaped = replace_all(replace_all(text, "\"", "\\\""), "\n", "\\n");
    return {
        {"clean", text},
        {"CRLF", line_ends("\r\n")},
        {"CR", line_ends("\r")},
        {"CRCRLF", line_ends("\r\r\n")},
        {"no last line end", text.substr(0, text.find_last_not_of('\n') + 1)},
        {"blank lines", "\n\n" + line_ends("\n\n")},
        {"trailing spaces", line_ends(" \t\n")},
        {"indented", "    " + line_ends("\n    ")},
        {"no-break spaces", line_ends("\n\xc2\xa0\xc2\xa0")},
        {"zero-width spaces", line_ends("\xe2\x80\x8b\n")},
        {"spaces", line_ends(" ")},
        {"one line", line_ends("")},
        {"UTF-8 mark", "\xef\xbb\xbf" + text},
        {"PowerShell", through_powershell(text)},
        {"UTF-16BE", "\xfe\xff" + widened(text, 2, true)},
        {"UTF-16 without a mark", widened(text)},
        {"UTF-32", std::string("\xff\xfe\0\0", 4) + widened(text, 4)},
        {"Latin-1 around it", "Voil\xe0 la cl\xe9:\n" + text + "\n\xc0 bient\xf4t\n"},
        {"mail",
         "Hi {name},\n\nhere's the \"new\" key:\n\n" + text + "\n-- \nSent from my phone\n"},
        {"Markdown", "```\n" + text + "```\n"},
        {"dotenv", "# Keys\nPORT=80\nexport KEY=\"" + escaped + "\"\nDEBUG=true\n"},
        {"dotenv, lines", "KEY='" + text + "'\nOTHER='x'\n"},
        {"escaped twice", replace_all(escaped, "\\", "\\\\")},
        {"escaped CRLF", replace_all(escaped, "\\n", "\\r\\n")},
        {"JSON",
         R"({"type": "service_account", "key": ")" + escaped + R"(", "id": 1700000000000})"},
        {"JSON from PHP", "[\"" + replace_all(escaped, "/", "\\/") + "\"]"},
        {"JSON from .NET", "[\"" + replace_all(escaped, "+", "\\u002B") + "\"]"},
        {"YAML", "name: x\nkey: |\n  " + line_ends("\n  ") + "\nnext: 1\n"},
        {"XML", "<key>" + replace_all(line_ends("&#xA;"), "\"", "&quot;") + "</key>"},
        {"URL",
         "key=" + replace_all(replace_all(line_ends("%0A"), "+", "%2B"), " ", "%20") + "&a=1"},
        {"base64", formats::to_base64(text)},
        {"base64 in lines", wrapped(formats::to_base64(text), 76)},
        {"base64 of UTF-16", formats::to_base64(through_powershell(text))},
        {"Kubernetes", "data:\n  tls.key: " + formats::to_base64(text) + "\nkind: Secret\n"},
        {"base64 twice", formats::to_base64(formats::to_base64(text))},
        {"hex", formats::to_hex(text)},
    };
}

}  // namespace rsakit::test
