// The checks that run under Valgrind, MemorySanitizer or ThreadSanitizer, which do the reporting.
#include <atomic>
#include <thread>

#include <rsakit/arithmetic.hpp>

#include "audit/controls.hpp"
#include "audit/entropy.hpp"
#include "audit/harness.hpp"
#include "audit/workloads.hpp"
#include "base/ct.hpp"
#include "rsa/key/keys.hpp"

namespace rsakit {
namespace mod {
const Kernel* emulated_avx512_kernel() noexcept;
const Kernel* emulated_ifma_kernel() noexcept;
const Kernel* emulated_neon_kernel() noexcept;
}  // namespace mod

namespace audit {
namespace {

std::string sizes_of(const Request& request) {
    std::string text;
    for (const std::size_t bits : request.numbers) {
        text += (text.empty() ? "" : ", ") + std::to_string(bits);
    }
    return text + " bits";
}

PrivateKey load_marked(rsa::KeyMaterial material, const Options& options) {
    for (const SecretBytes* secret :
         {&material.d, &material.p, &material.q, &material.dp, &material.dq, &material.qinv}) {
        ct::classify(secret->data(), secret->size());
    }
    for (const OtherPrime& other : material.other_primes) {
        for (const SecretBytes* secret : {&other.prime, &other.exponent, &other.coefficient}) {
            ct::classify(secret->data(), secret->size());
        }
    }
    PrivateKey key = rsa::make_private_key(material, options);
    require(arithmetic_of(key).mul == options.mul, "another kernel ran");
    return key;
}

/// The library marks all its randomness, so key generation runs on secrets too. The first size also
/// takes the rarer paths, and the second has three primes, which are then recovered.
std::string taint_keys(const Request& request) {
    set_entropy(Entropy::seeded, 1);
    Options options = request.options();
    for (const std::size_t bits : request.numbers) {
        const bool first = bits == request.numbers.front();
        const bool second = !first && bits == request.numbers[1];
        rsa::KeyMaterial material = rsa::material_of(PrivateKey::from_spec(
            {bits, {1, 0, 1}, /*strong_primes=*/first, {}, second ? 3U : 2U}, options));
        leak(request.control, use_key(load_marked(material, options)));

        material.p = material.q = material.dp = material.dq = material.qinv = {};
        material.other_primes.clear();
        if (second) load_marked(material, options);
        if (!first) continue;
        Options without_crt = options;
        without_crt.crt = false;
        use_key(load_marked(material, without_crt));
    }
    return "keys of " + sizes_of(request);
}

std::string taint_rings(const Request& request) {
    for (const std::size_t bits : request.numbers) {
        for (const std::size_t lanes : test::lane_counts(*request.kernel, bits)) {
            RingWork work(*request.kernel, bits, lanes, 2);
            ct::classify(work.secrets.data(), work.secrets.size() * sizeof(Limb));
            work.set_up();
            leak(request.control, work.run());
        }
    }
    return "moduli of " + sizes_of(request);
}

void on_threads(int count, const std::function<void()>& work) {
    std::vector<std::thread> threads(static_cast<std::size_t>(count));
    for (std::thread& thread : threads) thread = std::thread(work);
    for (std::thread& thread : threads) thread.join();
}

/// The threads start on a fresh key, so they also race to build its tables.
std::string share_key(const Request& request) {
    const PrivateKey key = PrivateKey::generate(640, request.options());
    constexpr int threads = 8;
    std::atomic<int> arrivals{0};
    on_threads(threads, [&] {
        Limb result = 0;
        for (int round = 1; round <= 12; ++round) {
            // Without meeting, fast threads can run one after another and hide a race. The meeting
            // is relaxed, so that it orders nothing itself.
            arrivals.fetch_add(1, std::memory_order_relaxed);
            while (arrivals.load(std::memory_order_relaxed) < round * threads) {
                std::this_thread::yield();
            }
            leak(request.control, result);
            result = use_key(key);
        }
    });

    const rsa::KeyMaterial material = rsa::material_of(key);
    for (const Options& options :
         {Options{request.kernel_name, "auto", "binary-r2l:threads=2", true},
          Options{request.kernel_name, "auto", "mof:threads=2", true},
          Options{"delayed-carry:threads=2"}}) {
        const PrivateKey threaded = rsa::make_private_key(material, options);
        on_threads(2, [&] { require(threaded.sign("") == key.sign(""), "a signature is wrong"); });
    }
    return "8 threads on one key, and the two-thread algorithms";
}

}  // namespace
}  // namespace audit
}  // namespace rsakit

int main(int argc, char** argv) {
    using namespace rsakit::audit;
    return run(argc, argv, {{"keys", taint_keys}, {"rings", taint_rings}, {"threads", share_key}},
               {{"avx512-emulated", rsakit::mod::emulated_avx512_kernel()},
                {"ifma-emulated", rsakit::mod::emulated_ifma_kernel()},
                {"neon-emulated", rsakit::mod::emulated_neon_kernel()}});
}
