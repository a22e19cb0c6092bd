add_precompiled_headers(rsakit_common_headers)
set_target_properties(rsakit_common_headers PROPERTIES POSITION_INDEPENDENT_CODE ON)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
add_library(rsakit STATIC ${sources})
add_library(rsakit::rsakit ALIAS rsakit)
set_target_properties(rsakit PROPERTIES POSITION_INDEPENDENT_CODE ON
                                        CXX_VISIBILITY_PRESET hidden)
target_precompile_headers(rsakit REUSE_FROM rsakit_common_headers)
# The arithmetic stays in single objects, between which the audit plants its faults. So does each
# source that marks a secret, since the audit compiles it again.
foreach(source IN LISTS sources)
  file(RELATIVE_PATH path ${CMAKE_CURRENT_SOURCE_DIR}/src ${source})
  file(STRINGS ${source} marks REGEX classify)
  if(marks)
    set_property(TARGET rsakit APPEND PROPERTY SOURCES_THAT_MARK_SECRETS ${source})
  elseif(path MATCHES "^(age|ec|exp|formats|inspect|keys)/")
    compile_by_folder(rsakit ${source})
  endif()
endforeach()
target_compile_features(rsakit PUBLIC cxx_std_17)
target_include_directories(rsakit
  PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
         $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
  PRIVATE src)
target_link_libraries(rsakit PRIVATE OpenSSL::Crypto Threads::Threads Iconv::Iconv
                                     $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
set_source_files_properties(src/base/version.cpp PROPERTIES
                            COMPILE_DEFINITIONS RSAKIT_VERSION="${PROJECT_VERSION}")

# The library with its private headers, for the program and the tests. Never installed.
add_library(rsakit_internal INTERFACE)
target_include_directories(rsakit_internal INTERFACE src)
target_link_libraries(rsakit_internal INTERFACE rsakit Threads::Threads)

include(cmake/guests.cmake)
if(RSAKIT_BUILD_PROVIDER)
  add_subdirectory(provider)
endif()
if(RSAKIT_BUILD_C_LIBRARY)
  add_subdirectory(capi)
  add_subdirectory(java)
  add_subdirectory(go)
endif()

if(RSAKIT_INSTALL)
  include(cmake/install.cmake)
endif()
