sqtt_add_library(Support
  Arguments.cpp
  DeviceCode.cpp
  Disassembler.cpp
  FileKind.cpp
  ForkGate.cpp
  OffloadBundle.cpp
  OutputFile.cpp
  OverwriteGuard.cpp
  ProgressLine.cpp
  ShortNames.cpp
  SignalCleanup.cpp
  Spool.cpp
  StagedFolder.cpp
  TemporaryFolder.cpp
  Text.cpp
  USES SQTTTarget SQTT::LLVM
  EXPORT LLVM
)
