# `rsakit provider`. It uses libcrypto as any other program would, and the library's public API.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(rsakit_provider_command STATIC ${sources})
target_include_directories(rsakit_provider_command
                           PUBLIC .. PRIVATE ${PROJECT_SOURCE_DIR}/lib/provider/interface)
target_link_libraries(rsakit_provider_command
                      PRIVATE rsakit_everyday OpenSSL::Crypto ${CMAKE_DL_LIBS})
compile_by_folder(rsakit_provider_command ${sources})

file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_source_files_properties(installation.cpp PROPERTIES
                            COMPILE_DEFINITIONS RSAKIT_BIN_TO_LIB="${bin_to_lib}")
