sqtt_add_library(Launcher
  Clang.cpp
  Command.cpp
  Files.cpp
  GuardedJobs.cpp
  Launcher.cpp
  PluginBuild.cpp
  PluginCache.cpp
  Program.cpp
  Settings.cpp
  # Only the archive of Support is linked, because its target would load libLLVM.
  USES "$<TARGET_FILE:SQTTSupport>" SQTT::LLVMSupport
)
add_dependencies(SQTTLauncher SQTTSupport)
target_compile_definitions(SQTTLauncher PRIVATE SQTT_VERSION="${PROJECT_VERSION}")

# What the plugin is compiled from. The launcher compiles every .cpp file that it
# finds in share/sqtt, so a new pass needs no entry here.
set(plugin_sources
  include
  lib/Analysis
  lib/Assembly
  lib/Format
  lib/Support/LLVMVersions.h
  lib/Target
  lib/Transforms
  tools/sqtt-plugin
)
set(share "${PROJECT_BINARY_DIR}/share/sqtt")
set(destination share/sqtt)
if(SKBUILD)
  set(destination "${SKBUILD_DATA_DIR}/share/sqtt")
endif()
# The folder holds only links, so this removes no source.
file(REMOVE_RECURSE "${share}")
foreach(entry IN LISTS plugin_sources)
  set(source "${PROJECT_SOURCE_DIR}/${entry}")
  get_filename_component(parent "${entry}" DIRECTORY)
  file(MAKE_DIRECTORY "${share}/${parent}")
  file(CREATE_LINK "${source}" "${share}/${entry}" SYMBOLIC)
  if(NOT SQTT_INSTALL AND NOT SKBUILD)
    continue()
  elseif(IS_DIRECTORY "${source}")
    install(DIRECTORY "${source}" DESTINATION "${destination}/${parent}"
      FILES_MATCHING REGEX "[.](cpp|def|h|hpp)$")
  else()
    install(FILES "${source}" DESTINATION "${destination}/${parent}")
  endif()
endforeach()
