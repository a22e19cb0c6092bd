cmake_minimum_required(VERSION 3.20...3.31)
project(rsakit VERSION 0.3.0 LANGUAGES CXX
        DESCRIPTION "Fast RSA on its own big-integer arithmetic")

# As a subproject, rsakit builds only the library, and leaves its parent's settings alone.
string(COMPARE EQUAL "${PROJECT_SOURCE_DIR}" "${CMAKE_SOURCE_DIR}" top_level)

if(top_level AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
# -O3 makes the kernels no faster, and everything slower to build.
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

if(top_level)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  option(BUILD_TESTING "Build the tests (needs Catch2)" ON)
elseif(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  add_compile_options(-O2)  # Unoptimised, the arithmetic is many times slower.
endif()
option(RSAKIT_BUILD_CLI "Build the program (needs CLI11 and fmt)" ${top_level})
option(RSAKIT_INSTALL "Make the rules that install and package" ${top_level})
option(RSAKIT_WERROR "Treat compiler warnings as errors" OFF)

add_compile_options(-Wall -Wextra -Wconversion $<$<BOOL:${RSAKIT_WERROR}>:-Werror>)
add_compile_definitions(OPENSSL_API_COMPAT=30000 OPENSSL_NO_DEPRECATED)

find_package(OpenSSL 3.0 REQUIRED COMPONENTS Crypto)
find_package(Threads REQUIRED)
find_package(Iconv REQUIRED)
find_package(nlohmann_json 3.9.1 CONFIG REQUIRED)  # The first that skips any run of comments.

include(GNUInstallDirs)
include(lib/cmake/build_time.cmake)
add_subdirectory(lib)
if(RSAKIT_BUILD_CLI)
  add_subdirectory(app)
endif()
if(top_level)
  include(scripts/cmake/product.cmake)
endif()
if(top_level AND RSAKIT_INSTALL)
  include(scripts/cmake/packages.cmake)
endif()

if(top_level AND BUILD_TESTING AND RSAKIT_BUILD_CLI)
  enable_testing()
  add_subdirectory(tests)
endif()
