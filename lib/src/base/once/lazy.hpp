// Values that are built on first use. Threads that race each build one and the first is kept: with
// no lock, a fork cannot leave one stuck. The provider shares this folder, so it includes nothing
// else of the library.
#pragma once

#include <atomic>
#include <memory>

namespace rsakit {

/// Has no destructor, so as a static variable it runs no code at start or exit.
template <class T>
class Once {
public:
    /// If `make` throws, the next call tries again.
    template <class Make>
    const T& get(Make make) const {
        const T* kept = value_.load(std::memory_order_acquire);
        if (kept != nullptr) return *kept;
        std::unique_ptr<const T> fresh(new T(make()));
        return value_.compare_exchange_strong(kept, fresh.get()) ? *fresh.release() : *kept;
    }

    /// Null until it is built.
    const T* find() const noexcept { return value_.load(std::memory_order_acquire); }

    /// Only while no other thread uses it.
    void reset() noexcept { delete value_.exchange(nullptr); }

private:
    mutable std::atomic<const T*> value_{nullptr};
};

/// For a member: the value ends with its owner.
template <class T>
class Lazy : public Once<T> {
public:
    Lazy() = default;
    Lazy(const Lazy&) = delete;
    Lazy& operator=(const Lazy&) = delete;
    ~Lazy() { this->reset(); }
};

}  // namespace rsakit
