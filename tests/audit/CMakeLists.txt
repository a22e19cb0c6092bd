# The programs behind scripts/audit, which builds them as it needs them. They rest on Linux and on
# the GNU linker's --wrap.
if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
  return()
endif()

# These are about optimised code, so the tests' -O0 is dropped.
get_directory_property(options COMPILE_OPTIONS)
list(REMOVE_ITEM options -O0)
set_directory_properties(PROPERTIES COMPILE_OPTIONS "${options}" EXCLUDE_FROM_ALL ON)

set(source_dir ${PROJECT_SOURCE_DIR}/lib/src)
add_library(audit_common OBJECT harness.cpp entropy.cpp controls.cpp workloads.cpp)
target_include_directories(audit_common PUBLIC .. ${source_dir} ${PROJECT_SOURCE_DIR}/lib/include)

# audit_shipped runs the library's own object code. Faults go in between its object files, at link
# time, so the library has no hook for them.
add_executable(audit_shipped shipped_main.cpp faults.cpp memory.cpp sabotage.cpp soak.cpp trace.cpp)
target_link_libraries(audit_shipped PRIVATE audit_common test_support)
set(RAISE_SYMBOL _ZNK6rsakit6engine9Exponents5raiseERKNS_5GroupEPmm)
set(EQUAL_SYMBOL _ZN6rsakit5limbs5equalENS_4SpanIKmEES3_)
set(WIPE_SYMBOL _ZN6rsakit4wipeEPvm)
set(WIPE_STACK_SYMBOL _ZN6rsakit10wipe_stackEv)
foreach(name RAISE_SYMBOL EQUAL_SYMBOL WIPE_SYMBOL WIPE_STACK_SYMBOL)
  target_compile_definitions(audit_shipped PRIVATE ${name}="${${name}}")
  target_link_options(audit_shipped PRIVATE LINKER:--wrap=${${name}})
endforeach()

# Loaded into the real program with LD_PRELOAD.
add_library(audit_preload MODULE preload.cpp)

# For aarch64 under qemu: its plugin, which is built for the host, and what scripts/model-arm records.
add_library(audit_recorder MODULE qemu_recorder.cpp)
add_executable(audit_modelled modelled_main.cpp)
target_link_libraries(audit_modelled PRIVATE rsakit OpenSSL::Crypto ${CMAKE_DL_LIBS})

# audit_marked runs under Valgrind or a sanitizer. The few sources that mark values as secret or
# public are compiled again with the marks on; the rest, kernels included, is the library's own
# object code. Valgrind cannot run AVX-512, so the twins of those kernels are there too, with
# that of neon.
get_target_property(marked_sources rsakit SOURCES_THAT_MARK_SECRETS)
add_library(marked OBJECT ../ifma/emulated/vector.cpp ${marked_sources})
target_link_libraries(marked PUBLIC emulated_ifma)
set_target_properties(marked PROPERTIES EXPORT_COMPILE_COMMANDS OFF  # They are linted once already.
                                        POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
find_path(VALGRIND_HEADERS valgrind/memcheck.h)
if(VALGRIND_HEADERS)
  target_compile_definitions(marked PUBLIC RSAKIT_TAINT_VALGRIND)
endif()

add_library(seeded OBJECT ../support/seeded.cpp)  # Without the rest of the tests' support.
target_link_libraries(seeded PRIVATE audit_common)
set_target_properties(seeded PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

add_executable(audit_marked marked_main.cpp)
target_link_libraries(audit_marked PRIVATE audit_common marked seeded emulated_avx512
                                           emulated_neon)
