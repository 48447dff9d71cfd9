sqtt_add_library(Support
  Disassembler.cpp
  OutputFile.cpp
  StagedFolder.cpp
  USES SQTT::LLVM
)
