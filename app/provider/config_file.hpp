// OpenSSL's configuration files (config(5)), read with its own parser.
#pragma once

#include <memory>
#include <string>
#include <vector>

struct conf_st;

namespace rsakit::app {

/// The file that OpenSSL reads in this environment: OPENSSL_CONF, or else the system's.
std::string config_in_force();
std::string system_config();

/// One entry in a list of providers.
struct ListedProvider {
    std::string name;
    std::string section;
    bool activated;
};

class ConfigFile {
public:
    /// No file at all.
    ConfigFile() = default;
    /// Throws an I/O error if it cannot be read or parsed.
    explicit ConfigFile(const std::string& path);
    /// The same for a copy. `name` is for messages.
    ConfigFile(const std::string& path, const std::string& name);

    /// Empty if the section itself lacks it. The lines before any section are in "default".
    std::string value(const std::string& section, const std::string& key) const;

    /// The providers that a program's section, such as the one that `openssl_conf` names, lists.
    std::vector<ListedProvider> providers(const std::string& program) const;
    /// The section that has this key, or else "default".
    std::string section_with(const std::string& key) const;

private:
    std::shared_ptr<conf_st> conf_;
};

/// A value as a configuration file must spell it. Throws a usage error for a line break.
std::string config_quoted(const std::string& value);

}  // namespace rsakit::app
