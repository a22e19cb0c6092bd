#pragma once

#include <type_traits>

#include "base/once/lazy.hpp"

namespace rsakit {

/// The value that the lambda `make` returns, built on first use and kept until the process ends.
///
/// The library uses this in place of a static variable with an initialiser, whose lock a fork can
/// leave held, and whose destructor runs while the host's own may still call us.
template <class Make>
const std::invoke_result_t<Make>& lasting(Make make) {
    static_assert(std::is_class_v<Make>, "the lambda's type is what names the value");
    static Once<std::invoke_result_t<Make>> value;
    return value.get(make);
}

}  // namespace rsakit
