// Which sanitizer the tests are built with, for the few that meet one of its limits.
#pragma once

#if defined(__has_feature)
#define RSAKIT_HAS_FEATURE(name) __has_feature(name)
#else
#define RSAKIT_HAS_FEATURE(name) 0
#endif

#if defined(__SANITIZE_ADDRESS__) || RSAKIT_HAS_FEATURE(address_sanitizer)
#define RSAKIT_UNDER_ASAN
#include <sanitizer/asan_interface.h>
#endif
#if defined(__SANITIZE_THREAD__) || RSAKIT_HAS_FEATURE(thread_sanitizer)
#define RSAKIT_UNDER_TSAN
#endif
