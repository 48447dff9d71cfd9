sqtt_add_library(Support
  OutputFile.cpp
  USES SQTT::LLVM
)
