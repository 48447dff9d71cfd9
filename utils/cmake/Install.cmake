# The headers, the CMake package and the archive. Targets.cmake installs the targets.

include(CMakePackageConfigHelpers)
set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/SQTT")

install(DIRECTORY include/ TYPE INCLUDE)
install(DIRECTORY docs TYPE DOC)
install(FILES README.md TYPE DOC)

set(parts Core)
if(SQTT_WITH_LLVM)
  list(APPEND parts LLVM)
endif()
if(SQTT_HAS_MLIR)
  list(APPEND parts MLIR)
  install(DIRECTORY "${PROJECT_BINARY_DIR}/include/" TYPE INCLUDE FILES_MATCHING PATTERN "*.h.inc")
endif()
foreach(part IN LISTS parts)
  install(EXPORT SQTT${part}Targets NAMESPACE SQTT:: DESTINATION "${package_folder}")
endforeach()

configure_package_config_file(utils/cmake/SQTTConfig.cmake.in package/SQTTConfig.cmake
  INSTALL_DESTINATION "${package_folder}" NO_SET_AND_CHECK_MACRO)
# A program written against one release works with every later one.
write_basic_package_version_file(package/SQTTConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES utils/cmake/SQTTImports.cmake
  "${PROJECT_BINARY_DIR}/package/SQTTConfig.cmake"
  "${PROJECT_BINARY_DIR}/package/SQTTConfigVersion.cmake"
  DESTINATION "${package_folder}")

if(SQTT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_PACKAGE_NAME sqtt)
  set(CPACK_SYSTEM_NAME "${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}")
  if(SQTT_WITH_LLVM)
    string(PREPEND CPACK_SYSTEM_NAME "llvm${LLVM_VERSION_MAJOR}-")
  endif()
  include(CPack)
endif()
