# The emulated kernels once more, not compiled again but linked with other vector operations and
# conversions. With those defined here, the linker leaves the usual ones in their archives.
add_catch_tests(bounds . emulated_ifma emulated_avx2 emulated_avx512 unknown_avx2 unknown_avx512
                emulated_neon)
target_include_directories(test_bounds BEFORE PRIVATE ../ifma/emulated ../neon/emulated)
set_source_files_properties(unknown.cpp ifma_vector.cpp PROPERTIES
                            COMPILE_OPTIONS -O2 SKIP_PRECOMPILE_HEADERS ON)
