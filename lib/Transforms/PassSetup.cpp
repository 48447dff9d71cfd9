//===- PassSetup.cpp - What LLVM needs to run passes ----------------------===//
//
// This is apart from Instrument.cpp, which names LLVM's AMDGPU target, because
// the plugin must also load into a program that lacks that target.
//
//===----------------------------------------------------------------------===//

#include "Support/LLVMVersions.h"
#include "sqtt/Analysis/Registration.h"
#include "sqtt/Transforms/Instrument.h"
#include "llvm/MC/TargetRegistry.h"

using namespace llvm;
using namespace sqtt;

std::unique_ptr<TargetMachine>
sqtt::createTargetMachine(const Triple &TT, StringRef Processor,
                          StringRef Features, const TargetOptions &Settings) {
  std::string Ignored;
  const Target *Backend =
      TargetRegistry::lookupTarget(tripleArgument(TT), Ignored);
  if (!Backend)
    return nullptr;
  return std::unique_ptr<TargetMachine>(Backend->createTargetMachine(
      tripleArgument(TT), Processor, Features, Settings, std::nullopt));
}

PassSetup::PassSetup(TargetMachine *Machine,
                     PassInstrumentationCallbacks *Callbacks)
    : Builder(Machine, PipelineTuningOptions(), std::nullopt, Callbacks) {
  registerAnalyses(FAM);
  registerAnalyses(MAM);
  Builder.registerModuleAnalyses(MAM);
  Builder.registerCGSCCAnalyses(CGAM);
  Builder.registerFunctionAnalyses(FAM);
  Builder.registerLoopAnalyses(LAM);
  Builder.crossRegisterProxies(LAM, FAM, CGAM, MAM);
}
