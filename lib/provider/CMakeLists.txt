# The OpenSSL provider.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(rsakit_provider MODULE ${sources})
link_as_guest(rsakit_provider)
target_include_directories(rsakit_provider PRIVATE ../src/base/once)
target_precompile_headers(rsakit_provider REUSE_FROM rsakit_common_headers)
target_link_libraries(rsakit_provider PRIVATE OpenSSL::Crypto)
set_target_properties(rsakit_provider PROPERTIES PREFIX "" OUTPUT_NAME rsakit DEFINE_SYMBOL ""
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/ossl-modules)
