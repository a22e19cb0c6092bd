# The OpenSSL provider.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(rsakit_provider MODULE ${sources})
link_as_guest(rsakit_provider)
target_include_directories(rsakit_provider PRIVATE ../src/base/once)
target_precompile_headers(rsakit_provider REUSE_FROM rsakit_common_headers)
target_link_libraries(rsakit_provider PRIVATE OpenSSL::Crypto)
set_target_properties(rsakit_provider PROPERTIES PREFIX "" OUTPUT_NAME rsakit DEFINE_SYMBOL ""
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/ossl-modules)

# The loader, which calls the libcrypto of whoever loads it, and so links none.
file(GLOB sources CONFIGURE_DEPENDS loader/*.cpp)
set(folder ${PROJECT_BINARY_DIR}/rsakit-loader)
set(script ${CMAKE_CURRENT_SOURCE_DIR}/loader/exports.map)
add_library(rsakit_loader MODULE ${sources})
target_include_directories(rsakit_loader PRIVATE interface)
target_include_directories(rsakit_loader SYSTEM PRIVATE ${OPENSSL_INCLUDE_DIR})
target_compile_options(rsakit_loader PRIVATE -fno-exceptions)
target_link_libraries(rsakit_loader PRIVATE ${CMAKE_DL_LIBS})
target_link_options(rsakit_loader PRIVATE "LINKER:--version-script=${script},-z,now,--as-needed")
set_target_properties(rsakit_loader PROPERTIES PREFIX "" OUTPUT_NAME loader DEFINE_SYMBOL ""
                      LIBRARY_OUTPUT_DIRECTORY ${folder} LINK_DEPENDS ${script})
configure_file(loader/first.cnf ${folder}/first.cnf COPYONLY)
configure_file(loader/last.cnf ${folder}/last.cnf COPYONLY)
add_dependencies(rsakit_provider rsakit_loader)
