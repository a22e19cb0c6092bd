#include "base/worker.hpp"

#include <pthread.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <exception>
#include <memory>
#include <string>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

#include <rsakit/error.hpp>

#include "base/host.hpp"
#include "base/steady_timing.hpp"
#include "base/system.hpp"
#include "base/wiping.hpp"

namespace rsakit {
namespace {

using Clock = std::chrono::steady_clock;
using Call = void (*)(const void*, std::size_t);

/// Longer than a sleeping thread takes to wake, or two threads that once slept would keep sleeping.
constexpr std::chrono::microseconds spin_time{200};
constexpr unsigned polls_per_clock_reading = 64;

/// Spinning is wasted while the other thread has no core to run on. So each vain spin in a row
/// doubles the number of waits that go straight to sleep, and one success resets it.
class SpinHistory {
public:
    bool worth_trying() noexcept {
        if (waits_to_skip_ == 0) return true;
        --waits_to_skip_;
        return false;
    }
    void record(bool success) noexcept {
        waits_to_skip_ = success ? 0 : penalty_;
        penalty_ = success ? 0 : std::min(2 * penalty_ + 1, max_penalty);
    }

private:
    static constexpr unsigned max_penalty = 127;
    unsigned waits_to_skip_ = 0;
    unsigned penalty_ = 0;
};

thread_local SpinHistory spin_history;

void relax() noexcept {
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    asm volatile("yield");
#endif
}

/// Blocks all signals while it lives. A new thread inherits that, and so never runs a handler.
class SignalsBlocked {
public:
    SignalsBlocked() noexcept {
        sigset_t all;
        sigfillset(&all);
        pthread_sigmask(SIG_SETMASK, &all, &previous_);
    }
    SignalsBlocked(const SignalsBlocked&) = delete;
    SignalsBlocked& operator=(const SignalsBlocked&) = delete;
    ~SignalsBlocked() { pthread_sigmask(SIG_SETMASK, &previous_, nullptr); }

private:
    sigset_t previous_{};
};

std::exception_ptr attempt(Call call, const void* task, std::size_t index) noexcept {
    try {
        call(task, index);
        return nullptr;
    } catch (...) {
        return std::current_exception();
    }
}

class Worker {
public:
    Worker() {
        const SignalsBlocked blocked;
        try {
            thread_ = std::thread([this] { serve(); });
        } catch (const std::system_error& error) {
            throw Error(ErrorCode::usage, std::string("cannot start a thread (") + error.what() +
                                              "); choose threads=1");
        }
    }
    ~Worker() {
        const CancellationHeld held;
        start(nullptr, nullptr, 0);
        thread_.join();
    }

    /// A null `call` ends the thread.
    void start(Call call, const void* task, std::size_t index) noexcept {
        call_ = call;
        task_ = task;
        index_ = index;
        if (call != nullptr) keep_off_this_core();
        started_.raise_to(++jobs_);
    }
    std::exception_ptr finish() noexcept {
        finished_.wait_for(jobs_);
        return failure_ ? std::exchange(failure_, nullptr) : nullptr;
    }

private:
    /// Left alone, the scheduler may wake a worker on its caller's core and keep it there while
    /// another core idles. This costs a system call only when the caller has moved.
    void keep_off_this_core() noexcept {
        const int core = current_core();
        if (core == avoided_core_ || core < 0) return;
        avoided_core_ = core;
        keep_off_core(thread_, core, index_);
    }

    void serve() noexcept {
        const SteadyTiming steady;
        for (std::size_t job = 1;; ++job) {
            if (!started_.spin_for(job)) {
                wipe_stack();  // Only when idle, to keep it out of the hand-off.
                started_.sleep_for(job);
            }
            if (call_ == nullptr) break;
            if (auto failure = attempt(call_, task_, index_)) failure_ = std::move(failure);
            finished_.raise_to(job);
        }
        wipe_stack();
    }

    Progress started_;
    Progress finished_;
    Call call_ = nullptr;
    const void* task_ = nullptr;
    std::size_t index_ = 0;
    std::size_t jobs_ = 0;
    int avoided_core_ = -1;
    std::exception_ptr failure_;
    std::thread thread_;
};

/// One calling thread's workers.
class Crew {
public:
    Crew() = default;
    Crew(const Crew&) = delete;
    Crew& operator=(const Crew&) = delete;
    ~Crew() { abandon_if_forked(); }

    void run(std::size_t threads, Call call, const void* task) {
        abandon_if_forked();
        const unsigned generation = generation_;
        const std::size_t first = busy_;
        const std::size_t end = first + threads - 1;
        while (workers_.size() < end) workers_.push_back(std::make_unique<Worker>());

        busy_ = end;
        for (std::size_t i = first; i < end; ++i) workers_[i]->start(call, task, i - first + 1);
        std::exception_ptr failure;
        const auto finish = [&] {
            if (generation != fork_generation()) return false;
            for (std::size_t i = first; i < end; ++i) {
                if (auto other = workers_[i]->finish(); !failure) failure = std::move(other);
            }
            busy_ = first;
            return true;
        };
        try {
            call(task, 0);
        } catch (...) {  // This may be the thread's cancellation, which must go on at once.
            finish();
            throw;
        }
        if (!finish()) {
            throw Error(ErrorCode::usage, "a child that a callback forked cannot finish the call");
        }
        if (failure) std::rethrow_exception(failure);
    }

private:
    /// In a forked child the threads do not exist, and their locks may be held.
    void abandon_if_forked() {
        if (generation_ == fork_generation()) return;
        generation_ = fork_generation();
        for (auto& worker : workers_) static_cast<void>(worker.release());
        workers_.clear();
        busy_ = 0;
    }

    unsigned generation_ = fork_generation();
    std::vector<std::unique_ptr<Worker>> workers_;
    std::size_t busy_ = 0;  ///< Workers taken by the calls that enclose this one.
};

/// Null before a thread's first call, and again once its thread-local objects are destroyed.
thread_local Crew* current_crew = nullptr;

struct ResidentCrew {
    ResidentCrew() { current_crew = &crew; }
    ~ResidentCrew() { current_crew = nullptr; }

    Crew crew;
};

/// Null when called from a destructor at exit, after the resident crew has gone.
Crew* resident_crew() {
    thread_local bool hired = false;
    if (!std::exchange(hired, true)) {
        thread_local ResidentCrew resident;
    }
    return current_crew;
}

}  // namespace

bool Progress::spin_for(std::size_t target) const noexcept {
    if (count() >= target) return true;
    if (!spin_history.worth_trying()) return false;

    const auto poll = [&] {
        for (unsigned i = 0; i < polls_per_clock_reading; ++i) {
            relax();
            if (count() >= target) return true;
        }
        return false;
    };
    bool reached = poll();
    if (!reached) {
        const auto deadline = Clock::now() + spin_time;
        while (!reached && Clock::now() < deadline) reached = poll();
    }
    spin_history.record(reached);
    return reached;
}

// raise_to has no fence between its store and its look at the flag, since a fence would stall it
// for as long as the hand-off itself. So it can miss a thread that is just falling asleep, and the
// first, short nap makes up for that.
void Progress::sleep_for(std::size_t target) noexcept {
    constexpr std::chrono::milliseconds first_nap{1};
    constexpr std::chrono::milliseconds longest_nap = std::chrono::hours(1);
    const CancellationHeld held;
    std::unique_lock lock(mutex_);
    auto nap = first_nap;
    for (sleeping_.store(true); count_.load() < target; sleeping_.store(true)) {
        const bool undisturbed = woken_.wait_for(lock, nap) == std::cv_status::timeout;
        nap = undisturbed ? std::min(8 * nap, longest_nap) : first_nap;
    }
    sleeping_.store(false, std::memory_order_relaxed);
}

void Progress::wake() noexcept {
    {
        const std::lock_guard lock(mutex_);
        sleeping_.store(false, std::memory_order_relaxed);
    }
    woken_.notify_one();
}

void run_together(std::size_t threads, Call call, const void* task) {
    if (threads <= 1) {
        call(task, 0);
    } else if (Crew* crew = resident_crew()) {
        crew->run(threads, call, task);
    } else {
        Crew().run(threads, call, task);
    }
}

}  // namespace rsakit
