#include "bench/machine.hpp"

#include <sys/utsname.h>

#include <cstdlib>

#include <rsakit/error.hpp>
#include <rsakit/version.hpp>

#include "engine/registry.hpp"
#include "io/input.hpp"
#include "io/process.hpp"

namespace rsakit::bench {
namespace {

#if defined(__clang__)
constexpr const char* compiler = __VERSION__;
#else
constexpr const char* compiler = "g++ " __VERSION__;
#endif

/// The value of the first line "key<tabs>: value", or nothing.
std::string field(const std::string& lines, const std::string& key) {
    const std::size_t line = lines.find('\n' + key + '\t');
    const std::size_t colon = lines.find(": ", line);
    if (colon == std::string::npos) return "";
    return lines.substr(colon + 2, lines.find('\n', colon) - colon - 2);
}

/// A virtual machine may give only the brand, so the family and the model follow it.
std::string cpu_name() {
    std::string lines;
    try {
        lines = ByteView(app::io::Input("/proc/cpuinfo").read_up_to(8192)).text();
    } catch (const Error&) {
        lines.clear();  // The architecture will do.
    }
    const std::string name = field(lines, "model name");
    utsname system{};
    if (name.empty()) return uname(&system) == 0 ? system.machine : "an unknown CPU";
    const std::string family = field(lines, "cpu family");
    return family.empty() ? name : name + ", family " + family + " model " + field(lines, "model");
}

}  // namespace

Machine describe_machine(const Session& session) {
    Machine machine;
    machine.version = version();
    machine.cpu = cpu_name();
    machine.compiler = compiler;
    machine.cores = app::io::core_count();
    machine.seed = session.settings.seed;
    for (const engine::MultiplierSpec& spec : engine::multipliers()) {
        if (spec.kernel != nullptr && engine::available(spec))
            machine.kernels.emplace_back(spec.name);
    }
    const char* mask = std::getenv("OPENSSL_ia32cap");
    for (const auto& peer : session.peers.all()) {
        const bool masked = mask != nullptr && peer->name.rfind("openssl", 0) == 0;
        machine.peers.push_back(
            {peer->name,
             peer->version + (masked ? ", under OPENSSL_ia32cap=" + std::string(mask) : ""),
             peer->obstacle});
    }
    return machine;
}

}  // namespace rsakit::bench
