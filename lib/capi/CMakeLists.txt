# The C library. Its functions go into librsakit.a too, for those who link statically.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(rsakit_c_functions OBJECT ${sources})
set_target_properties(rsakit_c_functions PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(rsakit_c_functions PRIVATE ../include)
target_precompile_headers(rsakit_c_functions REUSE_FROM rsakit_common_headers)
compile_by_folder(rsakit_c_functions ${sources})
target_sources(rsakit PRIVATE $<TARGET_OBJECTS:rsakit_c_functions>)

# The number in the soname changes only if the ABI breaks.
add_library(rsakit_c SHARED $<TARGET_OBJECTS:rsakit_c_functions>)
add_library(rsakit::c ALIAS rsakit_c)
link_as_guest(rsakit_c)
target_include_directories(rsakit_c INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/lib/include>
                                              $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
set_target_properties(rsakit_c PROPERTIES OUTPUT_NAME rsakit EXPORT_NAME c
                      VERSION ${PROJECT_VERSION} SOVERSION 0
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
