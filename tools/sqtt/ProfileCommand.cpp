//===- ProfileCommand.cpp - sqtt profile ----------------------------------===//

#include "Commands.h"
#include "PGO/FeedbackReport.h"
#include "PGO/Samples.h"
#include "Selection.h"
#include "Support/OutputFile.h"
#include "Support/Text.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace sqtt;

#define OWN cl::sub(commands().Profile), cl::cat(commands().Options)
static cl::opt<std::string>
    OutputPath("o", cl::value_desc("file"),
               cl::desc("Write a profile for the compiler"), OWN);
static cl::opt<bool> AssumeDeclarations(
    "assume-declarations",
    cl::desc("Take a function's first line for its declaration, as in Triton"),
    OWN);
#undef OWN

namespace {
/// What is said besides the feedback itself.
struct Outcome {
  Feedback Data;
  std::string Heading, Advice;
  json::Object Fields;
};
} // namespace

static bool isDump(const std::string &Path) {
  if (StringRef(Path).ends_with(".sqttprof"))
    return true;
  if (!sys::fs::is_regular_file(Path))
    return false;
  auto File = MemoryBuffer::getFileSlice(Path, ProfileMagic.size(), 0);
  return File && (*File)->getBuffer() == StringRef(ProfileMagic);
}

static Error writeProfile(function_ref<Error(raw_ostream &)> Write) {
  if (OutputPath == "-" && outs().is_displayed())
    return createStringError(
        "a profile is binary, and not for a terminal; name a file with -o");
  return OutputPath.empty() ? Error::success() : writeOutput(OutputPath, Write);
}

static Error convertDumps(ArrayRef<std::string> Paths, Outcome &Out) {
  OverwriteGuard Guard;
  for (const std::string &Path : Paths)
    Guard.addInput(Path);
  if (Error Why = Guard.checkOutput(OutputPath))
    return Why;
  CounterProfile Counters;
  for (const std::string &Path : Paths) {
    if (!isDump(Path))
      return createFileError(
          Path,
          createStringError(
              "it is no dump of counters, and dumps and captures do not mix"));
    if (Error Why = Counters.addDump(Path))
      return Why;
  }
  std::vector<CountedFunction> Functions = Counters.bySource();
  for (const CountedFunction &Own : Functions)
    Out.Data.add(Own);
  Out.Heading = formatv("Counters of {0}, from {1}.",
                        counted(Functions.size(), "function"),
                        counted(Paths.size(), "dump"));
  if (Counters.SampleBits)
    Out.Heading +=
        formatv(" They are estimates, scaled up from one work-group in {0}.",
                1U << Counters.SampleBits);
  Out.Fields["sample_bits"] = Counters.SampleBits;
  Out.Advice = "Compile as before, with SQTT_PROFILE_USE=" + OutputPath +
               " in place of SQTT_PROFILE_GENERATE.";
  return writeProfile([&](raw_ostream &OS) {
    Counters.write(OS);
    return Error::success();
  });
}

static Error convertCaptures(Outcome &Out) {
  Expected<Selection> Chosen = Selection::fromFlags();
  if (!Chosen)
    return Chosen.takeError();
  if (Error Why = Chosen->checkOutput(OutputPath))
    return Why;
  if (Error Why = Chosen->checkNotEmpty())
    return Why;
  ProfileOptions Options{Chosen->Decode, {}, /*Exposed=*/false, /*Loops=*/true};
  SampleProfile Samples(AssumeDeclarations);
  uint64_t Waves = 0;
  bool HasDamagedLines = false;
  if (Error Why = Chosen->forEach(1, [&](Capture &TheCapture) -> Error {
        DispatchProfile Data = profileDispatch(TheCapture, Options);
        printDiagnosticsToStderr(Data.Info);
        Waves += Data.Info.Waves.Traced;
        Out.Data.add(Data);
        HasDamagedLines |= !TheCapture.code().debugInfoDiagnostics().empty();
        return Samples.add(Data);
      }))
    return Why;
  if (!Samples.CountedRecords)
    return createFileError(
        namesFromFlags().Paths.front(),
        createStringError(HasDamagedLines ? "its debug information is damaged"
                          : Samples.RecordsWithoutLine
                              ? "its code has no line tables. Compile with "
                                "-gline-tables-only -fdebug-info-for-profiling"
                              : "it has no traced instruction with a pc"));
  Out.Heading = formatv("Samples from {0}: {1}. Left out: {2:N} without a pc, "
                        "and {3:N} without a line.",
                        counted(Waves, "traced wave"),
                        counted(Samples.CountedRecords, "instruction"),
                        Samples.RecordsWithoutPc, Samples.RecordsWithoutLine);
  Out.Fields = json::Object{{"waves_covered", Waves},
                            {"instruction_records", Samples.CountedRecords},
                            {"without_pc", Samples.RecordsWithoutPc},
                            {"without_line", Samples.RecordsWithoutLine}};
  Out.Advice =
      "Compile as before, with the plugin and SQTT_PROFILE_USE=" + OutputPath +
      ", or with -Xclang -fprofile-sample-use=" + OutputPath +
      ". At -O3 load the plugin in either case: without its guard, LLVM can "
      "miscompile "
      "a kernel that has a profile.";
  return writeProfile([&](raw_ostream &OS) { return Samples.write(OS); });
}

Error sqtt::runProfile() {
  std::vector<std::string> Paths = namesFromFlags().Paths;
  Outcome Out;
  if (Error Why = any_of(Paths, isDump) ? convertDumps(Paths, Out)
                                        : convertCaptures(Out))
    return Why;
  if (OutputPath == "-")
    return Error::success();
  Out.Data.rank();
  return writeOutput("-", [&](raw_ostream &OS) {
    if (commands().AsJson) {
      for (auto &[Key, Value] : toJson(Out.Data, topRows()))
        Out.Fields[Key] = std::move(Value);
      OS << formatv("{0:2}\n", json::Value(std::move(Out.Fields)));
      return Error::success();
    }
    printWrapped(OS, "", Out.Heading, textWidth());
    printFeedbackText(OS, Out.Data, {textWidth(), topRows()});
    if (!OutputPath.empty())
      printWrapped(OS << '\n', "", Out.Advice, textWidth());
    return Error::success();
  });
}
