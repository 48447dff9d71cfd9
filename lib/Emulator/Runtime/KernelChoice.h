//===- KernelChoice.h - Find the kernel that a user names -------*- C++ -*-===//

#ifndef SQTT_LIB_EMULATOR_RUNTIME_KERNELCHOICE_H
#define SQTT_LIB_EMULATOR_RUNTIME_KERNELCHOICE_H

#include "Support/Objects/DeviceCode.h"

namespace sqtt::emulator {

struct KernelChoice {
  std::string Symbol;
  /// The code object that holds it.
  std::string Object;
  /// Says which copy this is, if the file has several of the kernel.
  std::string Note;
};

/// Finds the kernel \p Name among the code objects of \p File. The name is a
/// symbol, or a C++ name from which the parameters, the template arguments and
/// the namespaces may be left out, in any letter case. It may be empty if there
/// is only one kernel.
llvm::Expected<KernelChoice> chooseKernel(llvm::StringRef File,
                                          const DeviceCodeFilter &Filter,
                                          llvm::StringRef Name);

} // namespace sqtt::emulator

#endif // SQTT_LIB_EMULATOR_RUNTIME_KERNELCHOICE_H
