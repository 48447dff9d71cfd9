sqtt_add_library(Launcher
  Clang.cpp
  Command.cpp
  Files.cpp
  Launcher.cpp
  PluginBuild.cpp
  PluginCache.cpp
  Program.cpp
  Settings.cpp
  USES SQTT::LLVMSupport
)
target_compile_definitions(SQTTLauncher PRIVATE SQTT_VERSION="${PROJECT_VERSION}")

# What the plugin is compiled from. The launcher compiles every .cpp file that it
# finds in share/sqtt, so a new pass needs no entry here.
set(plugin_sources
  include/amd_sqtt_marker
  include/rocprof_trace_decoder
  include/sqtt/Analysis
  include/sqtt/Format
  include/sqtt/Transforms
  lib/Analysis
  lib/Format
  lib/Support/LLVMVersions.h
  lib/Transforms
  tools/sqtt-plugin
)
file(GLOB kernel_headers RELATIVE "${PROJECT_SOURCE_DIR}" CONFIGURE_DEPENDS
  "${PROJECT_SOURCE_DIR}/include/sqtt/*.h")
set(share "${PROJECT_BINARY_DIR}/share/sqtt")
set(destination share/sqtt)
if(SKBUILD)
  set(destination "${SKBUILD_DATA_DIR}/share/sqtt")
endif()
foreach(entry IN LISTS plugin_sources kernel_headers)
  set(source "${PROJECT_SOURCE_DIR}/${entry}")
  get_filename_component(parent "${entry}" DIRECTORY)
  file(MAKE_DIRECTORY "${share}/${parent}")
  file(CREATE_LINK "${source}" "${share}/${entry}" SYMBOLIC)
  if(NOT SQTT_INSTALL AND NOT SKBUILD)
    continue()
  elseif(IS_DIRECTORY "${source}")
    install(DIRECTORY "${source}" DESTINATION "${destination}/${parent}"
      PATTERN CMakeLists.txt EXCLUDE PATTERN .clang-tidy EXCLUDE)
  else()
    install(FILES "${source}" DESTINATION "${destination}/${parent}")
  endif()
endforeach()
