//===- Targets.h - The processor and wave size of a function ----*- C++ -*-===//

#ifndef SQTT_LIB_TRANSFORMS_TARGETS_H
#define SQTT_LIB_TRANSFORMS_TARGETS_H

#include "Assembly/AsmSequence.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace sqtt {

struct Options;

/// The processor that \p F names, or nothing.
llvm::StringRef namedProcessor(const llvm::Function &F);

/// A function of \p M that names a processor, provided that no other names a
/// different one. Library code often names none, and is compiled for this one.
const llvm::Function *findTargetModel(const llvm::Module &M);

/// The target that \p F names, or else that of \p Opts, or else that of
/// \p Model, which may be null.
llvm::Expected<Target> findTarget(const llvm::Function &F, const Options &Opts,
                                  const llvm::Function *Model);

} // namespace sqtt

#endif // SQTT_LIB_TRANSFORMS_TARGETS_H
