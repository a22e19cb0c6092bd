#include "jwt/options.hpp"

#include <algorithm>
#include <ctime>
#include <utility>

#include <rsakit/error.hpp>
#include <rsakit/wording.hpp>

#include "io/messages.hpp"
#include "jwt/times.hpp"
#include "keys/key_reader.hpp"

namespace rsakit::app::jwt {
namespace {

Members named_values(const Arguments& arguments, const std::string& option) {
    Members members;
    for (const std::string& given : arguments.all(option)) {
        const std::size_t equals = given.find('=');
        if (equals == 0 || equals == std::string::npos)
            throw Error(ErrorCode::usage, "--" + option + " takes NAME=VALUE, not " + quote(given));
        members.emplace_back(given.substr(0, equals), given.substr(equals + 1));
    }
    return members;
}

std::optional<std::int64_t> duration(const Arguments& arguments, const std::string& option) {
    if (!arguments.has(option)) return std::nullopt;
    return parse_duration(arguments.text(option), "--" + option);
}

std::optional<std::string> token_type(const Arguments& arguments) {
    if (!arguments.has("typ")) return std::nullopt;
    if (arguments.text("typ").empty())
        throw Error(ErrorCode::usage, "--typ takes a type such as at+jwt, but is empty");
    return arguments.text("typ");
}

bool is_same_key(const PublicKey& one, const PublicKey& other) {
    return one.fingerprint(Fingerprint::jwk) == other.fingerprint(Fingerprint::jwk);
}

const Algorithm& signing_algorithm(const Arguments& arguments, const StoredKey& key) {
    std::vector<std::string> names = algorithm_names();
    if (arguments.has("alg")) names = {arguments.text("alg")};
    for (const std::string& name : names) {
        if (obstacle(key, *find_algorithm(name)).empty()) return *find_algorithm(name);
    }
    throw Error(ErrorCode::key, obstacle(key, *find_algorithm(names.front())));
}

KeySet read_certificates(KeyReader& reader, const std::string& path) {
    try {
        return reader.read_file(path, KeyPart::public_key);
    } catch (const Error& error) {
        throw Error(error.code(), "--x5t: " + std::string(error.what()) +
                                      "; a file of claims must not stand right after --x5t");
    }
}

/// The key's certificate from the file at `path`, or from the key's own file if that is empty.
Bytes certificate_of(const StoredKey& key, KeyReader& reader, const std::string& path) {
    if (path.empty() && !key.certificate_der.empty()) return key.certificate_der;
    if (path.empty()) {
        throw Error(ErrorCode::key,
                    "the key's file has no certificate for it; name one with --x5t CERT");
    }
    const KeySet set = read_certificates(reader, path);
    const KeyInfo* found = nullptr;
    const auto consider = [&](const KeyInfo& entry, const PublicKey& certified) {
        if (!entry.certificate_der.empty() && is_same_key(certified, key.public_key))
            found = &entry;
    };
    for (const StoredKey& entry : set.keys) consider(entry, entry.public_key);
    for (const ExcludedKey& entry : set.excluded) {
        if (entry.public_key) consider(entry, *entry.public_key);
    }
    const std::string& file = set.files.front();
    if (found == nullptr)
        throw Error(ErrorCode::key, file + " has no X.509 certificate for the key that signs");
    if (const std::string warning = date_warning(*found, std::time(nullptr)); !warning.empty())
        io::warn(file + ": " + warning);
    return found->certificate_der;
}

/// --header replaces a member that is there by default, but not one that another option sets.
Members header_members(const Arguments& arguments, const StoredKey& key, KeyReader& reader) {
    const Members added = named_values(arguments, "header");
    const auto is_wanted = [&](const std::string& name) {
        const auto has_name = [&](const auto& member) { return member.first == name; };
        return arguments.has(name) || std::none_of(added.begin(), added.end(), has_name);
    };
    Members members;
    if (is_wanted("typ")) members.emplace_back("typ", token_type(arguments).value_or("JWT"));
    if (is_wanted("kid") && !arguments.has("no-kid")) {
        std::string kid = arguments.has("kid") ? arguments.text("kid") : published_kid(key);
        if (!kid.empty()) members.emplace_back("kid", std::move(kid));
    }
    if (arguments.has("x5t")) {
        const Members pair =
            certificate_members(certificate_of(key, reader, arguments.text("x5t")));
        members.insert(members.end(), pair.begin(), pair.end());
    }
    members.insert(members.end(), added.begin(), added.end());
    return members;
}

std::vector<std::string> accepted_algorithms(const Arguments& arguments) {
    std::vector<std::string> names = arguments.list("alg");
    for (const std::string& name : names) {
        if (find_algorithm(name) != nullptr) continue;
        throw Error(ErrorCode::usage,
                    "--alg takes " + list_alternatives(algorithm_names()) + ", not " + quote(name));
    }
    return names.empty() ? algorithm_names() : names;
}

}  // namespace

Signer signer_for(const Arguments& arguments) {
    const PayloadRules rules = {duration(arguments, "expires"), duration(arguments, "backdate")};
    if (!rules.lifetime) arguments.refuse({"backdate"}, "applies only with --expires");
    KeyReader reader(arguments);
    reader.allow_any_kid_for_one_key();
    const StoredKey key = reader.signing_key();
    const Algorithm& algorithm = signing_algorithm(arguments, key);
    return {key.private_key.value(), algorithm.scheme(),
            encode_header(algorithm, header_members(arguments, key, reader)), rules,
            arguments.has("lines")};
}

Verifier verifier_for(const Arguments& arguments) {
    Expectations expected;
    expected.audiences = arguments.all("aud");
    expected.any_audience = arguments.has("any-aud");
    if (expected.any_audience) arguments.refuse({"aud"}, "and --any-aud exclude each other");
    expected.issuers = arguments.all("iss");
    expected.claims = named_values(arguments, "claim");
    expected.type = token_type(arguments);
    expected.leeway = duration(arguments, "leeway").value_or(0);
    std::vector<std::string> algorithms = accepted_algorithms(arguments);
    return {KeyReader(arguments).verifying_keys(), std::move(algorithms), std::move(expected),
            arguments.has("lines")};
}

}  // namespace rsakit::app::jwt
