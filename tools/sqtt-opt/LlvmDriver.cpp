//===- LlvmDriver.cpp - sqtt-opt on LLVM IR -------------------------------===//

#include "Invocation.h"
#include "Support/AnyCaseParser.h"
#include "Support/Files/OutputFile.h"
#include "Support/ProgressLine.h"
#include "sqtt/Transforms/CommandLine.h"
#include "sqtt/Transforms/Passes.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/StringSaver.h"
#include <map>

using namespace llvm;
using namespace sqtt;

namespace {
/// The flags for LLVM IR. They are registered only while this object exists,
/// because MLIR has flags with some of the same names.
struct LlvmFlags {
  LlvmFlags();
  Error fill(DriverOptions &Opts);
  std::vector<std::string> pipelineInOrder(const Options &MarkerOpts);
  Expected<OutputKind> outputKind();

  BumpPtrAllocator Allocator;
  StringSaver FlagNames{Allocator};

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
  cl::opt<bool> PortableText{
      "portable-text", cl::cat(FileCategory),
      cl::desc("Write no attribute that needs LLVM 22.1 to be read")};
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
    "Example:\n"
    "  sqtt-opt -sqtt-early -O3 -sqtt-late -mcpu=gfx942 in.ll -o out.o\n\n"
    "A flag wins over a pass parameter, which wins over the variable in [ ].\n"
    "-pass-remarks-missed=sqtt reports each site that is skipped.\n"
    "If built with MLIR, it also has mlir-opt's flags: see --mlir --help.\n";

/// The passes that share their flag with an option, and the option's name.
constexpr std::pair<StringLiteral, StringLiteral> ProfilePasses[] = {
    {"sqtt-profile-generate", "generate"}, {"sqtt-profile-use", "file"}};

LlvmFlags::LlvmFlags() {
  static constexpr PassDescription Levels[] = {
      {"default<O0>", "LLVM's pipeline without optimisation"},
      {"default<O1>", "LLVM's optimiser, level 1"},
      {"default<O2>", "LLVM's optimiser, level 2"},
      {"default<O3>", "LLVM's optimiser, level 3"},
      {"default<Os>", "LLVM's optimiser, for small code"},
      {"default<Oz>", "LLVM's optimiser, for the smallest code"}};
  for (const PassDescription &Pass :
       concat<const PassDescription>(passDescriptions(), ArrayRef(Levels))) {
    if (is_contained(make_first_range(ProfilePasses), Pass.Name))
      continue;
    StringRef Flag = Pass.Name.rtrim('>');
    if (Flag.consume_front("print<sqtt-"))
      Flag = FlagNames.save("sqtt-print-" + Flag);
    Flag.consume_front("default<");
    PassFlags.getParser().addLiteralOption(Flag, &Pass, Pass.Help);
  }
  cl::HideUnrelatedOptions({&FileCategory, &MarkerCategory, &PassCategory});
}

std::vector<std::string> LlvmFlags::pipelineInOrder(const Options &MarkerOpts) {
  std::map<unsigned, std::string> StepsByPosition;
  for (auto [Index, Pass] : enumerate(PassFlags))
    StepsByPosition[PassFlags.getPosition(Index)] = Pass->Name;
  for (auto [Index, Text] : enumerate(Pipelines))
    if (!Text.empty())
      StepsByPosition[Pipelines.getPosition(Index)] = Text;
  // A profile pass runs where its flag stands, unless -passes places it.
  for (auto [Pass, Option] : ProfilePasses) {
    unsigned Position = MarkerFlags.position(Option);
    bool IsOff = Option == "generate" && !*MarkerOpts.ProfileGenerate;
    if (Position && !IsOff && none_of(Pipelines, [Name = Pass](StringRef Text) {
          return Text.contains(Name);
        }))
      StepsByPosition[Position] = Pass;
  }
  auto Steps = make_second_range(StepsByPosition);
  return {Steps.begin(), Steps.end()};
}

Expected<OutputKind> LlvmFlags::outputKind() {
  if (AsText && FileType.getNumOccurrences() && FileType != OutputKind::Text)
    return createStringError("-S conflicts with -filetype");
  if (AsText)
    return OutputKind::Text;
  if (FileType.getNumOccurrences())
    return FileType.getValue();
  std::string Extension = sys::path::extension(OutputPath).lower();
  if (Extension == ".hsaco" || Extension == ".co")
    return createFileError(
        OutputPath,
        createStringError("a code object needs a link: write an object (.o), "
                          "then run ld.lld -shared on it"));
  return StringSwitch<OutputKind>(Extension)
      .Case(".bc", OutputKind::Bitcode)
      .Case(".s", OutputKind::Assembly)
      .Case(".o", OutputKind::Object)
      .Default(OutputKind::Text);
}

Error LlvmFlags::fill(DriverOptions &Opts) {
  Opts.Triple = TripleName;
  Opts.Processor = Processor;
  Opts.Features = join(Features, ",");
  Opts.Overrides = MarkerFlags.read();
  Opts.Defaults = readEnvironment(Opts.Overrides);
  for (const Options *MarkerOpts : {&Opts.Overrides, &Opts.Defaults})
    if (!MarkerOpts->Problem.empty())
      return createStringError(MarkerOpts->Problem);
  Opts.Pipeline = pipelineInOrder(Opts.Overrides);
  Opts.VerifyEach = VerifyEach;
  Opts.PortableText = PortableText;
  Opts.CollectRemarks = !RemarksPath.empty();
  Opts.LeakModule = true;
  return outputKind().moveInto(Opts.Output);
}

/// The kinds of file that an output of \p Kind may replace. Machine code can be
/// made again, but IR may be the only copy, so a file that is named as IR is
/// replaced only by IR in the same form.
static SmallVector<FileKind> replaceableBy(OutputKind Kind, StringRef Path) {
  SmallVector<FileKind> Kinds{FileKind::Object, FileKind::Assembly};
  if (Kind == OutputKind::Text)
    Kinds.push_back(FileKind::IRText);
  if (Kind == OutputKind::Bitcode || !Path.ends_with_insensitive(".bc"))
    Kinds.push_back(FileKind::Bitcode);
  return Kinds;
}

int sqtt::runOnLlvm(Invocation &Run) {
  LlvmFlags Flags;
  cl::ParseCommandLineOptions(Run.Arguments.size(), Run.Arguments.data(),
                              Overview);
  MemoryBufferRef Input = Run.readInput(Flags.InputPath);
  DriverOptions Opts;
  exitOnError(Flags.fill(Opts));
  exitOnError(Run.checkOutputs(replaceableBy(Opts.Output, Flags.OutputPath)));
  if (Flags.NoOutput)
    Opts.Output = OutputKind::None;
  if (Flags.OutputPath == "-" && outs().is_displayed() &&
      is_contained({OutputKind::Bitcode, OutputKind::Object}, Opts.Output))
    exitOnError(createStringError("binary output needs -o or a pipe"));

  ProgressLine Progress("sqtt-opt");
  Progress.beginStage("compiling");
  DriverResult Result = runDriver(Input, Opts);
  for_each(Result.Messages, printMessage);
  if (Result.hasErrors())
    exitWithFailure();
  if (!Flags.NoOutput)
    exitOnError(writeOutput(Flags.OutputPath, Result.Output));
  if (Opts.CollectRemarks)
    exitOnError(writeOutput(Flags.RemarksPath, Result.Remarks));
  return 0;
}
