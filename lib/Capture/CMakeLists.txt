sqtt_add_library(Capture
  Capture.cpp
  Code/Binding.cpp
  Code/CodeObject.cpp
  Code/DebugInfo.cpp
  Code/FuncmapSection.cpp
  Code/KernelDescriptor.cpp
  Code/Listing.cpp
  Code/ObjectMap.cpp
  Code/TimedListing.cpp
  Files/AgentDatabase.cpp
  Files/Csv.cpp
  Files/Discovery.cpp
  Files/FileNames.cpp
  Files/Folder.cpp
  Files/InputFile.cpp
  Files/JsonFile.cpp
  Files/Rgp.cpp
  SourceFiles.cpp
  USES SQTTDecoder SQTTISA SQTTSupport
  EXPORT LLVM
)
