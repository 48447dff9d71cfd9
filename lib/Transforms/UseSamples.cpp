//===- UseSamples.cpp - Weights from a sample profile ---------------------===//

#include "Analysis/Places.h"
#include "Transforms/ProfileUse.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/VirtualFileSystem.h"
#include "llvm/Transforms/IPO/SampleProfile.h"

using namespace llvm;
using namespace sqtt;
using sampleprof::FunctionSamples;

/// Samples carry no hash. But all the lines that they name had code, so if many
/// have none now, the source has changed.
static bool isStale(const Function &F, const FunctionSamples &Samples) {
  const DISubprogram &Own = *F.getSubprogram();
  std::set<uint32_t> Lines = {0, Own.getScopeLine() - Own.getLine()}, Named;
  for (const Instruction &Inst : instructions(F))
    if (const DILocation *Where = Inst.getDebugLoc()) {
      while (Where->getInlinedAt())
        Where = Where->getInlinedAt();
      Lines.insert(FunctionSamples::getOffset(Where));
    }
  for (const auto &Entry : Samples.getBodySamples())
    Named.insert(Entry.first.LineOffset);
  for (const auto &Entry : Samples.getCallsiteSamples())
    Named.insert(Entry.first.LineOffset);
  size_t Gone =
      count_if(Named, [&](uint32_t Line) { return !Lines.count(Line); });
  return 8 * Gone > Named.size();
}

Expected<bool>
ProfileUser::useSamples(sampleprof::SampleProfileReader &Reader) {
  if (std::error_code Status = Reader.read())
    return errorCodeToError(Status);
  std::vector<Function *> Fit, Kernels;
  bool HasRecord = false, IsFresh = false;
  for (Function &F : M) {
    if (F.isDeclaration())
      continue;
    if (F.getCallingConv() == CallingConv::AMDGPU_KERNEL)
      Kernels.push_back(&F);
    // A function without a record may have one inside its callers'.
    const FunctionSamples *Samples = Reader.getSamplesFor(F);
    HasRecord |= Samples != nullptr;
    if (Samples && !F.getSubprogram()) {
      Report.warn(
          F,
          quoted(F.getName()) +
              " gets no weights from samples without debug information: "
              "compile it with -gline-tables-only -fdebug-info-for-profiling");
    } else if (Samples && isStale(F, *Samples)) {
      warnOfStale(F);
    } else if (F.getSubprogram()) {
      IsFresh |= Samples != nullptr;
      Fit.push_back(&F);
    }
  }
  // A trace holds one kernel, so the others are missed only if all are.
  if (!HasRecord)
    warnOfMissing(Kernels);
  if (!IsFresh)
    return false;
  for (Function *F : Fit)
    F->addFnAttr("use-sample-profile");
  MAM.invalidate(M, SampleProfileLoaderPass(*Opts.ProfileFile).run(M, MAM));
  return true;
}
