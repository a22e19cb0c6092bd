#include "audit/harness.hpp"

#include <cstdio>
#include <cstdlib>

#include "engine/registry.hpp"

namespace rsakit::audit {
namespace {

[[noreturn]] void finish(Status status, const std::string& summary) {
    std::puts(summary.c_str());
    std::fflush(stdout);
    std::_Exit(status);
}

}  // namespace

void report(const std::string& finding) {
    finish(found, finding);
}

void require(bool condition, const std::string& otherwise) {
    if (!condition) finish(broken, otherwise);
}

int run(int argc, char** argv, const std::map<std::string, Check>& checks,
        const std::map<std::string, const mod::Kernel*>& extra) {
    require(argc >= 4 && checks.count(argv[1]) != 0, "run this through scripts/audit");
    try {
        Request request{argv[2], nullptr, argv[3], {}};
        for (int i = 4; i < argc; ++i) request.numbers.push_back(std::stoul(argv[i]));
        request.kernel = extra.count(argv[2]) != 0
                             ? extra.at(argv[2])
                             : engine::choose_multiplier(argv[2]).spec().kernel();
        if (request.kernel == nullptr) finish(skipped, "this CPU cannot run it");
        std::puts(checks.at(argv[1])(request).c_str());
    } catch (const std::exception& error) {
        finish(broken, error.what());
    }
    return clean;
}

}  // namespace rsakit::audit
