//===- Output.cpp - The bytes of a module ---------------------------------===//

#include "Driver/Output.h"
#include "Analysis/Places.h"
#include "Support/LLVMVersions.h"
#include "Transforms/Targets.h"
#include "sqtt/Analysis/MarkerSites.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace sqtt;

Expected<OutputKind> sqtt::outputKindFor(StringRef Path) {
  std::string Extension = sys::path::extension(Path).lower();
  if (Extension == ".hsaco" || Extension == ".co")
    return createFileError(
        Path, createStringError("a code object needs a link: write an object "
                                "(.o), then run ld.lld -shared on it"));
  return StringSwitch<OutputKind>(Extension)
      .Case(".bc", OutputKind::Bitcode)
      .Case(".s", OutputKind::Assembly)
      .Case(".o", OutputKind::Object)
      .Default(OutputKind::Text);
}

static Error checkForBackEnd(const Input &In) {
  if (!In.Machine)
    return createStringError("cannot make machine code: the module names no "
                             "known target; give -mtriple and -mcpu");
  if (!tripleOf(*In.M).isAMDGCN())
    return Error::success();
  StringRef Processor = In.Machine->getTargetCPU();
  bool HasPlaceholders = false;
  for (const Function &F : *In.M) {
    StringRef Own = F.isDeclaration() ? "" : namedProcessor(F);
    if (findGpu(Own) && !llvmHasProcessor(Own))
      return createStringError("cannot make machine code: " +
                               needsNewerLLVM(Own));
    if (!Own.empty() && Own != Processor)
      return createStringError(
          "cannot make machine code: function " + quoted(F.getName()) +
          " is for processor " + quoted(Own) +
          ", which is unknown or is not that of the rest of the module");
    HasPlaceholders |= any_of(instructions(F), [](const Instruction &Inst) {
      return isa<CallBase>(Inst) && isPlaceholder(cast<CallBase>(Inst));
    });
  }
  if (!llvmHasProcessor(Processor))
    return createStringError("cannot make machine code: no processor is named; "
                             "give -mcpu (such as -mcpu=gfx942)");
  if (HasPlaceholders)
    return createStringError(
        "cannot make machine code: markers are not lowered, and would trace "
        "nothing; add -sqtt-late");
  return Error::success();
}

static Error compile(Input &In, OutputKind Kind, raw_pwrite_stream &OS) {
  if (Error Why = checkForBackEnd(In))
    return Why;
  Triple TT = tripleOf(*In.M);
  In.M->setDataLayout(In.Machine->createDataLayout());
  legacy::PassManager Passes;
  Passes.add(new TargetLibraryInfoWrapperPass(TT));
  addRuntimeLibraryInfo(Passes, TT);
  if (In.Machine->addPassesToEmitFile(Passes, OS, nullptr,
                                      Kind == OutputKind::Object
                                          ? CodeGenFileType::ObjectFile
                                          : CodeGenFileType::AssemblyFile))
    return createStringError("this target cannot write that kind of file");
  Passes.run(*In.M);
  return Error::success();
}

Expected<SmallString<0>> sqtt::render(Input &In, OutputKind Kind) {
  SmallString<0> Bytes;
  raw_svector_ostream OS(Bytes);
  if (Kind == OutputKind::Text)
    In.M->print(OS, nullptr);
  else if (Kind == OutputKind::Bitcode)
    WriteBitcodeToFile(*In.M, OS, /*ShouldPreserveUseListOrder=*/true);
  else if (Error Why = compile(In, Kind, OS))
    return createFileError(In.M->getModuleIdentifier(), std::move(Why));
  return Bytes;
}
