//===- Targets.cpp - The processor and wave size of a function ------------===//

#include "Transforms/Targets.h"
#include "Analysis/Places.h"
#include "Support/LLVMVersions.h"
#include "sqtt/Transforms/Options.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace sqtt;

StringRef sqtt::namedProcessor(const Function &F) {
  StringRef Name = F.getFnAttribute("target-cpu").getValueAsString();
  return Name == "generic" || Name == "generic-hsa" ? "" : Name;
}

const Function *sqtt::findTargetModel(const Module &M) {
  const Function *Model = nullptr;
  for (const Function &F : M) {
    if (F.isDeclaration() || namedProcessor(F).empty())
      continue;
    if (!Model)
      Model = &F;
    else if (namedProcessor(F) != namedProcessor(*Model))
      return nullptr;
  }
  return Model;
}

/// As in the back end, a function's own features replace the fallback whole.
static StringRef featuresOf(const Function &F, StringRef Fallback) {
  Attribute Features = F.getFnAttribute("target-features");
  return Features.isValid() ? Features.getValueAsString() : Fallback;
}

static uint32_t waveSize(const Gpu &Processor, StringRef Features) {
  bool IsWave64 = Processor.defaultWaveSize() == 64;
  if (!IsWave64)
    for (StringRef Feature : split(Features, ','))
      if (Feature.ends_with("wavefrontsize64"))
        IsWave64 = !Feature.starts_with("-");
  return IsWave64 ? 64 : 32;
}

Expected<Target> sqtt::findTarget(const Function &F, const Options &Opts,
                                  const Function *Model) {
  StringRef Name = namedProcessor(F);
  StringRef Features = Opts.Features;
  if (Name.empty())
    Name = *Opts.Processor;
  if (Name.empty() && Model) {
    Name = namedProcessor(*Model);
    Features = featuresOf(*Model, Features);
  }
  if (Name.empty())
    return createStringError(
        "no processor is named: give -mcpu (such as -mcpu=gfx942), or a "
        "\"target-cpu\" attribute");
  const Gpu *Processor = findGpu(Name);
  if (!Processor)
    return createStringError("processor " + quoted(Name) +
                             " is unknown or unsupported: markers need gfx9 to "
                             "gfx12.5, or one of their generic targets");
  if (!llvmHasProcessor(Name))
    return createStringError(needsNewerLLVM(Name));
  return Target{Processor, waveSize(*Processor, featuresOf(F, Features))};
}
