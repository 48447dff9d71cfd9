sqtt_add_library(Rewrite
  Access.cpp
  Assembler.cpp
  CodeUnit.cpp
  Effects.cpp
  ElfEditor.cpp
  FreeRegisters.cpp
  Kernels.cpp
  Layout.cpp
  LineTable.cpp
  Plan.cpp
  PlantedBlock.cpp
  Rewrite.cpp
  USES SQTTAssembly SQTTTraceAnalysis
  EXPORT LLVM
)
