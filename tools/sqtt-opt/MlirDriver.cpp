//===- MlirDriver.cpp - sqtt-opt on MLIR ----------------------------------===//

#include "Driver/CrashGuard.h"
#include "Invocation.h"
#include "Support/Files/OutputFile.h"
#include "Support/ProgressLine.h"
#include "mlir/InitAllDialects.h"
#include "mlir/InitAllExtensions.h"
#include "mlir/InitAllPasses.h"
#include "mlir/Target/LLVMIR/Dialect/All.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "sqtt/Conversion/Passes.h"
#include "sqtt/Transforms/CommandLine.h"

using namespace llvm;
using namespace sqtt;

/// Refuses regions that nest very deeply. MLIR recurses over them on threads
/// with ordinary stacks, and takes quadratic time.
static Error checkNesting(MemoryBufferRef Source) {
  constexpr int MaxDepth = 1000;
  StringRef Text = Source.getBuffer();
  int Depth = 0;
  bool InString = false;
  for (size_t Offset = 0; Offset < Text.size() && !Text.starts_with("ML\xEFR");
       ++Offset) {
    char C = Text[Offset];
    InString ^= C == '"';
    if (InString)
      Offset += C == '\\';
    else if (Text.substr(Offset).starts_with("//"))
      Offset = std::min(Text.find('\n', Offset), Text.size());
    else
      Depth += (C == '{') - (C == '}');
    if (Depth > MaxDepth)
      return createFileError(
          Source.getBufferIdentifier(),
          createStringError("regions nest more than %d deep", MaxDepth));
  }
  return Error::success();
}

int sqtt::runOnMlir(Invocation &Run) {
  cl::OptionCategory Category("SQTT marker options");
  OptionFlags Flags(Category);
  mlir::registerAllPasses();
  registerMlirPasses([&] {
    Options Overrides = Flags.read();
    return MarkerSettings{Overrides, readEnvironment(Overrides)};
  });
  mlir::DialectRegistry Registry;
  mlir::registerAllDialects(Registry);
  mlir::registerAllExtensions(Registry);
  mlir::registerAllGPUToLLVMIRTranslations(Registry);
  registerDialect(Registry);

  int Argc = Run.Arguments.size();
  char **Argv = const_cast<char **>(Run.Arguments.data());
  std::string InputPath, OutputPath;
  std::tie(InputPath, OutputPath) = mlir::registerAndParseCLIOptions(
      Argc, Argv,
      "mlir-opt with the sqtt dialect and its passes.\n\n"
      "  sqtt-opt kernel.mlir -convert-sqtt-to-llvm -o marked.mlir\n",
      Registry);
  auto Config = mlir::MlirOptMainConfig::createFromCLOptions();
  if (Config.shouldShowDialects() || Config.shouldListPasses())
    return mlir::asMainReturnCode(
        mlir::MlirOptMain(Argc, Argv, InputPath, OutputPath, Registry));

  // MLIR's own main would empty the output file before it knows that it will
  // succeed.
  MemoryBufferRef Source = Run.readInput(InputPath);
  exitOnError(Run.checkOutputs(FileKind::IRText));
  exitOnError(checkNesting(Source));
  ProgressLine Progress("sqtt-opt");
  Progress.beginStage("compiling");
  initializeTargets();
  std::string Output;
  raw_string_ostream OS(Output);
  bool Succeeded = false;
  exitOnError(runWithCrashGuard(Source, [&] {
    Succeeded = succeeded(mlir::MlirOptMain(
        OS, MemoryBuffer::getMemBuffer(Source), Registry, Config));
  }));
  if (Succeeded || OutputPath == "-")
    exitOnError(writeOutput(OutputPath, Output));
  return Succeeded ? 0 : 1;
}
