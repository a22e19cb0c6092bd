// Steps through the same work on different secrets with the CPU's trap flag, and compares the
// instructions run, the addresses they touch and the operands of divisions.
//
// Standard input lists this program's instructions that matter beyond their own address, one
// "OFFSET REGISTERS" to a line in hex: bit i of REGISTERS stands for gregs[i] of a signal context.
//
// On aarch64, qemu_recorder.cpp records the instructions and addresses instead, in the file that
// AUDIT_RECORDING names.
#include <ucontext.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <fstream>

#include "audit/controls.hpp"
#include "audit/entropy.hpp"
#include "audit/shipped.hpp"
#include "audit/trace_mark.hpp"
#include "audit/workloads.hpp"
#include "rsa/key/keys.hpp"
#include "support/multi_prime.hpp"

extern "C" const char __executable_start;

namespace rsakit::audit {
namespace {

constexpr std::uint64_t secrets_compared = 3;

[[noreturn]] void report_parting(Limb offset) {
    char text[64];
    std::snprintf(text, sizeof text, "the traces part at 0x%lx", offset);
    report(text);
}

#if defined(__x86_64__)

constexpr greg_t trap_flag = 0x100;

struct Step {
    Limb offset;
    Limb operands;
};

/// Shared with the children: the first records, and the others compare.
struct Trace {
    std::size_t length;
    Limb diverged_at;
    Step steps[1 << 24];
};

std::vector<std::uint16_t> registers_at;
Trace* trace = nullptr;
bool recording = false;
std::size_t position = 0;
volatile std::sig_atomic_t stopping = 0;

void on_step(int /*signal*/, siginfo_t* /*info*/, void* context) {
    greg_t* registers = static_cast<ucontext_t*>(context)->uc_mcontext.gregs;
    registers[REG_EFL] =
        stopping != 0 ? registers[REG_EFL] & ~trap_flag : registers[REG_EFL] | trap_flag;
    Step step{static_cast<Limb>(registers[REG_RIP]) - reinterpret_cast<Limb>(&__executable_start),
              0};
    const unsigned wanted = step.offset < registers_at.size() ? registers_at[step.offset] : 0;
    for (unsigned i = 0; wanted >> i != 0; ++i) {
        if ((wanted >> i & 1) != 0)
            step.operands = step.operands * 1000003 + static_cast<Limb>(registers[i]);
    }
    if (position == std::size(trace->steps)) _exit(broken);

    Step& first = trace->steps[position++];
    if (recording) {
        first = step;
        trace->length = position;
    } else if (first.offset != step.offset || first.operands != step.operands) {
        trace->diverged_at = first.offset == step.offset ? step.offset : (&first - 1)->offset;
        _exit(found);
    }
}

/// The signal starts the stepping, since its handler sets the flag.
template <class Work>
void step_through(const Request& request, Work work) {
    std::raise(SIGTRAP);
    leak(request.control, work());
    stopping = 1;
}

void prepare_tracer() {
    unsigned long offset = 0;
    unsigned registers = 0;
    while (std::scanf("%lx %x", &offset, &registers) == 2) {
        if (offset >= registers_at.size()) registers_at.resize(offset + 1);
        registers_at[offset] = static_cast<std::uint16_t>(registers);
    }
    require(!registers_at.empty(), "no instructions were listed");
    trace = static_cast<Trace*>(shared_memory(sizeof(Trace)));
    struct sigaction action = {};
    action.sa_sigaction = on_step;
    action.sa_flags = SA_SIGINFO;
    sigaction(SIGTRAP, &action, nullptr);
}

/// Each secret runs in a fork of the same process, so addresses agree unless the secret moves them.
/// Returns the steps of one run.
std::size_t compare(const std::function<void(std::uint64_t secret)>& run_secret) {
    for (std::uint64_t secret = 0; secret < secrets_compared; ++secret) {
        recording = secret == 0;
        const int status = in_child([&] {
            run_secret(secret);
            return clean;
        });
        if (status == found) report_parting(trace->diverged_at);
        require(status == clean && trace->length > 100, "stepping failed");
    }
    return trace->length;
}

#else

template <class Work>
void step_through(const Request& request, Work work) {
    trace_mark();
    leak(request.control, work());
    trace_mark();
}

const char* recording_path = nullptr;

void prepare_tracer() {
    recording_path = std::getenv("AUDIT_RECORDING");
    require(recording_path != nullptr, "there is no recorder");
}

struct Stretch {
    std::size_t instructions;
    std::vector<Limb> addresses;
};

Stretch read_stretch(std::istream& file) {
    Limb counts[2] = {};
    file.read(reinterpret_cast<char*>(counts), sizeof counts);
    file.seekg(static_cast<std::streamoff>(counts[0] * sizeof(std::uint32_t)), std::ios::cur);
    std::vector<Limb> addresses(counts[1]);
    file.read(reinterpret_cast<char*>(addresses.data()),
              static_cast<std::streamsize>(addresses.size() * sizeof(Limb)));
    require(file.good() && counts[0] > 100, "recording failed");
    return {counts[0], std::move(addresses)};
}

/// As above. Nothing is read until all have run, since that would move the later ones' heap.
std::size_t compare(const std::function<void(std::uint64_t secret)>& run_secret) {
    std::remove(recording_path);
    for (std::uint64_t secret = 0; secret < secrets_compared; ++secret) {
        const int status = in_child([&] {
            run_secret(secret);
            return clean;
        });
        require(status == clean, "the work failed");
    }
    std::ifstream file(recording_path, std::ios::binary);
    const auto [instructions, first] = read_stretch(file);
    for (std::uint64_t secret = 1; secret < secrets_compared; ++secret) {
        const std::vector<Limb> other = read_stretch(file).addresses;
        if (other == first) continue;
        auto at = std::mismatch(first.begin(), first.end(), other.begin(), other.end()).first;
        while (at != first.begin() && (*--at & code_address) == 0) {
        }
        report_parting((*at & ~code_address) - reinterpret_cast<Limb>(&__executable_start));
    }
    return instructions;
}

#endif

std::string summary(std::size_t steps) {
    return std::to_string(steps) + " steps agree for " + std::to_string(secrets_compared) +
           " secrets";
}

std::string compare_rings(const Request& request, bool with_set_up) {
    prepare_tracer();
    std::size_t steps = 0;
    for (const std::size_t bits : request.numbers) {
        for (const std::size_t lanes : test::lane_counts(*request.kernel, bits)) {
            std::vector<WipedVector<Limb>> secrets;
            secrets.reserve(secrets_compared);
            for (std::uint64_t seed = 0; seed < secrets_compared; ++seed) {
                secrets.push_back(RingWork(*request.kernel, bits, lanes, seed).secrets);
            }
            RingWork work(*request.kernel, bits, lanes, 0);
            steps += compare([&](std::uint64_t secret) {
                work.secrets = secrets[secret];
                if (!with_set_up) work.set_up();
                step_through(request, [&] {
                    if (with_set_up) work.set_up();
                    return work.run();
                });
            });
        }
    }
    return summary(steps);
}

}  // namespace

std::string trace_rings(const Request& request) {
    return compare_rings(request, false);
}

std::string trace_set_up(const Request& request) {
    return compare_rings(request, true);
}

/// Key set-up, blinding, the CRT, the result check and OAEP decoding, in one go. The numbers are
/// the key's bits and primes.
std::string trace_key(const Request& request) {
    prepare_tracer();
    const Oaep oaep{Hash::sha1};
    std::vector<rsa::KeyMaterial> keys;
    std::vector<Bytes> ciphertexts;
    for (std::uint8_t seed = 0; seed < secrets_compared; ++seed) {
        const PrivateKey key = rsa::make_private_key(
            test::seeded_multi_prime_key(seed, request.numbers.at(0), request.numbers.at(1)));
        keys.push_back(rsa::material_of(key));
        ciphertexts.push_back(key.public_key().encrypt(Bytes(4, seed), oaep));
    }
    const Options options = request.options();
    return summary(compare([&](std::uint64_t secret) {
        // NOLINTBEGIN(performance-unnecessary-copy-initialization): copies get the same addresses
        const rsa::KeyMaterial material = keys[secret];
        const Bytes ciphertext = ciphertexts[secret];
        // NOLINTEND(performance-unnecessary-copy-initialization)
        set_entropy(Entropy::seeded, secret);
        step_through(request, [&] {
            return rsa::make_private_key(material, options).decrypt(ciphertext, oaep).value()[0];
        });
    }));
}

}  // namespace rsakit::audit
