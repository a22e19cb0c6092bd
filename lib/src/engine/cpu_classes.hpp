#pragma once

#include <rsakit/cpu_class.hpp>

#include "base/cpu.hpp"

namespace rsakit::engine {

const CpuClass& class_with(cpu::Features features) noexcept;

}  // namespace rsakit::engine
