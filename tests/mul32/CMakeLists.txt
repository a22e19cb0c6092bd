# The avx2 and avx512 kernels' own source again, over plain C++ vectors, so that any CPU can test it.
function(add_twin kernel slots)
  add_library(emulated_${kernel} STATIC emulated/vector.cpp
                                        ${PROJECT_SOURCE_DIR}/lib/src/mod/mul32/${kernel}.cpp)
  target_compile_definitions(emulated_${kernel} PRIVATE ${kernel}_kernel=emulated_${kernel}_kernel)
  add_library(unknown_${kernel} OBJECT emulated/unknown_vector.cpp)
  foreach(target emulated_${kernel} unknown_${kernel})
    target_include_directories(${target} BEFORE PRIVATE emulated ..)
    target_compile_definitions(${target} PRIVATE MUL32_SLOTS=${slots})
    target_link_libraries(${target} PUBLIC rsakit_internal)
  endforeach()
endfunction()
add_twin(avx2 4)
add_twin(avx512 8)
set_source_files_properties(emulated/vector.cpp emulated/unknown_vector.cpp PROPERTIES
                            COMPILE_OPTIONS -O2)

add_catch_tests(mul32 . emulated_avx2 emulated_avx512)
