sqtt_add_library(Capture
  AgentDatabase.cpp
  Binding.cpp
  Capture.cpp
  CodeObject.cpp
  DebugInfo.cpp
  Discovery.cpp
  FileNames.cpp
  Folder.cpp
  FuncmapSection.cpp
  InputFile.cpp
  JsonFile.cpp
  KernelDescriptor.cpp
  Listing.cpp
  Program.cpp
  Rgp.cpp
  USES SQTTDecoder SQTTSupport
)
