//===- Output.cpp - Write a module as IR or as machine code ---------------===//

#include "Analysis/Places.h"
#include "Driver/Compilation.h"
#include "Support/LLVMVersions.h"
#include "Transforms/Targets.h"
#include "sqtt/Analysis/MarkerSites.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/LegacyPassManager.h"

using namespace llvm;
using namespace sqtt;

static Error cannotCompile(const Twine &Reason) {
  return createStringError("cannot make machine code: " + Reason);
}

Error Compilation::checkForBackEnd() const {
  if (!Machine)
    return cannotCompile(
        "the module names no known target; give -mtriple and -mcpu");
  if (!Bridge.unknownIntrinsic().empty())
    return cannotCompile("LLVM " LLVM_VERSION_STRING " has no intrinsic " +
                         quoted(Bridge.unknownIntrinsic()) +
                         " with these operands; write IR instead, and compile "
                         "it with the LLVM that made the input");
  if (!tripleOf(*M).isAMDGCN())
    return Error::success();
  StringRef Processor = Machine->getTargetCPU();
  bool HasPlaceholders = false;
  for (const Function &F : *M) {
    StringRef NamedProcessor = F.isDeclaration() ? "" : namedProcessor(F);
    if (findGpu(NamedProcessor) && !llvmHasProcessor(NamedProcessor))
      return cannotCompile(needsNewerLLVM(NamedProcessor));
    if (!NamedProcessor.empty() && NamedProcessor != Processor)
      return cannotCompile(
          "function " + quoted(F.getName()) + " is for processor " +
          quoted(NamedProcessor) +
          ", which is unknown or is not that of the rest of the module");
    HasPlaceholders |= any_of(instructions(F), [](const Instruction &Inst) {
      return isa<CallBase>(Inst) && isPlaceholder(cast<CallBase>(Inst));
    });
  }
  if (!llvmHasProcessor(Processor))
    return cannotCompile(
        "no processor is named; give -mcpu (such as -mcpu=gfx942)");
  if (HasPlaceholders)
    return cannotCompile(
        "markers are not lowered, and would trace nothing; add -sqtt-late");
  return Error::success();
}

Error Compilation::emitMachineCode(raw_pwrite_stream &OS) {
  if (Error Err = checkForBackEnd())
    return Err;
  Triple TT = tripleOf(*M);
  M->setDataLayout(Machine->createDataLayout());
  legacy::PassManager Passes;
  Passes.add(new TargetLibraryInfoWrapperPass(TT));
  addRuntimeLibraryInfo(Passes, TT);
  if (Machine->addPassesToEmitFile(Passes, OS, nullptr,
                                   Opts.Output == OutputKind::Object
                                       ? CodeGenFileType::ObjectFile
                                       : CodeGenFileType::AssemblyFile))
    return createStringError("this target cannot write that kind of file");
  Passes.run(*M);
  return Error::success();
}

Expected<std::string> Compilation::writeOutput() {
  OutputKind Kind = Opts.Output;
  if (Kind == OutputKind::SameAsInput)
    Kind = InputIsBitcode ? OutputKind::Bitcode : OutputKind::Text;
  SmallString<0> Bytes;
  raw_svector_ostream OS(Bytes);
  if (Kind == OutputKind::Text) {
    Bridge.exportModule(*M);
    M->print(OS, nullptr);
    if (Opts.PortableText)
      return VersionBridge::dropNewAttributes(Bytes);
  } else if (Kind == OutputKind::Bitcode) {
    Bridge.exportModule(*M);
    WriteBitcodeToFile(*M, OS, /*ShouldPreserveUseListOrder=*/true);
  } else if (Kind != OutputKind::None) {
    if (Error Err = emitMachineCode(OS))
      return createFileError(M->getModuleIdentifier(), std::move(Err));
  }
  return std::string(Bytes);
}
