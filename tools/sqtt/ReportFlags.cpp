//===- ReportFlags.cpp - What sqtt report and diff -o share ---------------===//

#include "ReportFlags.h"
#include "Commands.h"
#include "Selection.h"
#include "SourceFlags.h"
#include "Support/OutputFile.h"
#include "TraceAnalysis/Core/DispatchReport.h"
#include "llvm/ADT/StringExtras.h"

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
  for (StringRef Given : FullWaves) {
    std::string Text = Given.trim().lower();
    if (std::optional<WaveRange> Range = parseRange(Text))
      Ranges.push_back(*Range);
    else if (Text != "none")
      return createStringError("--full-waves takes such as 0-7, 2:0-7, 2:all, "
                               "all or none, and not '" +
                               Given + "'");
  }
  if (!FullWaves.empty())
    Options.InFull = std::move(Ranges);
  return Report(std::move(Options));
}

Error sqtt::writeReport(Report &Out) {
  if (!Out.hasSteps() && any_of(FullWaves, [](StringRef Text) {
        return !is_contained({"none", "all"}, Text.trim().lower());
      }))
    return createStringError("--full-waves names no traced wave; sqtt dump "
                             "--waves lists them");
  OverwriteGuard Guard;
  for (const std::string &Place : Out.sources().PlacesTried)
    Guard.addInput(Place, "the kernel's source");
  if (Error Why = Guard.checkOutput(OutputPath))
    return Why;
  printDiagnostics(errs(), Out.findings(), textWidth());
  if (Error Why = writeOutput(OutputPath, [&](raw_ostream &OS) {
        Out.write(OS);
        return Error::success();
      }))
    return Why;
  listSources(Out.sources());
  return Error::success();
}
