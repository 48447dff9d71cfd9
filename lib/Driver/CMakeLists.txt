sqtt_add_library(Driver
  CrashGuard.cpp
  Driver.cpp
  Input.cpp
  Output.cpp
  Pipeline.cpp
  VersionBridge.cpp
  USES SQTTTransforms
  EXPORT LLVM
)
if(SKBUILD)
  set_source_files_properties(CrashGuard.cpp PROPERTIES COMPILE_DEFINITIONS SQTT_ONLY_AMDGPU)
endif()

add_subdirectory(Launcher)
