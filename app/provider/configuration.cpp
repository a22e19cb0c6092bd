#include "provider/configuration.hpp"

#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

#include <rsakit/error.hpp>

#include "fitness.hpp"
#include "io/file.hpp"
#include "io/system.hpp"
#include "loader_interface.hpp"
#include "provider/config_file.hpp"
#include "provider/installation.hpp"
#include "provider_interface.hpp"

namespace rsakit::app {
namespace {

namespace loader = provider::loader;

/// The top-level keys by which programs find their section.
constexpr const char* entries[] = {"openssl_conf", "nodejs_conf"};

/// Every release starts its files with this line, and names their base under this key.
constexpr const char* first_line =
    "# Runs OpenSSL's RSA on rsakit, in programs that have this file as OPENSSL_CONF.";
constexpr const char* base_key = "rsakit_includes";

constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
/// Ends a last line that has no line break, even if it ends with a backslash.
constexpr std::string_view gap = "\n\n";

std::string line(const std::string& key, const std::string& value) {
    return key + " = " + config_quoted(value) + "\n";
}

std::string header(const std::string& section) {
    return "[" + section + "]\n";
}

std::string include(const std::string& path) {
    return ".include " + config_quoted(path) + "\n";
}

std::string provider_section(const std::string& name, const Installation& files,
                             const ProviderSettings& settings) {
    provider::require_fit(settings.options);
    const Options& options = settings.options;
    std::string text = header(name) + line("module", files.module);
    if (options.mul != "auto") text += line(provider::setting::mul, options.mul);
    if (options.exp != "auto") text += line(provider::setting::exp, options.exp);
    if (settings.trace) text += line(provider::setting::trace, "1");
    return text;
}

/// One entry, and the section that it is to name.
struct Start {
    std::string entry;
    std::string section;
    bool added;  ///< The base has no such entry.
};

std::vector<Start> starts_of(const ConfigFile& base) {
    std::vector<Start> starts;
    for (const std::string entry : entries) {
        const std::string section = base.value("default", entry);
        if (starts.empty() || starts[0].section != section)
            starts.push_back(
                {entry, section.empty() ? "rsakit_" + entry : section, section.empty()});
    }
    return starts;
}

/// Adds the lines of `hook`, which call the loader, to the entry's section. Ends within the
/// loader's own section.
std::string call_loader(const Start& start, const std::string& provider_name,
                        const std::string& hook, const Installation& files) {
    const std::string settings = provider_name + "_" + start.entry;
    return header(start.section) + line("default::rsakit_settings", settings) + include(hook) +
           header(settings) + line("path", files.loader) +
           line(loader::setting::entry, start.entry) +
           line(loader::setting::section, start.section) +
           line(loader::setting::provider, provider_name);
}

std::string marked(const std::string& lines) {
    return loader::begin_mark + (": 'rsakit provider disable' takes these lines out.\n" + lines) +
           loader::end_mark + "\n";
}

std::size_t start_of_text(const std::string& text) {
    return text.rfind(byte_order_mark, 0) == 0 ? byte_order_mark.size() : 0;
}

std::size_t find_line(const std::string& text, const char* start, std::size_t from) {
    std::size_t at = text.find(start, from);
    while (at != std::string::npos && at != start_of_text(text) && text[at - 1] != '\n')
        at = text.find(start, at + 1);
    return at;
}

}  // namespace

Base Base::of_each_program() {
    return {own, system_config()};
}

Base Base::named(const std::string& path) {
    if (access(path.c_str(), R_OK) != 0) io::fail("read", io::quote_path(path));
    if (std::filesystem::is_directory(path)) {
        errno = EISDIR;
        io::fail("read", io::quote_path(path));
    }
    if (!std::filesystem::is_regular_file(path)) {
        std::error_code ignored;
        if (std::filesystem::canonical(path, ignored) == "/dev/null") return {none};
        throw Error(ErrorCode::usage, "each program reads the base when it starts, so " +
                                          io::quote_path(path) + " must be a plain file");
    }
    return base_of_our_file(path).value_or(Base{file, std::filesystem::absolute(path)});
}

std::optional<Base> base_of_our_file(const std::string& path) {
    std::string first;
    std::error_code ignored;
    if (std::filesystem::is_regular_file(path, ignored)) std::getline(std::ifstream(path), first);
    if (first != first_line) return std::nullopt;
    const ConfigFile ours(path);
    if (!ours.value("default", loader::guess_key).empty()) return Base::of_each_program();
    const std::string included = ours.value("default", base_key);
    if (included.empty()) return Base{Base::none};
    // Before there was a loader, this was the only way to mean each program's own.
    const bool has_loader = !ours.value("default", "rsakit_settings").empty();
    if (!has_loader && included == system_config()) return Base::of_each_program();
    return Base{Base::file, included};
}

// Ours come before the include, so whatever the base says later wins: at worst the loader is not
// called, and programs run on the base alone.
std::string provider_configuration(const Base& base, const ProviderSettings& settings) {
    const Installation files;
    const std::string name = "rsakit_provider";
    const bool readable = access(base.path.c_str(), F_OK) == 0;
    const std::vector<Start> starts = starts_of(readable ? ConfigFile(base.path) : ConfigFile());

    std::string text = std::string(first_line) + "\n# 'rsakit provider config' wrote it. ";
    text += base.kind == Base::own    ? "Each program keeps the policy of its own openssl.cnf.\n"
            : base.kind == Base::file ? "The policy is that of the file that it includes.\n"
                                      : "It has no policy.\n";
    if (base.kind != Base::none)
        text += line(base.kind == Base::own ? loader::guess_key : base_key, base.path);
    for (const Start& start : starts) text += line(start.entry, start.section);
    for (const Start& start : starts) text += "\n" + call_loader(start, name, files.first, files);
    text += "\n" + provider_section(name, files, settings) + "activate = 1\nsoft_load = 1\n";
    text += "\n# For an OpenSSL that hides its functions from the loader.\n";
    text += header("rsakit_sealed_providers") + line("default", "rsakit_sealed_default") +
            line(provider::name, name) + header("rsakit_sealed_default") + "activate = 1\n" +
            header("rsakit_sealed_algorithms") + line("default_properties", provider::preference);
    text += "\n" + header("default");
    if (base.kind != Base::none) text += include(base.path);

    // OpenSSL passes over a file that it cannot parse, and with it the whole policy.
    const ConfigFile parsed(io::ScratchFile(text).path(),
                            "the configuration for " + io::quote_path(base.path));
    return text;
}

std::string with_provider(const std::string& text, const std::string& path,
                          const ProviderSettings& settings) {
    const Installation files;
    const std::string name = "rsakit_enabled", probe = "rsakit_last_line";
    const ConfigFile base(io::ScratchFile(text + std::string(gap) + probe + " = 1\n").path(),
                          io::quote_path(path));
    std::string head, tail;
    for (const Start& start : starts_of(base)) {
        tail += call_loader(start, name, files.last, files);
        if (!start.added) continue;
        head += line(start.entry, start.section);
        tail += line(loader::setting::added_to, path);
    }
    // Lines that are appended later land in the section where they would have.
    tail += provider_section(name, files, settings) + header(base.section_with(probe));
    return std::string(text).insert(start_of_text(text), head.empty() ? "" : marked(head)) +
           std::string(gap) + marked(tail);
}

std::string without_provider(std::string text, const std::string& path) {
    for (;;) {
        std::size_t begin = find_line(text, loader::begin_mark, 0);
        std::size_t end = find_line(text, loader::end_mark, 0);
        if (begin == end) return text;
        if (end == std::string::npos || end < begin ||
            find_line(text, loader::begin_mark, begin + 1) < end) {
            throw Error(ErrorCode::io, "in " + io::quote_path(path) + " the lines '" +
                                           loader::begin_mark + "' and '" + loader::end_mark +
                                           "' do not pair up; put back the missing one");
        }
        end = std::min(text.find('\n', end), text.size() - 1) + 1;
        const bool is_tail = text.find("\n[", begin) < end;
        if (is_tail && begin >= gap.size() &&
            text.compare(begin - gap.size(), gap.size(), gap) == 0) {
            begin -= gap.size();
            // A line that was appended since must not join the one before.
            if (end < text.size() && begin > 0 && text[begin - 1] != '\n') ++begin;
        }
        text.erase(begin, end - begin);
    }
}

}  // namespace rsakit::app
