sqtt_add_library(Support
  DeviceCode.cpp
  Disassembler.cpp
  OffloadBundle.cpp
  OutputFile.cpp
  StagedFolder.cpp
  USES SQTT::LLVM
)
