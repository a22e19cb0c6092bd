find_package(Catch2 CONFIG REQUIRED)
list(APPEND CMAKE_MODULE_PATH ${Catch2_DIR})
include(Catch)

# Tests are mostly assertion macros, which are slow to optimise and gain nothing from it.
add_compile_options(-O0)

set(RSAKIT_SHARED_DIR ${PROJECT_SOURCE_DIR}/../shared CACHE PATH
    "Outside conformance data; the tests that read it skip when it is absent")

add_precompiled_headers(test_headers <support/catch2.hpp>)
target_include_directories(test_headers PRIVATE .)
target_link_libraries(test_headers PRIVATE Catch2::Catch2 Threads::Threads)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support_sources})
target_precompile_headers(test_support REUSE_FROM test_headers)
target_include_directories(test_support PUBLIC .)
target_link_libraries(test_support PUBLIC rsakit_internal OpenSSL::Crypto Catch2::Catch2WithMain
                                          nlohmann_json::nlohmann_json)
set_source_files_properties(support/shared_data.cpp PROPERTIES
                            COMPILE_DEFINITIONS RSAKIT_SHARED_DIR="${RSAKIT_SHARED_DIR}")

# Builds every source of a folder into test_<folder> and registers its cases. One that asserts
# nothing fails, unless it says that it skipped.
function(add_catch_tests name folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(test_${name} ${sources})
  target_link_libraries(test_${name} PRIVATE test_support ${ARGN})
  target_precompile_headers(test_${name} REUSE_FROM test_headers)
  catch_discover_tests(test_${name} TEST_PREFIX "${name}:" EXTRA_ARGS --warn NoAssertions
                       PROPERTIES SKIP_REGULAR_EXPRESSION "TEST SKIPPED:" TIMEOUT 600)
endfunction()

# A folder brings its own CMakeLists.txt only when it needs more than that.
file(GLOB folders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *)
list(REMOVE_ITEM folders CMakeLists.txt support consumer bindings)
foreach(folder IN LISTS folders)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.txt)
    add_subdirectory(${folder})
  else()
    add_catch_tests(${folder} ${folder})
  endif()
endforeach()
