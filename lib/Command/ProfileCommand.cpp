//===- ProfileCommand.cpp - sqtt profile ----------------------------------===//

#include "Command/Commands.h"
#include "PGO/Feedback.h"
#include "PGO/Samples.h"
#include "Support/Files/OutputFile.h"
#include "Support/Text.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace sqtt;

namespace {
struct Conversion {
  Feedback Counts;
  /// What the text says before the tables, and after them.
  std::string Heading, NextStep;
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

static Error writeProfile(StringRef Output,
                          function_ref<Error(raw_ostream &)> Write) {
  if (Output == "-" && outs().is_displayed())
    return createStringError(
        "a profile is binary, and not for a terminal; name a file with -o");
  return Output.empty() ? Error::success() : writeOutput(Output, Write);
}

static Error convertDumps(const Arguments &Flags, Conversion &Result) {
  std::string Output = Flags.text("o");
  OverwriteGuard Guard;
  for (const std::string &Path : Flags.Operands)
    Guard.addInput(Path);
  if (Error Err = Guard.checkOutput(Output))
    return Err;
  CounterProfile Counters;
  for (const std::string &Path : Flags.Operands) {
    if (!isDump(Path))
      return createFileError(
          Path, createStringError("it is no dump of counters, and dumps and "
                                  "captures do not mix"));
    if (Error Err = Counters.addDump(Path))
      return Err;
  }
  std::vector<CountedFunction> Functions = Counters.bySource();
  for (const CountedFunction &Function : Functions)
    Result.Counts.add(Function);
  Result.Counts.SampleBits = Counters.SampleBits;
  Result.Heading = formatv("Counters of {0}, from {1}.",
                           counted(Functions.size(), "function"),
                           counted(Flags.Operands.size(), "dump"));
  if (Counters.SampleBits)
    Result.Heading +=
        formatv(" They are estimates, scaled up from one work-group in {0}.",
                1U << Counters.SampleBits);
  Result.NextStep = "Compile as before, with SQTT_PROFILE_USE=" + Output +
                    " in place of SQTT_PROFILE_GENERATE.";
  return writeProfile(Output, [&](raw_ostream &OS) {
    Counters.write(OS);
    return Error::success();
  });
}

static Error convertCaptures(const Arguments &Flags, Frontend &Client,
                             Conversion &Result) {
  std::string Output = Flags.text("o");
  Expected<CommandSelection> Selection =
      CommandSelection::create(Flags, Client);
  if (!Selection)
    return Selection.takeError();
  if (Error Err = Selection->checkOutput(Output))
    return Err;
  if (Error Err = Selection->checkNotEmpty())
    return Err;
  SampleProfile Samples(Flags.has("assume-declarations"));
  Feedback &Counts = Result.Counts;
  bool HasDamagedLines = false;
  if (Error Err = Selection->forEach(1, [&](Capture &TheCapture) {
        AnalysisSet Analyses(TheCapture, Selection->Decode);
        requireProfile(Analyses, /*WithExposure=*/false).TrackLoops = true;
        Analyses.run();
        const DispatchProfile &Profile = profileOf(Analyses);
        Selection->diagnose(Profile.Info);
        Counts.Waves += Profile.Info.Waves.Traced;
        Counts.add(Profile);
        HasDamagedLines |= !TheCapture.code().debugInfoDiagnostics().empty();
        return Samples.add(Profile);
      }))
    return Err;
  if (!Samples.CountedRecords)
    return createFileError(
        Flags.Operands.front(),
        createStringError(HasDamagedLines ? "its debug information is damaged"
                          : Samples.RecordsWithoutLine
                              ? "its code has no line tables. Compile with "
                                "-gline-tables-only -fdebug-info-for-profiling"
                              : "it has no traced instruction with a pc"));
  Counts.CountedRecords = Samples.CountedRecords;
  Counts.RecordsWithoutPc = Samples.RecordsWithoutPc;
  Counts.RecordsWithoutLine = Samples.RecordsWithoutLine;
  Result.Heading =
      formatv("Samples from {0}: {1}. Left out: {2:N} without a pc, "
              "and {3:N} without a line.",
              counted(Counts.Waves, "traced wave"),
              counted(Counts.CountedRecords, "instruction"),
              Counts.RecordsWithoutPc, Counts.RecordsWithoutLine);
  Result.NextStep =
      "Compile as before, with the plugin and SQTT_PROFILE_USE=" + Output +
      ", or with -Xclang -fprofile-sample-use=" + Output +
      ". At -O3 load the plugin in either case: without its guard, LLVM can "
      "miscompile a kernel that has a profile.";
  return writeProfile(Output,
                      [&](raw_ostream &OS) { return Samples.write(OS); });
}

static Error runProfile(const Arguments &Flags, Frontend &Client) {
  Expected<ViewOptions> Options = readViewOptions(Flags, Client);
  if (!Options)
    return Options.takeError();
  Client.onStage("reading", 1);
  Conversion Result;
  if (Error Err = any_of(Flags.Operands, isDump)
                      ? convertDumps(Flags, Result)
                      : convertCaptures(Flags, Client, Result))
    return Err;
  if (Flags.text("o") == "-")
    return Error::success();
  Result.Counts.rank();
  return Client.show(feedbackFields().tabulate(Result.Counts, Options->Top),
                     [&](TextWriter &Out, Cell Record) {
                       Out.paragraph(Result.Heading);
                       printFeedback(Out, Record);
                       if (!Flags.text("o").empty())
                         Out.blankLine().paragraph(Result.NextStep);
                     });
}

Command sqtt::profileCommand() {
  return {
      "<capture, or dump of counters>...",
      "capture -o kernel.prof",
      withSharedFlags(
          TopFlag,
          {{"o", Parameter::Text, "file", "Write a profile for the compiler"},
           {"assume-declarations", Parameter::Switch, "",
            "Take a function's first line for its declaration, as in "
            "Triton"}}),
      {feedbackFields().schema()},
      runProfile};
}
