#include <algorithm>

#include <rsakit/error.hpp>
#include <rsakit/wording.hpp>

#include "batch/file_list.hpp"
#include "batch/threads.hpp"
#include "check/smooth.hpp"
#include "check/survey.hpp"
#include "commands/lab.hpp"
#include "io/json.hpp"
#include "io/messages.hpp"
#include "io/output.hpp"
#include "io/text.hpp"
#include "keys/key_reader.hpp"

namespace rsakit::app {
namespace {

using check::Fleet;
using check::Key;

std::vector<check::FindingText> findings_of(const Key& key) {
    std::vector<check::FindingText> found;
    for (std::size_t i = 0; i < check::finding_count; ++i) {
        if (key.verdict.findings[i]) found.push_back(check::finding_texts[i]);
    }
    return found;
}

/// Two numbers whose product is the modulus, the smaller first; or none.
std::vector<std::string> factors_of(const Key& key) {
    if (!key.verdict.factor) return {};
    const Nat& one = *key.verdict.factor;
    const Nat other = key.n / one;
    return {std::min(one, other).to_string(), std::max(one, other).to_string()};
}

io::JsonObject json_place(const Fleet& fleet, const Key& key) {
    return io::JsonObject()
        .string("file", fleet.files[key.file])
        .number("line", key.place.line)
        .string("name", key.place.name)
        .string("spki_fingerprint", key.spki_fingerprint)
        .string("ssh_fingerprint", key.ssh_fingerprint);
}

std::string as_json(const Fleet& fleet, const Key& key, bool show_factors) {
    std::vector<std::string> names;
    for (const check::FindingText& finding : findings_of(key)) {
        names.push_back(io::json_string(finding.name));
    }
    io::JsonObject line = json_place(fleet, key);
    line.number("bits", key.n.bit_length())
        .boolean("ok", names.empty())
        .raw("findings", io::json_array(names));
    if (!key.kid.empty()) line.string("kid", key.kid);
    std::vector<std::string> repeats;
    repeats.reserve(key.repeats.size());
    for (const check::Place& repeat : key.repeats) {
        repeats.push_back(
            io::JsonObject().number("line", repeat.line).string("name", repeat.name).text());
    }
    if (!repeats.empty()) line.raw("also_at", io::json_array(repeats));
    if (key.shares_with) {
        line.raw("shares_with", json_place(fleet, fleet.keys[*key.shares_with]).text());
    }
    if (show_factors && key.verdict.factor) {
        std::vector<std::string> factors = factors_of(key);
        for (std::string& factor : factors) factor = io::json_string(factor);
        line.raw("factors", io::json_array(factors));
    }
    return line.text() + '\n';
}

std::string quoted_name(const check::Place& place) {
    return place.name.empty() ? "" : " " + io::harmless(quote(place.name));
}

std::string place(const Fleet& fleet, const Key& key) {
    const std::string line = key.place.line == 0 ? "" : ":" + std::to_string(key.place.line);
    return io::harmless(fleet.files[key.file]) + line + ": " + std::to_string(key.n.bit_length()) +
           "-bit key" + quoted_name(key.place) + " " + key.ssh_fingerprint;
}

/// Nothing for a key with no finding.
std::string as_text(const Fleet& fleet, const Key& key, bool show_factors) {
    std::string names, details;
    for (const check::FindingText& finding : findings_of(key)) {
        names.append(names.empty() ? "" : ", ").append(finding.name);
        details.append("  ").append(finding.name).append(": ").append(finding.advice) += '\n';
    }
    if (names.empty()) return {};
    for (const check::Place& repeat : key.repeats)
        details += "  also at line " + std::to_string(repeat.line) + quoted_name(repeat) + '\n';
    if (key.shares_with) {
        details += "  shares with " + place(fleet, fleet.keys[*key.shares_with]) + '\n';
    }
    if (show_factors) {
        for (const std::string& factor : factors_of(key)) details += "  factor " + factor + '\n';
    }
    return place(fleet, key) + ": " + names + "\n  SPKI fingerprint " + key.spki_fingerprint +
           '\n' + details;
}

/// A finding must not hide behind an unreadable file, so it decides the exit code.
void conclude(const Fleet& fleet) {
    const auto weak = std::count_if(fleet.keys.begin(), fleet.keys.end(),
                                    [](const Key& key) { return key.verdict.findings.any(); });
    std::string summary = io::count_of(fleet.keys.size(), "RSA key") + " checked in " +
                          io::count_of(fleet.files.size(), "file") + ", " +
                          (weak == 0 ? "none" : std::to_string(weak)) + " with findings";
    if (fleet.other_kinds != 0) {
        summary += "; skipped " + io::count_of(fleet.other_kinds, "key") + " of another kind";
    }
    if (!fleet.untested.empty()) {
        summary += "; " + std::to_string(fleet.untested.size()) + " could not be tested";
    }
    if (weak != 0) throw Error(ErrorCode::rejected, summary);
    if (fleet.untested.empty()) return io::note(summary);
    const auto is_io = [](const Error& error) { return error.code() == ErrorCode::io; };
    const bool only_io = std::all_of(fleet.untested.begin(), fleet.untested.end(), is_io);
    throw Error(only_io ? ErrorCode::io : ErrorCode::key, summary);
}

void run_check(const Arguments& arguments) {
    const check::Limits limits = {
        arguments.number("min-bits", 0, max_modulus_bits).value_or(secure_bits),
        arguments.number("smooth", 2, check::max_smooth_bound).value_or(0)};
    const std::size_t threads = chosen_threads(arguments);
    Fleet fleet = check::read_fleet(arguments, threads);
    for (const Error& error : fleet.untested)
        io::complain("not tested: " + std::string(error.what()));
    check::survey(fleet.keys, limits, threads);

    const auto render = arguments.has("json") ? as_json : as_text;
    const bool show_factors = arguments.has("show-factors");
    for (const Key& key : fleet.keys) io::print(render(fleet, key, show_factors));
    conclude(fleet);
}

}  // namespace

Command check_command() {
    Command command;
    command.name = "check";
    command.summary = "Find weak RSA keys";
    command.description =
        "Tests every RSA key in every file, alone and against all the others, and exits 1 if any "
        "has a finding. Otherwise it exits 3 if anything that may be an RSA key could not be "
        "tested. Keys of other kinds are counted and skipped. A key with no finding is not thereby "
        "proved "
        "good.";
    command.positionals = {{"FILE",
                            "Keys, certificates, authorized_keys or a JWKS, public or private",
                            Hint::file, Positional::any}};
    command.options = {
        {"min-bits", 0, "N", "The shortest modulus that passes, by default 2048"},
        {"smooth", 0, "BOUND", "Also try Pollard's p - 1 and Williams's p + 1 up to BOUND"},
        {"show-factors", 0, "", "Print the factors that are found; they are secrets"}};
    command.add_options(many_files_options());
    for (Option& option : command.options) {
        if (option.name == "json") option.help = "Print one line of JSON for each key";
    }
    command.add_options(passphrase_options());
    command.examples = {
        {"Check who may log in", "rsakit check ~/.ssh/authorized_keys"},
        {"Sweep a fleet", "find fleet -name '*.pub' | rsakit check --files-from - --json"}};
    command.run = run_check;
    return command;
}

}  // namespace rsakit::app
