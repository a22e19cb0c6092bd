#pragma once

#include <rsakit/age.hpp>
#include <rsakit/arithmetic.hpp>
#include <rsakit/bytes.hpp>
#include <rsakit/cpu_class.hpp>
#include <rsakit/error.hpp>
#include <rsakit/inspect.hpp>
#include <rsakit/key_set.hpp>
#include <rsakit/modexp.hpp>
#include <rsakit/options.hpp>
#include <rsakit/rsa.hpp>
#include <rsakit/text.hpp>
#include <rsakit/version.hpp>
