# The neon kernel's own source again, over plain C++ vectors, so that any CPU can test it. It gets a
# namespace of its own, since on aarch64 one program holds both builds.
file(GLOB kernel_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/lib/src/mod/neon/*.cpp)
add_library(emulated_neon STATIC emulated/slots.cpp ${kernel_sources})
target_include_directories(emulated_neon BEFORE PRIVATE emulated)
target_compile_definitions(emulated_neon PUBLIC neon=emulated_neon
                                         PRIVATE neon_kernel=emulated_neon_kernel)
target_compile_options(emulated_neon PRIVATE -O1)
target_link_libraries(emulated_neon PUBLIC rsakit_internal)

add_catch_tests(neon . emulated_neon)
