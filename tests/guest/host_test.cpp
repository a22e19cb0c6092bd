// The program around the library forks, exits and cancels threads whenever it likes.
#include <openssl/crypto.h>
#include <openssl/err.h>
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <functional>
#include <thread>

#include <rsakit/rsakit.hpp>

#include "base/lasting.hpp"
#include "base/worker.hpp"
#include "guest/streams.hpp"
#include "ossl/visit.hpp"
#include "support/catch.hpp"
#include "support/sanitizers.hpp"

namespace rsakit::test {
namespace {

using namespace std::chrono_literals;

/// Before LLVM 18, ASan's malloc keeps its locks in a child that is forked while another thread
/// allocates, so that any program can hang there.
#if defined(RSAKIT_UNDER_ASAN) && !(defined(__clang__) && __clang_major__ >= 18)
constexpr bool malloc_survives_a_fork = false;
#else
constexpr bool malloc_survives_a_fork = true;
#endif

/// Runs at exit, after the handlers of the library and of libcrypto, and all static destructors.
void (*at_the_very_end)() = [] {};

[[gnu::constructor(101)]] void register_first() {
    std::atexit([] { at_the_very_end(); });
}

/// The wait status of a child that runs `body`: 0 if that returns true. One that hangs is ended.
int status_of(const std::function<bool()>& body) {
    std::fflush(nullptr);
    const pid_t child = fork();
    if (child == 0) {
        alarm(60);
        _exit(body() ? 0 : 1);
    }
    int status = -1;
    waitpid(child, &status, 0);
    return status;
}

bool uses_libcrypto(const PrivateKey& key) {
    const Pss scheme{Hash::sha3_256};
    return key.public_key().verify("a", key.sign("a", scheme), scheme) &&
           opens_as(key, sealed_for(key.public_key(), "a"), "a");
}

bool says_that_it_exits(const std::function<void()>& action) {
    try {
        action();
    } catch (const Error& error) {
        return std::string(error.what()).find("exiting") != std::string::npos;
    }
    return false;
}

/// From 4.0, OPENSSL_cleanup() only arranges for a destructor to clean up, so libcrypto works on.
bool is_safe_after_clean_up(const std::function<void()>& action) {
    if (OPENSSL_version_major() < 4) return says_that_it_exits(action);
    action();
    return true;
}

/// A thread that stays inside libcrypto for a while.
struct Visitor {
    Visitor() {
        while (!entered) std::this_thread::yield();
    }
    std::atomic<bool> entered{false};
    std::atomic<bool> done{false};
    std::thread thread{[this] {
        ossl::visit([this] {
            entered = true;
            std::this_thread::sleep_for(100ms);
            return done = true;
        });
    }};
};

/// Whether a thread that runs `body` ends as cancelled. The request is there from its start.
bool ends_cancelled(std::function<void()> body) {
    const auto start = [](void* erased) -> void* {
        pthread_cancel(pthread_self());
        (*static_cast<std::function<void()>*>(erased))();
        return nullptr;
    };
    pthread_t thread{};
    void* result = nullptr;
    return pthread_create(&thread, nullptr, start, &body) == 0 &&
           pthread_join(thread, &result) == 0 && result == PTHREAD_CANCELED;
}

/// ASan clears its marks from the stack before a throw, but does not see a cancellation unwind it.
/// It would then blame whichever later frame met them.
void be_cancelled() {
#if defined(RSAKIT_UNDER_ASAN)
    __asan_handle_no_return();
#endif
    pthread_testcancel();
}

TEST_CASE("a fork waits for the threads that are inside libcrypto") {
    Visitor visitor;
    CHECK(status_of([&] { return visitor.done && ossl::visit([] { return true; }); }) == 0);
    visitor.thread.join();
}

TEST_CASE("a child of a busy process can use the library") {
    SKIP_UNLESS(malloc_survives_a_fork, "this ASan's malloc can hang after a fork");
    const PrivateKey key = PrivateKey::generate(2048);
    std::atomic<bool> stop{false};
    const auto work = [&] { sealed_for(key.public_key(), "a"); };
    std::thread steady([&] {
        while (!stop) work();
    });
    std::thread fleeting([&] {
        while (!stop) std::thread(work).join();
    });
    int status = 0;
    for (int i = 0; i < 40 && status == 0; ++i)
        status = status_of([&] { return uses_libcrypto(key); });
    stop = true;
    steady.join();
    fleeting.join();
    CHECK(status == 0);
}

TEST_CASE("a child that is forked in the middle of shared work gets an error") {
    CHECK(status_of([] {
              pid_t child = -1;
              std::atomic<bool> started{false};
              try {
                  run_together(2, [&](std::size_t index) {
                      if (index == 1) started = true;
                      while (!started) std::this_thread::yield();
                      if (index == 0) child = fork();
                  });
              } catch (const Error&) {
                  return child == 0;
              }
              int status = -1;
              return child > 0 && waitpid(child, &status, 0) == child && status == 0;
          }) == 0);
}

TEST_CASE("a lasting value is built without a lock, and again after a failure") {
    int attempts = 0;
    const auto make = [&] {
        if (++attempts == 1) throw std::bad_alloc();
        return attempts;
    };
    CHECK_THROWS_AS(lasting(make), std::bad_alloc);
    CHECK(lasting(make) == 2);
    CHECK(lasting(make) == 2);
}

TEST_CASE("keys work in the last handler at exit") {
    const auto last_handler = [] {
        OPENSSL_cleanup();
        const PrivateKey key = PrivateKey::load(PrivateKey::generate(1024).to_pem());
        const PublicKey half = PublicKey::load(key.public_key().export_as({KeyFormat::jwk}));
        const bool right = half.verify("a", key.sign("a", Pss{}), Pss{}) &&
                           key.decrypt(half.encrypt("a")).has_value() &&
                           is_safe_after_clean_up([&] { key.sign("a", Pss{Hash::sha3_256}); }) &&
                           is_safe_after_clean_up([&] { key.to_pem("passphrase"); });
        _exit(right ? 0 : 1);
    };
    CHECK(status_of([&]() -> bool {
              at_the_very_end = last_handler;
              uses_libcrypto(PrivateKey::generate(2048));
              std::exit(2);
          }) == 0);
}

TEST_CASE("a hasher outlives libcrypto") {
    CHECK(status_of([] {
              Hasher direct(Hash::sha256);
              Hasher fetched(Hash::sha3_256);
              OPENSSL_cleanup();
              return direct.finish().size() == 32 &&
                     is_safe_after_clean_up([&] { fetched.finish(); });
          }) == 0);
}

TEST_CASE("an exit waits for the threads that are inside libcrypto, and lets no more in") {
    static Visitor* visitor = nullptr;
    const auto last_handler = [] {
        bool refused = false;
        std::thread([&] { refused = says_that_it_exits([] { Hasher{Hash::sha3_256}; }); }).join();
        _exit(visitor->done && refused ? 0 : 1);
    };
    CHECK(status_of([&]() -> bool {
              at_the_very_end = last_handler;
              visitor = new Visitor;
              std::exit(2);
          }) == 0);
}

TEST_CASE("a thread is cancelled in a reader, while a worker runs the cipher") {
    const PrivateKey key = PrivateKey::generate(2048);
    CHECK(ends_cancelled([&] {
        std::size_t given = 0;
        const auto read = [&](std::uint8_t* /*buffer*/, std::size_t size) {
            if ((given += size) > long_stream) be_cancelled();
            return size;
        };
        age::encrypt({key.public_key()}, read, [](ByteView) {});
    }));
    CHECK(uses_libcrypto(key));
}

TEST_CASE("a thread is not cancelled inside the library") {
    bool finished = false;
    CHECK(ends_cancelled([&] {
        run_together(2, [](std::size_t index) {
            if (index == 1) std::this_thread::sleep_for(20ms);
        });
        ossl::visit([] { return usleep(1) == 0; });
        finished = uses_libcrypto(PrivateKey::generate(2048));
        be_cancelled();
    }));
    CHECK(finished);

    // The workers end with a thread that has a request pending.
    CHECK_FALSE(ends_cancelled([] { run_together(2, [](std::size_t) {}); }));
}

TEST_CASE("the host's errors in libcrypto's queue stay as they were") {
    ERR_raise(ERR_LIB_USER, ERR_R_MALLOC_FAILURE);
    const unsigned long error = ERR_peek_error();
    CHECK_FALSE(ossl::visit([] {
        ERR_raise(ERR_LIB_EVP, ERR_R_UNSUPPORTED);
        return false;
    }));
    CHECK_FALSE(ossl::visit([] { return false; }));
    CHECK(ERR_get_error() == error);
    CHECK(ERR_get_error() == 0);
}

}  // namespace
}  // namespace rsakit::test
