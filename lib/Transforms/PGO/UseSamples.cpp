//===- UseSamples.cpp - Weights from a sample profile ---------------------===//

#include "Analysis/Places.h"
#include "Transforms/PGO/ProfileUse.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/VirtualFileSystem.h"
#include "llvm/Transforms/IPO/SampleProfile.h"
#include <set>

using namespace llvm;
using namespace sqtt;
using sampleprof::FunctionSamples;

/// Samples carry no hash, so they are taken for stale if the lines and
/// discriminators that they name have no code in \p F. Up to an eighth of the
/// lines may be gone, as those of markers are.
static bool isStale(const Function &F, const FunctionSamples &Samples) {
  const DISubprogram &Subprogram = *F.getSubprogram();
  std::map<uint32_t, std::set<uint32_t>> Lines = {
      {0, {}}, {Subprogram.getScopeLine() - Subprogram.getLine(), {}}};
  bool HasDiscriminators = false;
  for (const Instruction &Inst : instructions(F))
    if (const DILocation *Loc = Inst.getDebugLoc()) {
      while (Loc->getInlinedAt())
        Loc = Loc->getInlinedAt();
      Lines[FunctionSamples::getOffset(Loc)].insert(
          Loc->getBaseDiscriminator());
      HasDiscriminators |= Loc->getBaseDiscriminator() != 0;
    }
  std::set<uint32_t> SampledLines, MissingLines;
  auto Fits = [&](sampleprof::LineLocation Key) {
    SampledLines.insert(Key.LineOffset);
    auto Line = Lines.find(Key.LineOffset);
    if (Line == Lines.end())
      MissingLines.insert(Key.LineOffset);
    return Line == Lines.end() || !Key.Discriminator || !HasDiscriminators ||
           Line->second.count(Key.Discriminator);
  };
  if (!all_of(make_first_range(Samples.getBodySamples()), Fits) ||
      !all_of(make_first_range(Samples.getCallsiteSamples()), Fits) ||
      8 * MissingLines.size() > SampledLines.size())
    return true;
  for (const auto &Inlined : make_second_range(Samples.getCallsiteSamples()))
    for (const FunctionSamples &Inner : make_second_range(Inlined))
      if (const Function *Callee =
              F.getParent()->getFunction(Inner.getFuncName());
          Callee && Callee != &F && Callee->getSubprogram() &&
          isStale(*Callee, Inner))
        return true;
  return false;
}

/// LLVM would look for the samples of a static scope in a callee of its name.
static bool hasScopeFrames(const Function &F) {
  for (const Instruction &Inst : instructions(F))
    for (const DILocation *Loc = Inst.getDebugLoc(); Loc;
         Loc = Loc->getInlinedAt())
      if (isStaticLabel(Loc->getScope()->getSubprogram()->getName()))
        return true;
  return false;
}

Expected<bool>
ProfileApplier::useSamples(sampleprof::SampleProfileReader &Reader) {
  if (std::error_code Status = Reader.read())
    return errorCodeToError(Status);
  std::vector<Function *> Eligible, Kernels;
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
    } else if (hasScopeFrames(F)) {
      Report.warn(F, quoted(F.getName()) +
                         " gets no weights from samples once it has static "
                         "scopes: use the profile before sqtt-early");
    } else if (Samples && isStale(F, *Samples)) {
      warnOfStale(F);
    } else if (F.getSubprogram()) {
      IsFresh |= Samples != nullptr;
      Eligible.push_back(&F);
    }
  }
  // A trace holds one kernel, so the others are missed only if all are.
  if (!HasRecord)
    warnOfMissing(Kernels);
  if (!IsFresh)
    return false;
  for (Function *F : Eligible)
    F->addFnAttr("use-sample-profile");
  MAM.invalidate(M, SampleProfileLoaderPass(*Opts.ProfileFile).run(M, MAM));
  return true;
}
