# Runs on the staged files of a package, and puts them where Debian's programs look.
if(NOT CPACK_GENERATOR STREQUAL "DEB")
  return()
endif()
set(usr ${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX})

if(EXISTS ${usr}/share/zsh/site-functions)
  file(RENAME ${usr}/share/zsh/site-functions ${usr}/share/zsh/vendor-completions)
endif()

# OpenSSL finds a provider by name in the folder of its architecture. That gets a link, since the
# program and the configurations that it has written name the file itself.
set(module ${usr}/${CPACK_RSAKIT_LIBDIR}/ossl-modules/rsakit.so)
set(searched ${usr}/lib/${CPACK_RSAKIT_MULTIARCH}/ossl-modules)
if(EXISTS ${module} AND NOT EXISTS ${searched}/rsakit.so)
  file(MAKE_DIRECTORY ${searched})
  file(RELATIVE_PATH way ${searched} ${module})
  file(CREATE_LINK ${way} ${searched}/rsakit.so SYMBOLIC)
endif()
