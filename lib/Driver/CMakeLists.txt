sqtt_add_library(Driver
  Guard.cpp
  Input.cpp
  Messages.cpp
  Output.cpp
  Pipeline.cpp
  USES SQTTTransforms
)
if(SKBUILD)
  set_source_files_properties(Guard.cpp PROPERTIES COMPILE_DEFINITIONS SQTT_ONLY_AMDGPU)
endif()

add_subdirectory(Launcher)
