# The Go modules are source, which the user's own `go` compiles: installing them needs no toolchain.
if(RSAKIT_INSTALL)
  install(DIRECTORY ./ DESTINATION ${CMAKE_INSTALL_DATADIR}/rsakit/go
          PATTERN CMakeLists.txt EXCLUDE)
endif()

# Lets cgo find the C library of this build, for the tests, the linters and the benchmark.
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/pkgconfig/rsakit-c.pc @ONLY CONTENT [[
Name: rsakit-c
Description: @PROJECT_DESCRIPTION@, for C, not installed
Version: @PROJECT_VERSION@
Cflags: -I"@PROJECT_SOURCE_DIR@/lib/include"
Libs: -L"@PROJECT_BINARY_DIR@" -Wl,-rpath,"@PROJECT_BINARY_DIR@" -lrsakit
]])
