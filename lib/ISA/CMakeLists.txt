sqtt_add_library(ISA
  ControlFlow.cpp
  FunctionReader.cpp
  MatrixHazards.cpp
  MatrixInstruction.cpp
  Operation.cpp
  ParsedInstruction.cpp
  RegisterUse.cpp
  WaitCounters.cpp
  USES SQTTDecoder SQTT::LLVM
  EXPORT LLVM
)
