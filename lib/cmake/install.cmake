# The libraries, the provider, the public headers, and the files by which CMake and pkg-config find them.
include(CMakePackageConfigHelpers)
set(config_dir ${CMAKE_INSTALL_LIBDIR}/cmake/rsakit)

install(TARGETS rsakit EXPORT rsakit)
if(TARGET rsakit_c)
  install(TARGETS rsakit_c EXPORT rsakit)
endif()
if(TARGET rsakit_provider)
  install(TARGETS rsakit_provider DESTINATION ${CMAKE_INSTALL_LIBDIR}/ossl-modules)
  install(TARGETS rsakit_loader DESTINATION ${CMAKE_INSTALL_LIBDIR}/rsakit-loader)
  install(FILES provider/loader/first.cnf provider/loader/last.cnf
          DESTINATION ${CMAKE_INSTALL_LIBDIR}/rsakit-loader)
endif()
install(DIRECTORY include/rsakit TYPE INCLUDE)
install(EXPORT rsakit NAMESPACE rsakit:: FILE rsakit-targets.cmake DESTINATION ${config_dir})

write_basic_package_version_file(rsakit-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/rsakit-config.cmake ${CMAKE_CURRENT_BINARY_DIR}/rsakit-config-version.cmake
        DESTINATION ${config_dir})

# Paths are relative to the .pc file, so that an unpacked tarball works anywhere.
cmake_path(RELATIVE_PATH CMAKE_INSTALL_PREFIX BASE_DIRECTORY ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
           OUTPUT_VARIABLE pc_to_prefix)
file(RELATIVE_PATH pc_libdir ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_LIBDIR})
file(RELATIVE_PATH pc_includedir ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
if(NOT Iconv_IS_BUILT_IN)
  set(pc_iconv " -liconv")
endif()
# Given -lrsakit, a linker prefers librsakit.so, which has only the C functions. CMake's
# pkg_check_modules drops a plain -L before -l:, so the folder also goes straight to the linker.
set(pc_archive -lrsakit)
if(TARGET rsakit_c)
  set(pc_archive "-Wl,-L\${libdir} -l:librsakit.a")
endif()
# A C compiler does not link the C++ runtime by itself.
set(pc_cxx_runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
list(FILTER pc_cxx_runtime INCLUDE REGEX "^(stdc\\+\\+|c\\+\\+|m)$")
list(TRANSFORM pc_cxx_runtime PREPEND -l)
list(JOIN pc_cxx_runtime " " pc_cxx_runtime)
function(install_pkg_config name)
  configure_file(cmake/${name}.pc.in ${name}.pc @ONLY)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()
install_pkg_config(rsakit)
if(TARGET rsakit_c)
  install_pkg_config(rsakit-c)
endif()
