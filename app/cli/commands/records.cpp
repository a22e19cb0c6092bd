#include "commands/records.hpp"

#include <rsakit/text.hpp>

#include "batch/line_run.hpp"
#include "batch/signed_line.hpp"
#include "io/text.hpp"
#include "keys/diagnosis.hpp"
#include "keys/key_reader.hpp"
#include "keys/schemes.hpp"

namespace rsakit::app {
namespace {

constexpr std::size_t max_record_size = std::size_t{16} << 20;

void refuse_file_options(const Arguments& arguments) {
    arguments.refuse({"digest", "armor", "signature", "files-from", "null"},
                     "does not apply with --lines");
}

/// Leaves the record as the line's answer.
Bytes part_signature(Line& line) {
    if (line.failure) return {};
    std::optional<SignedLine> parts = SignedLine::parse(line.text);
    if (!parts) {
        line.failure =
            Error(ErrorCode::rejected,
                  "it is not a signature in base64, a tab and a record, as 'sign --lines' writes");
        return {};
    }
    line.answer = parts->record;
    return std::move(parts->signature);
}

void verify_each(std::vector<Line>& lines, const KeySet& keys, const SignaturePolicy& policy) {
    std::vector<Bytes> signatures;
    signatures.reserve(lines.size());
    for (Line& line : lines) signatures.push_back(part_signature(line));
    const std::vector<InspectedSignature> inspected =
        inspect(keys, {signatures.begin(), signatures.end()}, policy);
    for (std::size_t i = 0; i < lines.size(); ++i) {
        if (lines[i].failure) continue;
        const Verdict verdict = judge_message(inspected[i], lines[i].answer);
        if (verdict.outcome != Outcome::valid)
            lines[i].failure =
                Error(ErrorCode::rejected, diagnose(verdict, signatures[i], keys, "record"));
    }
}

/// A JSON string cannot hold every sequence of bytes.
void add_record(io::JsonObject& answer, const std::string& record) {
    answer.string("record", record);
    if (!io::is_utf8(record)) answer.string("record_base64", encode(record, TextCode::base64));
}

}  // namespace

void sign_records(const Arguments& arguments) {
    refuse_file_options(arguments);
    arguments.refuse({"json"}, "does not apply to signing with --lines");
    const StoredKey stored = KeyReader(arguments).signing_key();
    const PrivateKey& key = stored.private_key.value();
    const SignatureScheme scheme = signing_scheme(arguments, stored);

    LineJob job = {max_record_size, arithmetic_of(key).batch_size, /*is_text=*/false};
    job.work = [&](std::vector<Line>& lines) {
        std::vector<ByteView> records;
        records.reserve(lines.size());
        for (const Line& line : lines) records.emplace_back(line.text);
        std::vector<Bytes> signatures = key.sign_batch(records, scheme);
        for (std::size_t i = 0; i < lines.size(); ++i)
            lines[i].answer = SignedLine{std::move(signatures[i]), lines[i].text}.text();
    };
    answer_lines(arguments, job);
}

void verify_records(const Arguments& arguments) {
    refuse_file_options(arguments);
    const SignaturePolicy policy = verifying_policy(arguments);
    const KeySet keys = KeyReader(arguments).verifying_keys();

    LineJob job = {max_record_size + SignedLine::max_prefix_size,
                   arithmetic_of(keys.keys.front().public_key).batch_size, /*is_text=*/true,
                   "record"};
    job.work = [&](std::vector<Line>& lines) { verify_each(lines, keys, policy); };
    job.skips_blank_lines = true;
    job.add_answer = add_record;
    answer_lines(arguments, job);
}

}  // namespace rsakit::app
