# The emulated kernels once more, not compiled again but linked with other vector operations and
# conversions. With those defined here, the linker leaves the usual ones in their archives.
add_catch_tests(bounds . emulated_ifma emulated_avx2)
target_include_directories(test_bounds BEFORE PRIVATE ../ifma/emulated ../avx2/emulated)
set_source_files_properties(unknown.cpp avx2_vector.cpp ifma_vector.cpp PROPERTIES
                            COMPILE_OPTIONS -O2 SKIP_PRECOMPILE_HEADERS ON)
