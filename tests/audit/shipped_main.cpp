#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <set>

#include <rsakit/arithmetic.hpp>

#include "audit/controls.hpp"
#include "audit/sabotage.hpp"
#include "audit/shipped.hpp"
#include "base/cpu.hpp"

namespace rsakit::audit {

namespace {

void forbid_core_dump() {
    const rlimit none = {0, 0};
    setrlimit(RLIMIT_CORE, &none);
}

/// Runs the control alone, to see whether an emulated CPU has its instructions.
std::string just_leak(const Request& request) {
    forbid_core_dump();
    leak(request.control, 1);
    return "it ran";
}

/// What `auto` signs with, and whether Arm's DIT is set at every power of a signature.
std::string choice(const Request& /*request*/) {
    const PrivateKey key = PrivateKey::generate(512);
    std::set<bool> dit_at_powers;  // NOLINT(misc-const-correctness): aarch64 writes it
#if defined(__aarch64__)
    sabotage::before_power = [&](const auto& /*exponents*/, const auto& /*ring*/, Limb* /*base*/) {
        std::uint64_t dit = 0;
        if ((cpu::features() & cpu::dit) != 0) asm volatile("mrs %0, s3_3_c4_c2_5" : "=r"(dit));
        dit_at_powers.insert(dit != 0);
    };
#endif
    const Bytes signature = key.sign("message");
    sabotage::before_power = nullptr;
    require(key.public_key().verify("message", signature), "a signature is wrong");
    return arithmetic_of(key).mul + (dit_at_powers == std::set{true} ? ", with DIT" : "");
}

}  // namespace

int in_child(const std::function<int()>& work) {
    const pid_t child = fork();
    require(child >= 0, "cannot fork");
    if (child == 0) {
        forbid_core_dump();
        try {
            _exit(work());
        } catch (...) {
            _exit(broken);
        }
    }
    int status = 0;
    require(waitpid(child, &status, 0) == child, "cannot wait for a child");
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

void* shared_memory(std::size_t size) {
    void* memory = mmap(nullptr, size, PROT_READ | PROT_WRITE,
                        MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    require(memory != MAP_FAILED, "cannot map memory");
    return memory;
}

}  // namespace rsakit::audit

int main(int argc, char** argv) {
    using namespace rsakit::audit;
    return run(argc, argv,
               {{"leak", just_leak},
                {"choice", choice},
                {"trace-rings", trace_rings},
                {"trace-set-up", trace_set_up},
                {"trace-key", trace_key},
                {"lanes", fault_in_lanes},
                {"tables", fault_in_tables},
                {"random", bad_random_source},
                {"blinding", blinding_differs},
                {"memory", search_memory},
                {"soak", soak}});
}
