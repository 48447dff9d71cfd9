//===- ReportFlags.cpp - What sqtt report and diff -o share ---------------===//

#include "ReportFlags.h"
#include "Commands.h"
#include "Export/SurveyReport.h"
#include "Selection.h"
#include "Support/OutputFile.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
using namespace sqtt;

#define OWN cl::sub(commands().WithReport), cl::cat(commands().Options)
static cl::opt<std::string> OutputPath("o", cl::value_desc("file"),
                                       cl::desc("Write an HTML report"), OWN);
static cl::list<std::string>
    FullWaves("full-waves",
              cl::value_desc("[engine:]first[-last]|engine:all|all|none,..."),
              cl::CommaSeparated,
              cl::desc("The waves whose every instruction the timeline holds"),
              OWN);
#undef OWN

StringRef sqtt::reportPath() { return OutputPath; }

static std::optional<WaveRange> parseRange(StringRef Text) {
  WaveRange Range;
  if (Text.contains(':') && (Text.consumeInteger(10, Range.Engine.emplace()) ||
                             !Text.consume_front(":")))
    return std::nullopt;
  if (Text == "all")
    return Range;
  auto [First, Last] = Text.split('-');
  if (to_integer(First, Range.First, 10) &&
      to_integer(Text.contains('-') ? Last : First, Range.Last, 10) &&
      Range.First <= Range.Last)
    return Range;
  return std::nullopt;
}

Expected<Report> sqtt::reportFromFlags(size_t Dispatches, uint64_t TraceBytes) {
  if (Error Why = Page::checkSupport())
    return Why;
  ReportOptions Options;
  Options.Dispatches = Dispatches;
  Options.TraceBytes = TraceBytes;
  if (Error Why = sourcesFromFlags().moveInto(Options.Sources))
    return Why;
  std::vector<WaveRange> Ranges;
  for (const std::string &Text : FullWaves) {
    if (std::optional<WaveRange> Range = parseRange(Text))
      Ranges.push_back(*Range);
    else if (Text != "none")
      return createStringError("--full-waves takes such as 0-7, 2:0-7, 2:all, "
                               "all or none, and not '" +
                               Text + "'");
  }
  if (!FullWaves.empty())
    Options.InFull = std::move(Ranges);
  return Report(std::move(Options));
}

Error sqtt::writeReport(Report &Out) {
  if (!Out.hasSteps() && any_of(FullWaves, [](const std::string &Text) {
        return Text != "none" && Text != "all";
      }))
    return createStringError("--full-waves names no traced wave; sqtt dump "
                             "--waves lists them");
  for (const std::string &Source : Out.sourcesRead())
    if (sys::fs::equivalent(Source, OutputPath))
      return createFileError(
          OutputPath, createStringError(
                          "it is the kernel's source; choose another output"));
  printFindings(errs(), Out.findings(), textWidth());
  return writeOutput(OutputPath, [&](raw_ostream &OS) {
    Out.write(OS);
    return Error::success();
  });
}
