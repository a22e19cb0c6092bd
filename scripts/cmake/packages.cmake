# `cpack` in the build folder makes a tarball, and a .deb where Debian's tools are installed.
set(CPACK_GENERATOR TGZ)
find_program(DPKG_SHLIBDEPS dpkg-shlibdeps)
if(DPKG_SHLIBDEPS)
  list(APPEND CPACK_GENERATOR DEB)
endif()

set(CPACK_PACKAGE_CONTACT "The rsakit project")
set(CPACK_PACKAGE_DESCRIPTION
    "A command-line program, libraries for C++17, C, Java and Go, and an OpenSSL
provider for RSA keys, signatures and encryption, with a man page and shell
completions.")
set(CPACK_PACKAGE_FILE_NAME rsakit-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
set(CPACK_SOURCE_GENERATOR TGZ)
set(CPACK_SOURCE_IGNORE_FILES "^${PROJECT_BINARY_DIR}/" "/\\.git(/|$)")
set(CPACK_VERBATIM_VARIABLES ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION utils)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS libssl-dev)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/debian-layout.cmake)
set(CPACK_RSAKIT_LIBDIR ${CMAKE_INSTALL_LIBDIR})
set(CPACK_RSAKIT_MULTIARCH ${CMAKE_LIBRARY_ARCHITECTURE})

include(CPack)
