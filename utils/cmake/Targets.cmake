# How this project's libraries and programs are compiled and installed.

include(GNUInstallDirs)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
# LLVM may lie outside the loader's own folders.
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

add_compile_options(-Wall -Wextra -fno-semantic-interposition)
if(SQTT_WERROR)
  add_compile_options(-Werror)
endif()
if(SQTT_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link,address,undefined
    -fno-sanitize-recover=all -O1 -gline-tables-only -UNDEBUG -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined)
endif()

# sqtt_export(<target> <name> <Core|LLVM|MLIR> [<install argument>...]) offers a
# target to other projects as SQTT::<name>, in the part of the package that has
# its dependencies.
function(sqtt_export target name part)
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  get_target_property(type ${target} TYPE)
  if(type STREQUAL EXECUTABLE)
    add_executable(SQTT::${name} ALIAS ${target})
  else()
    add_library(SQTT::${name} ALIAS ${target})
  endif()
  if(SQTT_INSTALL)
    install(TARGETS ${target} EXPORT SQTT${part}Targets ${ARGN})
  endif()
endfunction()

add_library(SQTTHeaders INTERFACE)
target_include_directories(SQTTHeaders INTERFACE
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
  "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
sqtt_export(SQTTHeaders Headers Core)

# sqtt_add_library(<layer> <source>... [USES <target>...] [EXPORT <part>]) makes SQTT<layer>.
function(sqtt_add_library layer)
  cmake_parse_arguments(ARG "" "EXPORT" "USES" ${ARGN})
  add_library(SQTT${layer} STATIC ${ARG_UNPARSED_ARGUMENTS})
  target_include_directories(SQTT${layer} PRIVATE "${PROJECT_SOURCE_DIR}/lib")
  target_compile_features(SQTT${layer} PUBLIC cxx_std_17)
  target_compile_options(SQTT${layer} PRIVATE -fno-exceptions)
  target_link_libraries(SQTT${layer} PUBLIC SQTTHeaders ${ARG_USES})
  if(ARG_EXPORT)
    sqtt_export(SQTT${layer} ${layer} ${ARG_EXPORT})
  endif()
endfunction()

# sqtt_add_tool(<name> <source>... USES <target>... [EXPORT] [STARTS_QUICKLY]) makes
# bin/<name>. One that starts quickly does not load LLVM, and in the wheel it is not
# started through Python.
function(sqtt_add_tool name)
  cmake_parse_arguments(ARG "EXPORT;STARTS_QUICKLY" "" "USES" ${ARGN})
  add_executable(${name} ${ARG_UNPARSED_ARGUMENTS})
  target_include_directories(${name} PRIVATE "${PROJECT_SOURCE_DIR}/lib")
  target_compile_definitions(${name} PRIVATE SQTT_VERSION="${PROJECT_VERSION}")
  target_compile_options(${name} PRIVATE -fno-exceptions)
  target_link_libraries(${name} PRIVATE ${ARG_USES})
  set(wheel_folder "${SKBUILD_SCRIPTS_DIR}")
  if(NOT ARG_STARTS_QUICKLY)
    target_link_libraries(${name} PRIVATE SQTT::LLVM)
    set(wheel_folder sqtt/bin)
  endif()
  if(ARG_EXPORT)
    sqtt_export(${name} ${name} Core)
  endif()
  if(ARG_EXPORT AND SKBUILD)
    install(TARGETS ${name} DESTINATION "${wheel_folder}")
  endif()
endfunction()

# sqtt_add_plugin(<name> <source>... USES <target>...) makes lib/SQTT<name>.so.
function(sqtt_add_plugin name)
  cmake_parse_arguments(ARG "" "" "USES" ${ARGN})
  add_library(SQTT${name} MODULE ${ARG_UNPARSED_ARGUMENTS})
  set_target_properties(SQTT${name} PROPERTIES PREFIX "")
  target_include_directories(SQTT${name} PRIVATE "${PROJECT_SOURCE_DIR}/lib")
  target_compile_definitions(SQTT${name} PRIVATE SQTT_VERSION="${PROJECT_VERSION}")
  target_link_libraries(SQTT${name} PRIVATE ${ARG_USES})
  sqtt_export(SQTT${name} ${name} Core LIBRARY DESTINATION "${CMAKE_INSTALL_LIBDIR}")
endfunction()
