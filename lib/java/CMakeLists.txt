# The JCA provider: one jar, with its native library inside.
option(RSAKIT_BUILD_JAVA "Build the jar, if a JDK of version 17 or later is installed" ON)
if(NOT RSAKIT_BUILD_JAVA OR CMAKE_CROSSCOMPILING)
  return()
endif()

# FindJNI would want AWT too, which a headless JDK lacks.
find_package(Java 17 QUIET COMPONENTS Development)
if(Java_FOUND)
  file(REAL_PATH ${Java_JAVAC_EXECUTABLE} javac)
  cmake_path(GET javac PARENT_PATH programs)
  find_path(RSAKIT_JNI_DIR jni.h HINTS ${programs}/../include $ENV{JAVA_HOME}/include)
  find_path(RSAKIT_JNI_MD_DIR jni_md.h HINTS ${RSAKIT_JNI_DIR} PATH_SUFFIXES linux freebsd)
endif()
if(NOT Java_FOUND OR NOT RSAKIT_JNI_MD_DIR)
  message(STATUS "rsakit.jar is left out: it needs a JDK of version 17 or later")
  return()
endif()

set(contents ${CMAKE_CURRENT_BINARY_DIR}/contents)
add_library(rsakit_jni MODULE jni.cpp)
link_as_guest(rsakit_jni)
target_include_directories(rsakit_jni SYSTEM PRIVATE ${RSAKIT_JNI_DIR} ${RSAKIT_JNI_MD_DIR})
target_link_options(rsakit_jni PRIVATE $<$<CONFIG:Release>:-s>)  # Packaging cannot strip it later.
set_target_properties(rsakit_jni PROPERTIES DEFINE_SYMBOL "")

file(GLOB sources CONFIGURE_DEPENDS rsakit/*.java)
configure_file(manifest.in manifest @ONLY)
set(jar ${PROJECT_BINARY_DIR}/rsakit.jar)
set(quick_start -J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC)
add_custom_command(OUTPUT ${jar}
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${contents}
  COMMAND ${Java_JAVAC_EXECUTABLE} ${quick_start} --release 17 -Xlint:all
          $<$<BOOL:${RSAKIT_WERROR}>:-Werror> -d ${contents} ${sources}
  COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:rsakit_jni> ${contents}/rsakit/librsakit_jni.so
  COMMAND ${Java_JAR_EXECUTABLE} ${quick_start} --create --file ${jar} --manifest manifest
          -C ${contents} . -C ${CMAKE_CURRENT_SOURCE_DIR} META-INF
  DEPENDS rsakit_jni ${sources} ${CMAKE_CURRENT_BINARY_DIR}/manifest
  COMMENT "Building rsakit.jar"
  COMMAND_EXPAND_LISTS VERBATIM)
add_custom_target(rsakit_jar ALL DEPENDS ${jar})

if(RSAKIT_INSTALL)
  install(FILES ${jar} DESTINATION ${CMAKE_INSTALL_DATADIR}/java)
endif()
