# The two shared objects that other people's programs load. They need an ELF linker.
set(guests_by_default OFF)
if(top_level AND NOT APPLE)
  set(guests_by_default ON)
endif()
option(RSAKIT_BUILD_PROVIDER "Build the OpenSSL provider" ${guests_by_default})
option(RSAKIT_BUILD_C_LIBRARY "Build the shared library for C" ${guests_by_default})

option(RSAKIT_STATIC_RUNTIME "Link the C++ runtime statically, which makes start-up faster" ON)
include(CheckLinkerFlag)
check_linker_flag(CXX "-static-libstdc++;-static-libgcc" RSAKIT_HAVE_STATIC_RUNTIME)
function(link_cxx_runtime target)
  if(RSAKIT_STATIC_RUNTIME AND RSAKIT_HAVE_STATIC_RUNTIME)
    target_link_options(${target} PRIVATE -static-libstdc++ -static-libgcc)
  endif()
endfunction()

# A guest is a client of the public API, and exports only what its exports.map names. Binding at
# load time keeps the dynamic linker from saving secret registers on the stack. It is never
# unmapped, since the library registers fork handlers.
function(link_as_guest target)
  set(script ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
  target_link_libraries(${target} PRIVATE rsakit)
  link_cxx_runtime(${target})
  target_link_options(${target} PRIVATE
      "LINKER:--version-script=${script},-z,now,-z,nodelete,--gc-sections")
  set_target_properties(${target} PROPERTIES LINK_DEPENDS ${script})
endfunction()
