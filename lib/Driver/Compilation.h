//===- Compilation.h - The stages of one run of the driver ------*- C++ -*-===//

#ifndef SQTT_LIB_DRIVER_COMPILATION_H
#define SQTT_LIB_DRIVER_COMPILATION_H

#include "Driver/VersionBridge.h"
#include "sqtt/Driver/Driver.h"
#include "llvm/IR/Module.h"
#include "llvm/Target/TargetMachine.h"

namespace sqtt {

/// A module on its way through the driver. Besides the errors that the stages
/// return, passes and the back end report theirs to the context.
class Compilation {
public:
  Compilation(const DriverOptions &Opts, llvm::LLVMContext &Context)
      : Opts(Opts), Context(Context) {}

  /// Parses and verifies text or bitcode. For AMDGPU, it writes the processor
  /// and features of the options into the functions, as `opt` does, so that the
  /// output compiles for the processor that its markers were made for.
  llvm::Error readInput(llvm::MemoryBufferRef Input);
  /// Runs the passes, and verifies the result.
  llvm::Error runPipeline();
  llvm::Expected<std::string> writeOutput();

private:
  llvm::Error parse(llvm::MemoryBufferRef Input, llvm::StringRef DefaultTriple);
  void setTargetAttributes(llvm::StringRef Processor);
  llvm::Error checkForBackEnd() const;
  llvm::Error emitMachineCode(llvm::raw_pwrite_stream &OS);
  /// Sends the context a warning about the whole module.
  void warn(const llvm::Twine &Message) const;
  void warnIfIdle(Options MarkerOpts, bool HasProfilePass) const;

  const DriverOptions &Opts;
  llvm::LLVMContext &Context;
  bool InputIsBitcode = false;
  VersionBridge Bridge;
  std::unique_ptr<llvm::Module> M;
  /// It is null if the module names no target that LLVM knows.
  std::unique_ptr<llvm::TargetMachine> Machine;
};

} // namespace sqtt

#endif // SQTT_LIB_DRIVER_COMPILATION_H
