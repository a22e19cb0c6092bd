# Parsing the standard headers takes longer than compiling most sources, so it is done once. A
# target shares the result with REUSE_FROM, if it is position-independent and optimised alike.
set(common_headers <algorithm> <array> <atomic> <cmath> <cstdint> <cstring> <functional> <map>
                   <memory> <mutex> <numeric> <optional> <set> <stdexcept> <string> <vector>)
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/empty.cpp CONTENT "")
function(add_precompiled_headers target)
  add_library(${target} OBJECT ${PROJECT_BINARY_DIR}/empty.cpp)
  set_target_properties(${target} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  target_precompile_headers(${target} PRIVATE ${common_headers} ${ARGN})
endfunction()
