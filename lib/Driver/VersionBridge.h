//===- VersionBridge.h - Carry IR of another LLVM through ours --*- C++ -*-===//
//
// A compiler such as Triton has its own LLVM, which may be newer than ours, and
// it must be able to read what we give back. The bridge changes what our LLVM
// would reject or misread, and undoes those changes after the passes. IR that
// our LLVM understands is not changed.
//
//===----------------------------------------------------------------------===//

#ifndef SQTT_LIB_DRIVER_VERSIONBRIDGE_H
#define SQTT_LIB_DRIVER_VERSIONBRIDGE_H

#include "llvm/IR/Module.h"
#include "llvm/TargetParser/Triple.h"

namespace sqtt {

class VersionBridge {
public:
  /// Returns \p Text in a form that our parser reads rightly. Its lines keep
  /// their numbers.
  static std::string importText(llvm::StringRef Text,
                                llvm::LLVMContext &Context);
  /// Returns the triple that our LLVM knows \p Name by.
  llvm::Triple importTriple(llvm::StringRef Name);
  /// Makes the intrinsics that our LLVM does not know safe for the verifier and
  /// the passes. \p M has just been parsed.
  void importIntrinsics(llvm::Module &M);

  /// The name of an intrinsic that was called in the input and that our LLVM
  /// cannot compile, or an empty string.
  llvm::StringRef unknownIntrinsic() const { return UnknownIntrinsic; }

  /// Gives \p M its triple and its intrinsics back. Afterwards it is fit only
  /// to be written.
  void exportModule(llvm::Module &M) const;
  /// Returns \p Text without the attributes that only LLVM 22.1 and later read.
  static std::string dropNewAttributes(llvm::StringRef Text);

private:
  /// The input's triple, if it was replaced.
  std::string ForeignTriple;
  std::string UnknownIntrinsic;
};

} // namespace sqtt

#endif // SQTT_LIB_DRIVER_VERSIONBRIDGE_H
