find_package(fmt CONFIG REQUIRED)
find_package(CLI11 CONFIG REQUIRED)

# The everyday commands get the public include path alone, like any other client of the library.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS cli/*.cpp)
add_library(rsakit_everyday STATIC ${sources})
target_include_directories(rsakit_everyday PUBLIC cli)
target_link_libraries(rsakit_everyday PUBLIC rsakit fmt::fmt-header-only
                                      PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json Threads::Threads)
target_precompile_headers(rsakit_everyday PRIVATE ${common_headers})
compile_by_folder(rsakit_everyday ${sources})

add_subdirectory(provider)

# The lab, and the list of all commands: everything but main, so that tests can link it. Most of it
# lays out text, and compiles a third faster at -O1. What computes or times is a target of its own.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS lab/*.cpp)
file(GLOB hot CONFIGURE_DEPENDS lab/check/*.cpp lab/bench/timing/*.cpp lab/bench/ifma_floor.cpp
                                lab/bench/leakage.cpp)
list(REMOVE_ITEM sources ${hot})
add_library(rsakit_hot OBJECT ${hot})
add_library(rsakit_app STATIC help.cpp program.cpp ${sources} $<TARGET_OBJECTS:rsakit_hot>)
foreach(target rsakit_hot rsakit_app)
  target_include_directories(${target} PUBLIC lab)
  target_link_libraries(${target} PUBLIC rsakit_everyday rsakit_internal
                                  PRIVATE OpenSSL::Crypto nlohmann_json::nlohmann_json
                                          rsakit_provider_command ${CMAKE_DL_LIBS})
  compile_by_folder(${target} ${hot} ${sources})
endforeach()
target_compile_options(rsakit_app PRIVATE $<$<CONFIG:Release>:-O1>)
target_precompile_headers(rsakit_app PRIVATE ${common_headers} <fmt/format.h>)

# The papers' figures are compiled in, as one string.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS lab/bench/papers/published.txt)
file(READ lab/bench/papers/published.txt published)
file(CONFIGURE OUTPUT generated/published.inc CONTENT "R\"text(@published@)text\"" @ONLY)
set_source_files_properties(lab/bench/papers/published.cpp PROPERTIES
                            INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR}/generated)

add_executable(rsakit_cli main.cpp)
target_link_libraries(rsakit_cli PRIVATE rsakit_app)
set_target_properties(rsakit_cli PROPERTIES OUTPUT_NAME rsakit
                                            RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
link_cxx_runtime(rsakit_cli)
# Most of a short command's time goes on mapping and relocating pages, so unused ones are left out.
include(CheckLinkerFlag)
check_linker_flag(CXX LINKER:--gc-sections RSAKIT_HAVE_GC_SECTIONS)
if(RSAKIT_HAVE_GC_SECTIONS)
  target_link_options(rsakit_cli PRIVATE LINKER:--gc-sections)
endif()
# Binding at load time keeps the dynamic linker from saving secret registers on the stack, and lets
# the table of addresses be read-only.
check_linker_flag(CXX LINKER:-z,relro,-z,now RSAKIT_HAVE_BIND_NOW)
if(RSAKIT_HAVE_BIND_NOW)
  target_link_options(rsakit_cli PRIVATE LINKER:-z,relro,-z,now)
endif()

if(RSAKIT_INSTALL)
  include(install.cmake)
endif()
