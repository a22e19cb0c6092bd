// The module in somebody else's process. scripts/audit runs the hidden cases.
#include <dlfcn.h>
#include <malloc.h>
#include <openssl/core_dispatch.h>
#include <openssl/err.h>
#include <openssl/rand.h>
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <fstream>
#include <regex>
#include <sstream>
#include <thread>

#include "../support/sanitizers.hpp"
#include "keys.hpp"

#if defined(RSAKIT_UNDER_ASAN) || defined(RSAKIT_UNDER_TSAN)
#define RSAKIT_SANITIZED  // A sanitizer has its own malloc, and much larger frames.
#endif

using namespace rsakit::test;

namespace {

const Bytes message = {1, 2, 3};

void share_keys_between(unsigned thread_count, unsigned rounds) {
    const Library library = Library::with_module();
    const TestKey source = seeded_key(1, {256, 256});
    std::vector<Pkey> keys;
    keys.reserve(rounds);
    for (unsigned i = 0; i < rounds; ++i)
        keys.push_back(i % 2 == 0 ? source.build(library) : source.decode(library));

    std::atomic<unsigned> waiting{thread_count}, failures{0};
    std::vector<std::thread> threads;
    threads.reserve(thread_count);
    for (unsigned i = 0; i < thread_count; ++i) {
        threads.emplace_back([&] {
            for (--waiting; waiting > 0;) std::this_thread::yield();
            for (const Pkey& key : keys) failures += !use_every_way(library, key, message);
        });
    }
    for (std::thread& thread : threads) thread.join();
    CHECK(failures == 0);
    CHECK(library.taken() == 4 * thread_count * rounds);
}

}  // namespace

TEST_CASE("threads share keys, from their first use on") {
    share_keys_between(8, 50);
}

TEST_CASE("200 threads share keys", "[.threads]") {
    share_keys_between(200, 20);
}

TEST_CASE("a control for the sanitizers: the module reads a freed key", "[.planted]") {
    const Library library = Library::with_listed_module();
    OSSL_PROVIDER* module = OSSL_PROVIDER_load(library.get(), "rsakit");
    int no_cache = 0;
    const OSSL_DISPATCH* table =
        OSSL_PROVIDER_query_operation(module, OSSL_OP_KEYMGMT, &no_cache)->implementation;
    std::map<int, const OSSL_DISPATCH*> rows;
    for (; table->function_id != 0; ++table) rows[table->function_id] = table;
    void* key =
        OSSL_FUNC_keymgmt_new(rows[OSSL_FUNC_KEYMGMT_NEW])(OSSL_PROVIDER_get0_provider_ctx(module));
    std::atomic<bool> freed{false};
    std::thread other([&] {
        OSSL_FUNC_keymgmt_free(rows.at(OSSL_FUNC_KEYMGMT_FREE))(key);
        freed.store(true, std::memory_order_relaxed);
    });
    while (!freed.load(std::memory_order_relaxed)) std::this_thread::yield();
    OSSL_FUNC_keymgmt_has(rows.at(OSSL_FUNC_KEYMGMT_HAS))(key, 0);
    other.join();
}

TEST_CASE("a forked child goes on with its parent's keys") {
    const Library library = Library::with_module();
    const Pkey key = seeded_key(1, {384, 384}).decode(library);
    REQUIRE(use_every_way(library, key, message));
    const pid_t child = fork();
    if (child == 0) _exit(use_every_way(library, key, message) && library.taken() == 8 ? 0 : 1);
    int status = -1;
    waitpid(child, &status, 0);
    CHECK(status == 0);
    CHECK(use_every_way(library, key, message));
}

TEST_CASE("library contexts have their own settings and counts, and come and go") {
    const TestKey source = seeded_key(1, {384, 384});
    const Library lasting = Library::with_module("mul = portable");
    const Pkey key = source.build(lasting);
    for (int round = 0; round < 3; ++round) {
        const Library passing = Library::with_module("mul = comba");
        CHECK(use_every_way(passing, source.decode(passing), message));
        CHECK(passing.taken() == 4);
        CHECK(passing.report("kernel") == "comba");
    }
    CHECK(lasting.taken() == 0);
    CHECK(use_every_way(lasting, key, message));
    CHECK(lasting.taken() == 4);
    CHECK(lasting.report("kernel") == "portable");
}

TEST_CASE("a key outlives the unloading of the module") {
    const Library library = Library::stock();
    const std::string path = module_path;
    OSSL_PROVIDER_set_default_search_path(library.get(), path.substr(0, path.rfind('/')).c_str());
    const TestKey source = seeded_key(5, {1024, 1024});
    for (int round = 0; round < 2; ++round) {
        OSSL_PROVIDER* module = OSSL_PROVIDER_load(library.get(), "rsakit");
        REQUIRE(module != nullptr);
        EVP_set_default_properties(library.get(), "?provider=rsakit");
        const Pkey key = source.decode(library);
        CHECK(use_every_way(library, key, message));
        CHECK(OSSL_PROVIDER_unload(module) == 1);
        CHECK(use_every_way(library, key, message));
    }
}

TEST_CASE("it offers nothing until there is a default provider") {
    const Library library = Library::with_module_alone();
    CHECK_FALSE(library.context_for("RSA"));
    ERR_clear_error();
    CHECK(library.report("problem").find("default provider") != std::string::npos);

    OSSL_PROVIDER* stock = OSSL_PROVIDER_load(library.get(), "default");
    CHECK(use_every_way(library, seeded_key(1, {384, 384}).build(library), message));
    CHECK(library.taken() == 4);
    OSSL_PROVIDER_unload(stock);
}

TEST_CASE("with a setting that it refuses, RSA is stock's") {
    const std::pair<const char*, const char*> refusals[] = {
        {"exp = vlnw", "not constant time"},
        {"mul = big-ones", "not constant time"},
        {"mul = delayed-carry:threads=2", "no threads"},
        {"mul = nonsense", "nonsense"}};
    for (const auto& [setting, phrase] : refusals) {
        const Library library = Library::with_module(setting);
        CHECK(use_every_way(library, seeded_key(1, {256, 256}).build(library), message));
        CHECK(library.taken() == 0);
        CHECK(library.report("problem").find(phrase) != std::string::npos);
    }
}

TEST_CASE("left to itself, it takes usual keys where it is faster, and never small ones") {
    const Library library = Library::with_module("");
    CHECK(use_every_way(library, seeded_key(1, {512, 512}).build(library), message));
    CHECK(library.taken() == 0);
    const Pkey key = seeded_key(5, {1024, 1024}).build(library);
    CHECK(use_every_way(library, key, message));
    const bool on = library.report("problem").empty();
    const std::string kernel = library.report("kernel");
    std::ostringstream cpu;
    cpu << std::ifstream("/proc/cpuinfo").rdbuf();
    const std::regex from_zen3(R"(AuthenticAMD\ncpu family\s*: (2[5-9]|[3-9]\d))");
    const bool avx2_wins =
        std::regex_search(cpu.str(), from_zen3) && cpu.str().find(" avx_ifma") == std::string::npos;
    CHECK(on == (kernel == "ifma" || (kernel == "avx2" && avx2_wins)));
    CHECK(library.taken() == (on ? 4 : 0));
}

#ifndef RSAKIT_SANITIZED

namespace {

/// How deep `action` goes, on a painted stack.
template <class Action>
std::size_t stack_used_by(Action action) {
    constexpr unsigned char paint = 0xa5;
    static Bytes stack(1 << 20);
    std::fill(stack.begin(), stack.end(), paint);
    static const unsigned char* top = nullptr;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstack(&attributes, stack.data(), stack.size());
    const auto start = [](void* given) -> void* {
        top = static_cast<unsigned char*>(__builtin_frame_address(0));
        (*static_cast<Action*>(given))();
        return nullptr;
    };
    pthread_t thread;
    REQUIRE(pthread_create(&thread, &attributes, start, &action) == 0);
    pthread_join(thread, nullptr);
    const auto touched = [](unsigned char byte) { return byte != paint; };
    return static_cast<std::size_t>(top - &*std::find_if(stack.begin(), stack.end(), touched));
}

/// The module's allocation of this number fails, counting from 1.
std::atomic<long> allocations_until_failure{0};

std::size_t heap_in_use() {
    return mallinfo2().uordblks;
}

}  // namespace

extern "C" void* __libc_malloc(std::size_t size);

extern "C" void* malloc(std::size_t size) noexcept {
    Dl_info caller;
    const bool fails =
        allocations_until_failure > 0 && dladdr(__builtin_return_address(0), &caller) != 0 &&
        std::strcmp(caller.dli_fname, module_path) == 0 && --allocations_until_failure == 0;
    return fails ? nullptr : __libc_malloc(size);
}

TEST_CASE("everything fits the 32 KiB stack of an asynchronous job, with room for its caller") {
    const Library library = Library::with_module();
    const TestKey source = seeded_key(5, {1024, 1024});
    TestKey refused = source;
    refused.numbers["rsa-exponent1"] = source.numbers.at("rsa-exponent2");
    const Pkey keys[] = {source.decode(library), refused.decode(library)};
    bool worked = false;
    const std::size_t depth = stack_used_by([&] {
        const Pkey fresh =
            own(EVP_PKEY_Q_keygen(library.get(), nullptr, "RSA", std::size_t{2048}), EVP_PKEY_free);
        worked = fresh && use_every_way(library, keys[0], message) &&
                 use_every_way(library, keys[1], message);
    });
    CHECK(worked);
    CHECK(library.taken() == 1 + 4 + 2);
    CHECK(depth < 28 * 1024);
}

TEST_CASE("whichever of its allocations fails, nothing crashes, leaks or comes out wrong") {
    const TestKey source = seeded_key(1, {256, 256});
    const Library library = Library::with_module();
    const Bytes expected = sign(library, source.build(library), message);
    RAND_bytes_ex(library.get(), Bytes(1).data(), 1, 0);  // Forwarding would set this up.
    use_every_way(library, source.build(library), message);
    const std::size_t heap = heap_in_use();
    long failed = 0;
    for (bool reached = true; reached; failed += reached) {
        allocations_until_failure = failed + 1;
        const Pkey key = source.build(library);
        const Bytes signature = key ? sign(library, key, message) : Bytes();
        if (key) use_every_way(library, key, message);
        reached = allocations_until_failure.exchange(0) == 0;
        ERR_clear_error();
        REQUIRE((signature.empty() || signature == expected));
        REQUIRE((!key || use_every_way(library, key, message)));
    }
    if (failed == 0) {
        std::puts("TEST SKIPPED: the module allocates through a shared C++ runtime");
        return;
    }
    CHECK(library.forwarded() > 50);
    CHECK(heap_in_use() < heap + 32 * 1024);  // glibc counts its caches of freed blocks.
}

TEST_CASE("a key that has been used once keeps little, and one in steady use keeps its tables") {
    constexpr std::size_t count = 16;
    const TestKey source = seeded_key(5, {1024, 1024});
    for (const char* settings : {"exp = fixed-window", "mul = portable"}) {
        const Library library = Library::with_module(settings);
        const Pkey first = source.decode(library);
        const Bytes signature = sign(library, first, message);
        REQUIRE(verify(library, first, message, signature));
        for (const bool whole : {true, false}) {
            std::vector<Pkey> keys(count);
            for (Pkey& key : keys) key = read_key(library, file_of(first, whole), whole);
            const auto kept_by_one_use = [&] {
                const std::size_t before = heap_in_use();
                for (const Pkey& key : keys) {
                    REQUIRE((whole ? sign(library, key, message) == signature
                                   : verify(library, key, message, signature)));
                }
                return static_cast<long>(heap_in_use() - before) / long{count};
            };
            CAPTURE(settings, whole);
            CHECK(kept_by_one_use() <= (whole ? 20 : 6) * 1024);
            CHECK(kept_by_one_use() > 512);
        }
        CHECK(library.taken() == 2 + 4 * count);
    }
}

TEST_CASE("memory is flat over a million operations and 100,000 keys", "[.volume]") {
    const Library library = Library::with_module();
    const TestKey source = seeded_key(1, {256, 256});
    const Pkey lasting = source.decode(library);
    const auto growth_over = [&](int rounds, auto round) {
        for (int i = 0; i < 1000; ++i) REQUIRE(round(i));
        const std::size_t before = heap_in_use();
        bool worked = true;
        for (int i = 0; i < rounds; ++i) worked &= round(i);
        REQUIRE(worked);
        return static_cast<long>(heap_in_use() - before);
    };
    const long operations =
        growth_over(250'000, [&](int /*i*/) { return use_every_way(library, lasting, message); });
    // Decoding is slow in OpenSSL 3.0, but a copy is just as much the default provider's.
    const long keys = growth_over(100'000, [&](int i) {
        const Pkey key =
            i % 2 == 0 ? source.build(library) : own(EVP_PKEY_dup(lasting.get()), EVP_PKEY_free);
        return verify(library, key, message, sign(library, key, message));
    });
    std::printf("the heap grew by %ld bytes over the operations and %ld over the keys\n",
                operations, keys);
    CHECK(library.taken() == 4 * 251'000 + 2 * 101'000);
    CHECK(operations < 64 * 1024);  // One byte for each would be more.
    CHECK(keys < 64 * 1024);
}

#endif
