//===- Input.cpp - Read a module and settle its target --------------------===//

#include "Driver/Input.h"
#include "Analysis/CallOrder.h"
#include "Analysis/Places.h"
#include "Driver/Messages.h"
#include "Support/LLVMVersions.h"
#include "Transforms/Targets.h"
#include "sqtt/Analysis/MarkerSites.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Verifier.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;
using namespace sqtt;

constexpr StringLiteral DefaultTriple = "amdgcn-amd-amdhsa";

static std::unique_ptr<TargetMachine>
createMachine(const Triple &TT, StringRef Processor, StringRef Features) {
  std::string Ignored;
  const llvm::Target *Backend =
      TargetRegistry::lookupTarget(tripleArgument(TT), Ignored);
  if (!Backend)
    return nullptr;
  TargetOptions Settings;
  Settings.MCOptions.AsmVerbose = true;
  Settings.MCOptions.PreserveAsmComments = true;
  Settings.MCOptions.MCUseDwarfDirectory =
      MCTargetOptions::DefaultDwarfDirectory;
  Settings.UseInitArray = true;
  return std::unique_ptr<TargetMachine>(Backend->createTargetMachine(
      tripleArgument(TT), Processor, Features, Settings, std::nullopt));
}

/// Some front ends write no triple.
static bool looksLikeAmdgpu(const Module &M) {
  return any_of(M, [](const Function &F) {
    return (isEntryPoint(F) &&
            F.getCallingConv() != CallingConv::SPIR_KERNEL) ||
           F.getName().starts_with("llvm.amdgcn.") || sentinelOperation(F) ||
           namedProcessor(F).starts_with("gfx");
  });
}

static Expected<std::unique_ptr<Module>> parse(MemoryBufferRef Buffer,
                                               StringRef GivenTriple,
                                               StringRef FallbackTriple,
                                               LLVMContext &Context) {
  auto TripleFor = [&](StringRef Own) {
    if (!GivenTriple.empty())
      return Triple(Triple::normalize(GivenTriple));
    return Triple(Own.empty() ? FallbackTriple : Own);
  };
  // The parser needs the layout for alignments and address spaces left unsaid.
  auto LayoutFor = [&](StringRef Own, StringRef Layout) {
    std::optional<std::string> Computed;
    if (Layout.empty())
      if (auto Machine = createMachine(TripleFor(Own), "", ""))
        Computed = Machine->createDataLayout().getStringRepresentation();
    return Computed;
  };
  SMDiagnostic Problem;
  std::unique_ptr<Module> M =
      parseIR(Buffer, Problem, Context, ParserCallbacks(LayoutFor));
  if (M) {
    M->setTargetTriple(tripleArgument(TripleFor(tripleOf(*M).str())));
    return M;
  }
  std::string Place = Buffer.getBufferIdentifier().str();
  if (Problem.getLineNo() > 0)
    Place += ":" + itostr(Problem.getLineNo()) + ":" +
             itostr(Problem.getColumnNo() + 1);
  return createFileError(
      Place, createStringError("invalid IR: " + Problem.getMessage()));
}

static Error checkFlags(const Module &M, const TargetFlags &Flags) {
  if (findGpu(Flags.Processor) && !llvmHasProcessor(Flags.Processor))
    return createStringError("-mcpu: " + needsNewerLLVM(Flags.Processor));
  if (!Flags.Processor.empty() && !llvmHasProcessor(Flags.Processor))
    return createStringError("-mcpu: processor " + quoted(Flags.Processor) +
                             " is unknown; give a name such as gfx942");
  auto Features = split(Flags.Features, ',');
  bool Is32 = is_contained(Features, "+wavefrontsize32");
  bool Is64 = is_contained(Features, "+wavefrontsize64");
  if (!Is32 && !Is64)
    return Error::success();
  if (Is32 && Is64)
    return createStringError(
        "-mattr: +wavefrontsize32 conflicts with +wavefrontsize64");
  for (const Function &F : M)
    if (isEntryPoint(F) &&
        F.getFnAttribute("target-features")
            .getValueAsString()
            .contains(Is32 ? "+wavefrontsize64" : "+wavefrontsize32"))
      return createStringError("-mattr conflicts with function " +
                               quoted(F.getName()) +
                               ", which was compiled for the other wave size");
  const Function *Model = findTargetModel(M);
  const Gpu *Processor =
      findGpu(Model ? namedProcessor(*Model) : Flags.Processor);
  unsigned Size = Is32 ? 32 : 64;
  if (Processor && !Processor->hasWaveSize(Size))
    return createStringError("-mattr: +wavefrontsize" + Twine(Size) +
                             " conflicts with " + StringRef(Processor->Name) +
                             ", whose waves have " +
                             Twine(Processor->defaultWaveSize()) + " lanes");
  return Error::success();
}

static void applyFlags(Module &M, const TargetFlags &Flags) {
  bool HasWarned = false;
  for (Function &F : M) {
    if (F.isDeclaration())
      continue;
    StringRef Own = namedProcessor(F);
    if (!Flags.Processor.empty() && Own.empty())
      F.addFnAttr("target-cpu", Flags.Processor);
    else if (!Flags.Processor.empty() && Own != Flags.Processor &&
             !std::exchange(HasWarned, true))
      warn(M, "-mcpu=" + Flags.Processor + " conflicts with function " +
                  quoted(F.getName()) + ", which stays for " + Own);
    if (Flags.Features.empty())
      continue;
    StringRef Old = F.getFnAttribute("target-features").getValueAsString();
    if (!Old.ends_with(Flags.Features))
      F.addFnAttr("target-features",
                  (Old + (Old.empty() ? "" : ",") + Flags.Features).str());
  }
}

Expected<Input> sqtt::readInput(MemoryBufferRef Buffer,
                                const TargetFlags &Given,
                                LLVMContext &Context) {
  TargetFlags Flags = Given;
  Flags.Processor = StringRef(Given.Processor).lower();
  Input Result;
  bool NamesGpu = StringRef(Flags.Processor).starts_with("gfx");
  if (Error Why = parse(Buffer, Flags.Triple,
                        NamesGpu ? DefaultTriple : StringLiteral(""), Context)
                      .moveInto(Result.M))
    return Why;
  if (Result.M->getTargetTriple().empty() && looksLikeAmdgpu(*Result.M))
    if (Error Why =
            parse(Buffer, DefaultTriple, "", Context).moveInto(Result.M))
      return Why;

  Module &M = *Result.M;
  std::string Complaints;
  raw_string_ostream OS(Complaints);
  if (verifyModule(M, &OS))
    return createFileError(Buffer.getBufferIdentifier(),
                           createStringError("invalid IR: " + Complaints));
  Triple TT = tripleOf(M);
  if (!Flags.Triple.empty() && TT.getArch() == Triple::UnknownArch)
    return createStringError("-mtriple: " + quoted(Flags.Triple) +
                             " names no architecture; AMD GPUs are " +
                             DefaultTriple);
  if (!TT.isAMDGCN()) {
    Result.Machine = createMachine(TT, "", "");
    return Result;
  }

  if (Error Why = checkFlags(M, Flags))
    return Why;
  applyFlags(M, Flags);
  const Function *Model = findTargetModel(M);
  StringRef Processor = Model ? namedProcessor(*Model) : Flags.Processor;
  // The passes report an unknown one; LLVM would only ignore it, noisily.
  if (!llvmHasProcessor(Processor))
    Processor = "";
  Result.Machine = createMachine(TT, Processor, Flags.Features);
  return Result;
}
