//===- ProfileUse.h - Give a module the weights of a profile ----*- C++ -*-===//

#ifndef SQTT_LIB_TRANSFORMS_PGO_PROFILEUSE_H
#define SQTT_LIB_TRANSFORMS_PGO_PROFILEUSE_H

#include "Transforms/PassContext.h"
#include "llvm/ProfileData/InstrProfReader.h"
#include "llvm/ProfileData/SampleProfReader.h"

namespace sqtt {

struct ProfileApplier {
  llvm::Module &M;
  llvm::ModuleAnalysisManager &MAM;
  const Options &Opts;
  Reporter &Report;

  /// Both return whether the module changed.
  llvm::Expected<bool> useCounters(llvm::InstrProfReader &Reader);
  llvm::Expected<bool>
  useSamples(llvm::sampleprof::SampleProfileReader &Reader);

  void warnOfStale(const llvm::Function &F);
  void warnOfMissing(llvm::ArrayRef<llvm::Function *> Missing);
};

} // namespace sqtt

#endif // SQTT_LIB_TRANSFORMS_PGO_PROFILEUSE_H
