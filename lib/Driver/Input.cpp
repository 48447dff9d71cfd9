//===- Input.cpp - Read a module and settle its target --------------------===//

#include "Analysis/CallOrder.h"
#include "Analysis/Places.h"
#include "Driver/Compilation.h"
#include "Support/LLVMVersions.h"
#include "Transforms/Targets.h"
#include "sqtt/Analysis/MarkerSites.h"
#include "sqtt/Transforms/Instrument.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/AsmParser/LLParser.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/AutoUpgrade.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;
using namespace sqtt;

constexpr StringLiteral AmdgpuTriple = "amdgcn-amd-amdhsa";

/// The settings with which machine code is what llc would write.
static TargetOptions llcOptions() {
  TargetOptions Settings;
  Settings.MCOptions.AsmVerbose = true;
  Settings.MCOptions.PreserveAsmComments = true;
  Settings.MCOptions.MCUseDwarfDirectory =
      MCTargetOptions::DefaultDwarfDirectory;
  Settings.UseInitArray = true;
  return Settings;
}

/// Whether \p M has code for AMD GPUs. Some front ends write no triple.
static bool looksLikeAmdgpu(const Module &M) {
  return any_of(M, [](const Function &F) {
    return (isEntryPoint(F) &&
            F.getCallingConv() != CallingConv::SPIR_KERNEL) ||
           F.getName().starts_with("llvm.amdgcn.") || sentinelOperation(F) ||
           namedProcessor(F).starts_with("gfx");
  });
}

static Error invalidIR(const Twine &Location, const Twine &Reason) {
  return createFileError(Location, createStringError("invalid IR: " + Reason));
}

/// Unlike parseAssembly, this does not verify a module with debug information,
/// which must wait until the bridge has seen its intrinsics.
static Expected<std::unique_ptr<Module>>
parseText(MemoryBufferRef Input, LLVMContext &Context,
          DataLayoutCallbackTy ChooseLayout) {
  StringRef Name = Input.getBufferIdentifier(), Original = Input.getBuffer();
  Original.consume_front("\xEF\xBB\xBF"); // The byte order mark.
  std::string Text = VersionBridge::importText(Original, Context);
  SourceMgr Sources;
  Sources.AddNewSourceBuffer(MemoryBuffer::getMemBuffer(Text, Name), SMLoc());
  SMDiagnostic Diag;
  auto M = std::make_unique<Module>(Name, Context);
  if (LLParser(Text, Sources, Diag, M.get(), /*Index=*/nullptr, Context)
          .Run(/*UpgradeDebugInfo=*/false, ChooseLayout))
    return invalidIR(Name + ":" + Twine(Diag.getLineNo()) + ":" +
                         Twine(Diag.getColumnNo() + 1),
                     Diag.getMessage());
  return M;
}

Error Compilation::parse(MemoryBufferRef Input, StringRef DefaultTriple) {
  auto ChooseTriple = [&](StringRef ModuleTriple) {
    if (!Opts.Triple.empty())
      return Triple(Triple::normalize(Opts.Triple));
    return Bridge.importTriple(ModuleTriple.empty() ? DefaultTriple
                                                    : ModuleTriple);
  };
  // The parser needs the layout for alignments and address spaces left unsaid.
  auto ChooseLayout = [&](StringRef ModuleTriple, StringRef ModuleLayout) {
    std::optional<std::string> Layout;
    if (ModuleLayout.empty())
      if (auto Generic =
              createTargetMachine(ChooseTriple(ModuleTriple), "", ""))
        Layout = Generic->createDataLayout().getStringRepresentation();
    return Layout;
  };
  InputIsBitcode = identify_magic(Input.getBuffer()) == file_magic::bitcode;
  if (!InputIsBitcode) {
    if (Error Err = parseText(Input, Context, ChooseLayout).moveInto(M))
      return Err;
  } else if (Error Err =
                 parseBitcodeFile(Input, Context, ParserCallbacks(ChooseLayout))
                     .moveInto(M)) {
    return invalidIR(Input.getBufferIdentifier(), toString(std::move(Err)));
  }
  M->setTargetTriple(tripleArgument(ChooseTriple(tripleOf(*M).str())));
  return Error::success();
}

static Error checkProcessor(StringRef Processor) {
  if (Processor.empty() || llvmHasProcessor(Processor))
    return Error::success();
  if (findGpu(Processor))
    return createStringError("-mcpu: " + needsNewerLLVM(Processor));
  return createStringError("-mcpu: processor " + quoted(Processor) +
                           " is unknown; give a name such as gfx942");
}

/// Checks the wave size that \p Features may ask for against the module.
static Error checkWaveSize(const Module &M, StringRef DefaultProcessor,
                           StringRef Features) {
  bool Is32 = is_contained(split(Features, ','), "+wavefrontsize32");
  bool Is64 = is_contained(split(Features, ','), "+wavefrontsize64");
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
      findGpu(Model ? namedProcessor(*Model) : DefaultProcessor);
  unsigned WaveSize = Is32 ? 32 : 64;
  if (Processor && !Processor->hasWaveSize(WaveSize))
    return createStringError("-mattr: +wavefrontsize" + Twine(WaveSize) +
                             " conflicts with " + StringRef(Processor->Name) +
                             ", whose waves have " +
                             Twine(Processor->defaultWaveSize()) + " lanes");
  return Error::success();
}

void Compilation::setTargetAttributes(StringRef Processor) {
  bool HasWarned = false;
  for (Function &F : *M) {
    if (F.isDeclaration())
      continue;
    StringRef NamedProcessor = namedProcessor(F);
    if (!Processor.empty() && NamedProcessor.empty())
      F.addFnAttr("target-cpu", Processor);
    else if (!Processor.empty() && NamedProcessor != Processor &&
             !std::exchange(HasWarned, true))
      warn("-mcpu=" + Processor + " conflicts with function " +
           quoted(F.getName()) + ", which stays for " + NamedProcessor);
    StringRef Features = F.getFnAttribute("target-features").getValueAsString();
    if (!Features.ends_with(Opts.Features))
      F.addFnAttr(
          "target-features",
          (Features + (Features.empty() ? "" : ",") + Opts.Features).str());
  }
}

Error Compilation::readInput(MemoryBufferRef Input) {
  std::string Processor = StringRef(Opts.Processor).lower();
  bool NamesGpu = StringRef(Processor).starts_with("gfx");
  if (Error Err = parse(Input, NamesGpu ? AmdgpuTriple : StringLiteral("")))
    return Err;
  if (M->getTargetTriple().empty() && looksLikeAmdgpu(*M))
    if (Error Err = parse(Input, AmdgpuTriple))
      return Err;
  Bridge.importIntrinsics(*M);

  // As in LLVM's tools, damaged debug information is dropped with a warning.
  std::string Complaints;
  raw_string_ostream OS(Complaints);
  bool HasBrokenDebugInfo = false;
  if (verifyModule(*M, &OS, &HasBrokenDebugInfo))
    return invalidIR(Input.getBufferIdentifier(), Complaints);
  if (HasBrokenDebugInfo ||
      getDebugMetadataVersionFromModule(*M) != DEBUG_METADATA_VERSION)
    UpgradeDebugInfo(*M);

  Triple TT = tripleOf(*M);
  if (!Opts.Triple.empty() && TT.getArch() == Triple::UnknownArch)
    return createStringError("-mtriple: " + quoted(Opts.Triple) +
                             " names no architecture; AMD GPUs are " +
                             AmdgpuTriple);
  if (!TT.isAMDGCN()) {
    Machine = createTargetMachine(TT, "", "", llcOptions());
    return Error::success();
  }

  if (Error Err = checkProcessor(Processor))
    return Err;
  if (Error Err = checkWaveSize(*M, Processor, Opts.Features))
    return Err;
  setTargetAttributes(Processor);
  if (const Function *Model = findTargetModel(*M))
    Processor = namedProcessor(*Model);
  // The passes report an unknown processor. LLVM would only warn of it.
  Machine =
      createTargetMachine(TT, llvmHasProcessor(Processor) ? Processor : "",
                          Opts.Features, llcOptions());
  return Error::success();
}
