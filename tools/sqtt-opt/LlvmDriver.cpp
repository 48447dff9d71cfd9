//===- LlvmDriver.cpp - sqtt-opt on LLVM IR -------------------------------===//

#include "Driver/Output.h"
#include "Driver/Pipeline.h"
#include "Invocation.h"
#include "Messages.h"
#include "Support/AnyCaseParser.h"
#include "Support/OutputFile.h"
#include "sqtt/Transforms/CommandLine.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/LLVMRemarkStreamer.h"
#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/StringSaver.h"
#include "llvm/Support/SystemUtils.h"
#include <map>

using namespace llvm;
using namespace sqtt;

namespace {
/// Its flags exist only while it does, since MLIR has some of the same names.
class LlvmDriver {
public:
  LlvmDriver();
  Expected<bool> process(const Invocation &Call, MemoryBufferRef Source);
  const std::string &inputPath() const { return InputPath; }

private:
  std::vector<std::string> stepsInOrder(const Registration &How);
  Expected<OutputKind> chosenOutputKind();

  BumpPtrAllocator Storage;
  StringSaver Names{Storage};
  /// Held back, so that a failure leaves an earlier file of remarks alone.
  std::string Remarks;
  raw_string_ostream RemarkStream{Remarks};

  cl::OptionCategory FileCategory{"Input and output"};
  cl::OptionCategory MarkerCategory{"Markers and profiles"};
  cl::OptionCategory PassCategory{"Passes"};

  cl::opt<std::string> InputPath{cl::Positional, cl::init("-"),
                                 cl::desc("<.ll, .bc or .mlir file>"),
                                 cl::cat(FileCategory)};
  cl::opt<std::string> OutputPath{
      "o", cl::init("-"), cl::value_desc("file"), cl::cat(FileCategory),
      cl::desc("Output file; .bc, .s and .o choose its kind")};
  cl::opt<bool> AsText{"S", cl::desc("Write IR as text"),
                       cl::cat(FileCategory)};
  EnumFlag<OutputKind> FileType{
      "filetype", cl::desc("The kind of output"), cl::cat(FileCategory),
      cl::values(clEnumValN(OutputKind::Text, "ll", "IR as text (the default)"),
                 clEnumValN(OutputKind::Bitcode, "bc", "Bitcode"),
                 clEnumValN(OutputKind::Assembly, "asm", "Assembly"),
                 clEnumValN(OutputKind::Object, "obj", "An object file"))};
  cl::opt<bool> NoOutput{"disable-output", cl::desc("Write nothing"),
                         cl::cat(FileCategory)};
  cl::opt<std::string> Processor{
      "mcpu", cl::value_desc("gfx942"), cl::cat(FileCategory),
      cl::desc("The processor of functions that name none")};
  cl::list<std::string> Features{
      "mattr", cl::CommaSeparated, cl::value_desc("+wavefrontsize64,..."),
      cl::desc("Features to add to every function"), cl::cat(FileCategory)};
  cl::opt<std::string> TripleName{"mtriple", cl::value_desc("triple"),
                                  cl::desc("Replace the module's triple"),
                                  cl::cat(FileCategory)};
  cl::opt<std::string> RemarksPath{
      "pass-remarks-output", cl::value_desc("file"),
      cl::desc("Write all remarks to a YAML file"), cl::cat(FileCategory)};

  OptionFlags MarkerFlags{MarkerCategory};

  cl::list<const PassDescription *> PassFlags{
      cl::desc("These run in the order given:"), cl::cat(PassCategory)};
  cl::list<std::string> Pipelines{
      "passes", cl::value_desc("pipeline"), cl::cat(PassCategory),
      cl::desc("Passes in the syntax of opt, LLVM's own too")};
  cl::opt<bool> VerifyEach{"verify-each", cl::cat(PassCategory),
                           cl::desc("Verify the module after each pass")};
};
} // namespace

constexpr StringLiteral Overview =
    "Plants AMD thread-trace (SQTT) markers in LLVM IR.\n\n"
    "  sqtt-opt -sqtt-early -O3 -sqtt-late -mcpu=gfx942 in.ll -o out.o\n\n"
    "A flag wins over a pass parameter, and that over the variable in [ ].\n"
    "-pass-remarks-missed=sqtt reports each site that is skipped.\n"
    "If built with MLIR, it also has mlir-opt's flags: see --mlir --help.\n";

/// Passes whose flags are also those of options, and the options' names.
constexpr std::pair<StringLiteral, StringLiteral> ProfileSteps[] = {
    {"sqtt-profile-generate", "generate"}, {"sqtt-profile-use", "file"}};

LlvmDriver::LlvmDriver() {
  static constexpr PassDescription Levels[] = {
      {"default<O0>", "LLVM's pipeline without optimisation"},
      {"default<O1>", "LLVM's optimiser, level 1"},
      {"default<O2>", "LLVM's optimiser, level 2"},
      {"default<O3>", "LLVM's optimiser, level 3"},
      {"default<Os>", "LLVM's optimiser, for small code"},
      {"default<Oz>", "LLVM's optimiser, for the smallest code"}};
  for (const PassDescription &Pass :
       concat<const PassDescription>(passDescriptions(), ArrayRef(Levels))) {
    if (is_contained(make_first_range(ProfileSteps), Pass.Name))
      continue;
    StringRef Flag = Pass.Name.rtrim('>');
    if (Flag.consume_front("print<sqtt-"))
      Flag = Names.save("sqtt-print-" + Flag);
    Flag.consume_front("default<");
    PassFlags.getParser().addLiteralOption(Flag, &Pass, Pass.Help);
  }
  cl::HideUnrelatedOptions({&FileCategory, &MarkerCategory, &PassCategory});
}

std::vector<std::string> LlvmDriver::stepsInOrder(const Registration &How) {
  std::map<unsigned, std::string> ByPosition;
  for (auto [Index, Pass] : enumerate(PassFlags))
    ByPosition[PassFlags.getPosition(Index)] = Pass->Name;
  for (auto [Index, Text] : enumerate(Pipelines))
    if (!Text.empty())
      ByPosition[Pipelines.getPosition(Index)] = Text;
  // Asked for by a variable, such a pass comes first, unless it has a place.
  Options Opts = How.Overrides;
  Opts.fillFrom(How.Defaults);
  for (auto [Pass, Option] : ProfileSteps) {
    unsigned Position = MarkerFlags.position(Option);
    bool IsOn = Option == "generate" ? *Opts.ProfileGenerate
                                     : Position || !Opts.ProfileFile->empty();
    if (IsOn && none_of(Pipelines, [Name = Pass](StringRef Text) {
          return Text.contains(Name);
        }))
      ByPosition[Position] = Pass;
  }
  auto Steps = make_second_range(ByPosition);
  return {Steps.begin(), Steps.end()};
}

Expected<OutputKind> LlvmDriver::chosenOutputKind() {
  if (AsText && FileType.getNumOccurrences() && FileType != OutputKind::Text)
    return createStringError("-S conflicts with -filetype");
  if (AsText || FileType.getNumOccurrences())
    return FileType.getValue();
  return outputKindFor(OutputPath);
}

/// Machine code can be made again, but IR may be the only copy, so a file that
/// is named as IR is replaced only by IR in the same form.
static SmallVector<FileKind> replaceableBy(OutputKind Kind, StringRef Path) {
  SmallVector<FileKind> Kinds{FileKind::Object, FileKind::Assembly};
  if (Kind == OutputKind::Text)
    Kinds.push_back(FileKind::IRText);
  if (Kind == OutputKind::Bitcode || !Path.ends_with_insensitive(".bc"))
    Kinds.push_back(FileKind::Bitcode);
  return Kinds;
}

Expected<bool> LlvmDriver::process(const Invocation &Call,
                                   MemoryBufferRef Source) {
  Registration How;
  How.ExtendDefaultPipelines = false;
  How.Overrides = MarkerFlags.read();
  How.Defaults = readEnvironment(How.Overrides);
  for (const Options *Given : {&How.Overrides, &How.Defaults})
    if (!Given->Problem.empty())
      return createStringError(Given->Problem);
  Expected<OutputKind> Kind = chosenOutputKind();
  if (!Kind)
    return Kind.takeError();
  if (!NoOutput && OutputPath == "-" && outs().is_displayed() &&
      is_contained({OutputKind::Bitcode, OutputKind::Object}, *Kind))
    return createStringError("binary output needs -o or a pipe");
  if (Error Why = Call.checkOutputs(replaceableBy(*Kind, OutputPath)))
    return Why;

  // Freeing a large module piece by piece takes long, and the process is
  // ending.
  LLVMContext &Context = *new LLVMContext;
  BuryPointer(&Context);
  Context.setDiagnosticHandler(
      std::make_unique<MessagePrinter>(Source.getBufferIdentifier()),
      /*RespectFilters=*/true);
  auto HasFailed = [&] { return Context.getDiagHandlerPtr()->HasErrors; };
  if (!RemarksPath.empty())
    cantFail(setupLLVMOptimizationRemarks(Context, RemarkStream, "", "yaml",
                                          /*RemarksWithHotness=*/false));

  Expected<Input> In =
      readInput(Source, {TripleName, Processor, join(Features, ",")}, Context);
  if (!In)
    return In.takeError();
  if (Error Why = runPipeline(*In, stepsInOrder(How), How, VerifyEach))
    return Why;
  if (!NoOutput && !HasFailed()) {
    Expected<SmallString<0>> Bytes = render(*In, *Kind);
    if (!Bytes)
      return Bytes.takeError();
    if (!HasFailed())
      if (Error Why = writeOutput(OutputPath, *Bytes))
        return Why;
  }
  if (!RemarksPath.empty() && !HasFailed())
    if (Error Why = writeOutput(RemarksPath, Remarks))
      return Why;
  BuryPointer(std::move(In->M));
  return !HasFailed();
}

int sqtt::runOnLlvm(Invocation &Call) {
  LlvmDriver Driver;
  cl::ParseCommandLineOptions(Call.Arguments.size(), Call.Arguments.data(),
                              Overview);
  return Call.process(Driver.inputPath(), [&](MemoryBufferRef Source) {
    return Driver.process(Call, Source);
  });
}
