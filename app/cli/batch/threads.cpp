#include "batch/threads.hpp"

#include <atomic>
#include <exception>
#include <thread>
#include <vector>

#include "io/messages.hpp"
#include "io/process.hpp"
#include "io/text.hpp"

namespace rsakit::app {

std::size_t chosen_threads(const Arguments& arguments, bool single) {
    constexpr std::size_t max_threads = 1024;
    if (const auto given = arguments.number("jobs", 1, max_threads)) return *given;
    return single ? 1 : io::core_count();
}

void repeat_on_threads(std::size_t threads, const std::function<bool()>& step) {
    std::atomic<bool> stopped{false};
    std::exception_ptr error;
    const auto loop = [&] {
        try {
            while (!stopped && step()) {
            }
        } catch (...) {
            if (!stopped.exchange(true)) error = std::current_exception();
        }
    };
    std::vector<std::thread> helpers;
    helpers.reserve(threads);
    try {
        while (helpers.size() + 1 < threads) helpers.emplace_back(loop);
    } catch (const std::exception&) {  // No thread, or no memory for one.
        io::detail("could start only " + io::count_of(helpers.size() + 1, "thread"));
    }
    loop();
    for (std::thread& helper : helpers) helper.join();
    if (error) std::rethrow_exception(error);
}

}  // namespace rsakit::app
