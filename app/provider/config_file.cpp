#include "provider/config_file.hpp"

#include <openssl/conf.h>
#include <openssl/crypto.h>
#include <strings.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include <rsakit/error.hpp>

#include "io/file.hpp"

namespace rsakit::app {
namespace {

std::vector<const CONF_VALUE*> lines_of(const CONF* conf, const std::string& section) {
    std::vector<const CONF_VALUE*> lines;
    const auto* list = conf != nullptr ? NCONF_get_section(conf, section.c_str()) : nullptr;
    const int count = std::max(0, sk_CONF_VALUE_num(list));
    lines.reserve(static_cast<std::size_t>(count));
    for (int i = 0; i < count; ++i) lines.push_back(sk_CONF_VALUE_value(list, i));
    return lines;
}

bool is_on(const std::string& value) {
    const auto off = {"", "0", "no", "false", "off"};
    return std::none_of(off.begin(), off.end(),
                        [&](const char* word) { return strcasecmp(word, value.c_str()) == 0; });
}

}  // namespace

std::string system_config() {
    return std::string(OPENSSL_info(OPENSSL_INFO_CONFIG_DIR)) + "/openssl.cnf";
}

std::string config_in_force() {
    const char* named = std::getenv("OPENSSL_CONF");
    return named != nullptr ? named : system_config();
}

ConfigFile::ConfigFile(const std::string& path)
    : ConfigFile(path, "OpenSSL's configuration " + io::quote_path(path)) {}

ConfigFile::ConfigFile(const std::string& path, const std::string& name)
    : conf_(NCONF_new(nullptr), NCONF_free) {
    if (access(path.c_str(), R_OK) != 0) io::fail("read", name);
    long line = 0;
    if (!conf_ || NCONF_load(conf_.get(), path.c_str(), &line) <= 0) {
        throw Error(ErrorCode::io,
                    name + ", or a file that it includes, has a mistake that OpenSSL cannot parse" +
                        (line > 0 ? " at line " + std::to_string(line) : ""));
    }
}

std::string ConfigFile::value(const std::string& section, const std::string& key) const {
    for (const CONF_VALUE* line : lines_of(conf_.get(), section)) {
        if (key == line->name) return line->value;
    }
    return "";
}

std::vector<ListedProvider> ConfigFile::providers(const std::string& program) const {
    std::vector<ListedProvider> listed;
    for (const CONF_VALUE* line : lines_of(conf_.get(), value(program, "providers"))) {
        const std::string identity = value(line->value, "identity");
        listed.push_back({identity.empty() ? line->name : identity, line->value,
                          is_on(value(line->value, "activate"))});
    }
    return listed;
}

std::string ConfigFile::section_with(const std::string& key) const {
    std::string found = "default";
    STACK_OF(OPENSSL_CSTRING)* names = NCONF_get_section_names(conf_.get());
    for (int i = 0; i < sk_OPENSSL_CSTRING_num(names); ++i) {
        const char* name = sk_OPENSSL_CSTRING_value(names, i);
        if (!value(name, key).empty()) found = name;
    }
    sk_OPENSSL_CSTRING_free(names);
    return found;
}

std::string config_quoted(const std::string& value) {
    if (value.find_first_of("\r\n") != std::string::npos) {
        throw Error(ErrorCode::usage, "OpenSSL's configuration cannot hold the line break in " +
                                          io::quote_path(value));
    }
    std::string quoted = "\"";
    for (const char c : value) {
        if (c == '"' || c == '\\') quoted += '\\';
        quoted += c;
    }
    return quoted + '"';
}

}  // namespace rsakit::app
