# libFuzzer targets, one for each source. scripts/fuzz builds and runs them.
option(RSAKIT_FUZZ "Build the fuzz targets (needs clang, with -fsanitize=fuzzer-no-link)" OFF)

if(RSAKIT_FUZZ)
  # The readers of files need only these folders, which saves instrumenting all the arithmetic.
  set(folders age base formats keys/reading num ossl)
  list(TRANSFORM folders REPLACE ".+" "${PROJECT_SOURCE_DIR}/lib/src/\\0/*.cpp")
  file(GLOB_RECURSE reader_sources CONFIGURE_DEPENDS ${folders})
  list(FILTER reader_sources EXCLUDE REGEX "/version.cpp$")
  add_library(file_readers STATIC ${reader_sources})
  # It parses nothing, and instrumented it would take most of the time.
  set_property(SOURCE ${PROJECT_SOURCE_DIR}/lib/src/formats/ssh/bcrypt_pbkdf.cpp APPEND
               PROPERTY COMPILE_OPTIONS -fno-sanitize=all -O2)
  # These have no branch on their input to guide the search, and run for every byte.
  set(straight formats/text/base64.cpp num/limbs.cpp num/modulus.cpp)
  list(TRANSFORM straight PREPEND ${PROJECT_SOURCE_DIR}/lib/src/)
  set_property(SOURCE ${straight} APPEND PROPERTY COMPILE_OPTIONS -fno-sanitize=fuzzer-no-link -O2)
  target_include_directories(file_readers PUBLIC ${PROJECT_SOURCE_DIR}/lib/include
                                                 ${PROJECT_SOURCE_DIR}/lib/src)
  target_link_libraries(file_readers PRIVATE OpenSSL::Crypto Threads::Threads Iconv::Iconv
                                             nlohmann_json::nlohmann_json)
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
  get_filename_component(name ${source} NAME_WE)
  if(RSAKIT_FUZZ)
    add_executable(fuzz_${name} ${source})
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  else()
    # Never built, but in the compilation database for editors and clang-tidy.
    add_library(fuzz_${name} OBJECT EXCLUDE_FROM_ALL ${source})
  endif()
  if(RSAKIT_FUZZ AND NOT name MATCHES "^(algorithm_names|token)$")
    target_link_libraries(fuzz_${name} PRIVATE file_readers)
  else()
    target_link_libraries(fuzz_${name} PRIVATE rsakit_internal)
  endif()
endforeach()

# Two targets are for parsers of the program.
set(cli ${PROJECT_SOURCE_DIR}/app/cli)
foreach(target fuzz_records fuzz_token)
  target_include_directories(${target} PRIVATE ${cli})
endforeach()

if(RSAKIT_FUZZ)
  target_sources(fuzz_records PRIVATE ${cli}/frame/arguments.cpp ${cli}/io/line_splitter.cpp
                                      ${cli}/io/text.cpp ${cli}/keys/digest.cpp)
  target_sources(fuzz_token PRIVATE ${cli}/io/json.cpp ${cli}/io/text.cpp ${cli}/jwt/claims.cpp
                                    ${cli}/jwt/json_object.cpp ${cli}/jwt/token.cpp
                                    ${cli}/jwt/algorithm.cpp ${cli}/jwt/excerpt.cpp
                                    ${cli}/jwt/find_token.cpp ${cli}/jwt/payload.cpp
                                    ${cli}/jwt/times.cpp)
  target_link_libraries(fuzz_token PRIVATE nlohmann_json::nlohmann_json)

  # The unrolled kernels parse nothing, and take minutes to instrument.
  file(GLOB_RECURSE kernels ${PROJECT_SOURCE_DIR}/lib/src/mod/*.cpp)
  set_property(SOURCE ${kernels} TARGET_DIRECTORY rsakit APPEND
               PROPERTY COMPILE_OPTIONS -fno-sanitize=all)
endif()
