//===- Input.h - Read a module and settle its target ------------*- C++ -*-===//

#ifndef SQTT_LIB_DRIVER_INPUT_H
#define SQTT_LIB_DRIVER_INPUT_H

#include "llvm/IR/Module.h"
#include "llvm/Support/MemoryBufferRef.h"
#include "llvm/Target/TargetMachine.h"

namespace sqtt {

/// `-mtriple`, `-mcpu` and `-mattr`; each may be empty.
struct TargetFlags {
  std::string Triple, Processor, Features;
};

struct Input {
  std::unique_ptr<llvm::Module> M;
  /// Null if the module names no target that LLVM knows.
  std::unique_ptr<llvm::TargetMachine> Machine;
};

/// Parses and verifies text or bitcode. For AMDGPU, it writes the processor and
/// features of \p Flags into the functions, as `opt` does, so that the output
/// compiles for the processor that its markers were made for.
llvm::Expected<Input> readInput(llvm::MemoryBufferRef Buffer,
                                const TargetFlags &Flags,
                                llvm::LLVMContext &Context);

} // namespace sqtt

#endif // SQTT_LIB_DRIVER_INPUT_H
