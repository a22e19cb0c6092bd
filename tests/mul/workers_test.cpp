// The persistent workers.
#include <sched.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <thread>
#include <vector>

#include "base/worker.hpp"
#include "support/catch.hpp"
#include "support/sanitizers.hpp"

namespace rsakit::test {
namespace {

#if defined(RSAKIT_UNDER_TSAN)
constexpr bool threads_may_start_after_fork = false;
#else
constexpr bool threads_may_start_after_fork = true;
#endif

using Ids = std::array<std::thread::id, 3>;

Ids who_runs() {
    Ids ids;
    run_together(ids.size(), [&](std::size_t index) { ids[index] = std::this_thread::get_id(); });
    return ids;
}

/// Two tasks take turns to raise a plain counter, which only Progress keeps in order.
bool take_turns(std::size_t rounds) {
    std::array<Progress, 2> done;
    std::size_t counter = 0;
    bool in_order = true;
    run_together(2, [&](std::size_t me) {
        for (std::size_t round = 0; round < rounds; ++round) {
            done[1 - me].wait_for(round + me);
            if (counter++ != 2 * round + me) in_order = false;
            done[me].raise_to(round + 1);
        }
    });
    return in_order && counter == 2 * rounds;
}

}  // namespace

TEST_CASE("tasks run on distinct threads that persist, asleep or not") {
    const Ids ids = who_runs();
    REQUIRE(ids[0] == std::this_thread::get_id());
    REQUIRE((ids[1] != ids[0] && ids[2] != ids[0] && ids[1] != ids[2]));
    REQUIRE(who_runs() == ids);
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    REQUIRE(who_runs() == ids);
}

TEST_CASE("calls may nest, and may come from several threads at once") {
    std::array<bool, 4> right{};
    const auto nested = [&](std::size_t first) {
        run_together(2, [&](std::size_t index) { right[first + index] = take_turns(500); });
    };
    std::thread other(nested, 2);
    nested(0);
    other.join();
    REQUIRE(right == std::array{true, true, true, true});
}

TEST_CASE("an exception from any task reaches the caller, and the workers go on") {
    for (std::size_t thrower = 0; thrower < 3; ++thrower) {
        require_error(ErrorCode::self_check, "from a task", [&] {
            run_together(3, [&](std::size_t index) {
                if (index == thrower) throw Error(ErrorCode::self_check, "from a task");
            });
        });
        REQUIRE(take_turns(10));
    }
}

// If each hand-off waited out a time slice, this would take minutes.
TEST_CASE("hand-offs go on when both threads share one core") {
    bool pinned = false;
    bool right = false;
    std::thread([&] {
        cpu_set_t one;
        CPU_ZERO(&one);
        CPU_SET(static_cast<std::size_t>(sched_getcpu()), &one);
        pinned = sched_setaffinity(0, sizeof one, &one) == 0;  // Its worker inherits this.
        right = take_turns(20000);
    }).join();
    SKIP_UNLESS(pinned, "cannot pin a thread to a core");
    REQUIRE(right);
}

TEST_CASE("a forked child gets its own workers") {
    SKIP_UNLESS(threads_may_start_after_fork, "ThreadSanitizer forbids threads after a fork");
    REQUIRE(take_turns(10));
    const pid_t child = fork();
    if (child == 0) _exit(take_turns(10) ? 0 : 1);
    int status = -1;
    REQUIRE(waitpid(child, &status, 0) == child);
    REQUIRE(status == 0);
    REQUIRE(take_turns(10));
}

}  // namespace rsakit::test
