sqtt_add_library(Support
  Arguments.cpp
  ForkGate.cpp
  ProgressLine.cpp
  ShortNames.cpp
  SignalCleanup.cpp
  Text.cpp
  Files/FileKind.cpp
  Files/OutputFile.cpp
  Files/OverwriteGuard.cpp
  Files/Spool.cpp
  Files/StagedFolder.cpp
  Files/TemporaryFolder.cpp
  Objects/DeviceCode.cpp
  Objects/Disassembler.cpp
  Objects/OffloadBundle.cpp
  USES SQTTTarget SQTT::LLVM
  EXPORT LLVM
)
