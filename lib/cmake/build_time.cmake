# Most of a build would go on the same headers and templates again and again. Two things spare that.

# The standard headers are parsed once. A target shares the result with REUSE_FROM, if it is
# position-independent and optimised alike. Only GCC lets the other options differ.
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  set(CMAKE_DISABLE_PRECOMPILE_HEADERS ON)
endif()
set(common_headers <algorithm> <array> <atomic> <cmath> <cstdint> <cstring> <functional> <map>
                   <memory> <mutex> <numeric> <optional> <set> <stdexcept> <string> <vector>)
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/empty.cpp CONTENT "")
function(add_precompiled_headers target)
  add_library(${target} OBJECT ${PROJECT_BINARY_DIR}/empty.cpp)
  set_target_properties(${target} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  target_precompile_headers(${target} PRIVATE ${common_headers} ${ARGN})
endfunction()

# The sources of a folder are compiled as one, so its files must not give two things one name. A
# source with options of its own stays apart.
option(RSAKIT_UNITY "Compile most folders as one source each" ON)
function(compile_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${RSAKIT_UNITY} UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS ARGN)
    file(RELATIVE_PATH path ${PROJECT_SOURCE_DIR} ${source})
    cmake_path(GET path PARENT_PATH folder)
    string(MAKE_C_IDENTIFIER ${folder} group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()
