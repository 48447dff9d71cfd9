sqtt_add_library(Assembly
  AsmSequence.cpp
  CompactRecord.cpp
  RecordCode.cpp
  USES SQTTFormat SQTT::LLVM
  EXPORT LLVM
)
