sqtt_add_library(Support
  DeviceCode.cpp
  Disassembler.cpp
  FileKind.cpp
  OffloadBundle.cpp
  OutputFile.cpp
  OverwriteGuard.cpp
  StagedFolder.cpp
  USES SQTT::LLVM
)
