//===- MlirDriver.cpp - sqtt-opt on MLIR ----------------------------------===//

#include "Invocation.h"
#include "Support/OutputFile.h"
#include "mlir/InitAllDialects.h"
#include "mlir/InitAllExtensions.h"
#include "mlir/InitAllPasses.h"
#include "mlir/Target/LLVMIR/Dialect/All.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "sqtt/Conversion/Passes.h"
#include "sqtt/Transforms/CommandLine.h"

using namespace llvm;
using namespace sqtt;

/// MLIR recurses over regions, on threads with ordinary stacks, and in
/// quadratic time.
static Error checkNesting(MemoryBufferRef Source) {
  constexpr int MaxDepth = 1000;
  StringRef Text = Source.getBuffer();
  int Depth = 0;
  bool InString = false;
  for (size_t At = 0; At < Text.size() && !Text.starts_with("ML\xEFR"); ++At) {
    char C = Text[At];
    InString ^= C == '"';
    if (InString)
      At += C == '\\';
    else if (Text.substr(At).starts_with("//"))
      At = std::min(Text.find('\n', At), Text.size());
    else
      Depth += (C == '{') - (C == '}');
    if (Depth > MaxDepth)
      return createFileError(
          Source.getBufferIdentifier(),
          createStringError("regions nest more than %d deep", MaxDepth));
  }
  return Error::success();
}

int sqtt::runOnMlir(Invocation &Call) {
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

  int Argc = Call.Arguments.size();
  char **Argv = const_cast<char **>(Call.Arguments.data());
  std::string InputPath, OutputPath;
  std::tie(InputPath, OutputPath) = mlir::registerAndParseCLIOptions(
      Argc, Argv, "mlir-opt with the sqtt dialect and its passes\n", Registry);
  auto Config = mlir::MlirOptMainConfig::createFromCLOptions();
  if (Config.shouldShowDialects() || Config.shouldListPasses())
    return mlir::asMainReturnCode(
        mlir::MlirOptMain(Argc, Argv, InputPath, OutputPath, Registry));

  // MLIR's own main would empty the output file before it knows that it will
  // succeed.
  return Call.process(InputPath, [&](MemoryBufferRef Source) -> Expected<bool> {
    if (Error Why = Call.checkOutputs(FileKind::IRText))
      return Why;
    if (Error Why = checkNesting(Source))
      return Why;
    std::string Result;
    raw_string_ostream OS(Result);
    bool Succeeded = succeeded(mlir::MlirOptMain(
        OS, MemoryBuffer::getMemBuffer(Source), Registry, Config));
    if (Succeeded || OutputPath == "-")
      if (Error Why = writeOutput(OutputPath, Result))
        return Why;
    return Succeeded;
  });
}
