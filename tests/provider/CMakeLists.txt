# These know rsakit only as a module to load, so scripts/audit can build them for another OpenSSL.
if(NOT TARGET rsakit_provider)
  return()
endif()
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(test_provider ${sources})
target_link_libraries(test_provider PRIVATE OpenSSL::Crypto Catch2::Catch2WithMain Threads::Threads
                                            ${CMAKE_DL_LIBS})
set(paths RSAKIT_MODULE="$<TARGET_FILE:rsakit_provider>" RSAKIT_LOADER="$<TARGET_FILE:rsakit_loader>")
set_source_files_properties(library.cpp PROPERTIES COMPILE_DEFINITIONS "${paths}")
add_dependencies(test_provider rsakit_provider)
catch_discover_tests(test_provider TEST_PREFIX "provider:" EXTRA_ARGS --warn NoAssertions
                     PROPERTIES SKIP_REGULAR_EXPRESSION "TEST SKIPPED:" TIMEOUT 600)
