//===- DiffCommand.cpp - sqtt diff ----------------------------------------===//

#include "Commands.h"
#include "ReportFlags.h"
#include "Selection.h"
#include "Support/OutputFile.h"
#include "TraceAnalysis/Core/DispatchReport.h"
#include "TraceAnalysis/Diff/ComparisonReport.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace sqtt;

#define OWN cl::sub(commands().Diff), cl::cat(commands().Options)
static cl::opt<std::string>
    FailAbove("fail-above", cl::value_desc("percent"),
              cl::desc("Exit with 2 if the second is slower "
                       "by more than this, and than noise"),
              OWN);
static cl::opt<std::string>
    AfterDispatch("after-dispatch", cl::value_desc("number"),
                  cl::desc("The second capture's dispatch, if it differs"),
                  OWN);
static cl::opt<std::string>
    AfterProcess("after-process", cl::value_desc("prefix"),
                 cl::desc("The second capture's process, if it differs"), OWN);
static cl::opt<uint64_t>
    AfterAgent("after-agent", cl::value_desc("number"),
               cl::desc("The second capture's GPU, if it differs"), OWN);
static cl::list<std::string>
    AfterObjects("after-code-object", cl::value_desc("file[,...]"),
                 cl::desc("The second capture's code, if it differs"), OWN);
#undef OWN

/// Adds the capture to \p Out too, if a report is wanted.
static Expected<ProfileSnapshot> digest(Selection &Chosen,
                                        const CaptureSelector &Names,
                                        std::optional<Report> &Out) {
  if (Error Why = Chosen.requireOne())
    return createFileError(Names.Paths.front(), std::move(Why));
  ProfileOptions Options{Chosen.Decode, Chosen.Part};
  if (Out)
    Options = Report::profileOptions(Chosen.Decode, Chosen.Part);
  Options.TrackLoops = Options.TrackWaits = Options.TrackVariance = true;
  std::vector<ProfileSnapshot> Only;
  unsigned Passes = 1 + !Options.TheSlice.Scope.empty() + Out.has_value();
  if (Error Why = Chosen.forEach(Passes, [&](Capture &TheCapture) -> Error {
        DispatchProfile Data = profileDispatch(TheCapture, Options);
        Only.emplace_back(Data);
        if (Out)
          Out->add(TheCapture, Data);
        return Error::success();
      }))
    return Why;
  if (Only.front().Waves)
    return std::move(Only.front());
  printDiagnosticsToStderr(Only.front().Info);
  return createFileError(
      Names.Paths.front(),
      createStringError("it has no traced instruction to compare"));
}

Error sqtt::runDiff(int &Status) {
  CaptureSelector First = namesFromFlags(), Second = First;
  if (First.Paths.size() != 2)
    return createStringError("diff takes two captures: one from before a "
                             "change, and one from after it");
  double Limit = 0;
  if (FailAbove.getNumOccurrences() &&
      !(to_float(StringRef(FailAbove).rtrim('%'), Limit) && Limit >= 0))
    return createStringError("--fail-above takes a percentage of 0 or more");
  First.Paths.pop_back();
  Second.Paths.erase(Second.Paths.begin());
  if (AfterDispatch.getNumOccurrences())
    Second.Dispatch = AfterDispatch;
  if (AfterProcess.getNumOccurrences())
    Second.Process = AfterProcess;
  if (AfterAgent.getNumOccurrences())
    Second.Agent = AfterAgent;
  if (!AfterObjects.empty())
    Second.Objects = AfterObjects;
  std::optional<Report> Out;
  if (!reportPath().empty())
    if (Error Why = reportFromFlags(2).moveInto(Out))
      return Why;
  Expected<Selection> Earlier = Selection::from(First);
  if (!Earlier)
    return Earlier.takeError();
  Expected<Selection> Later = Selection::from(Second);
  if (!Later)
    return Later.takeError();
  if (Error Why = Later->guardInputs().checkNotInput(reportPath()))
    return Why;
  if (Error Why = Earlier->checkOutput(reportPath()))
    return Why;
  Expected<ProfileSnapshot> Before = digest(*Earlier, First, Out);
  if (!Before)
    return Before.takeError();
  Expected<ProfileSnapshot> After = digest(*Later, Second, Out);
  if (!After)
    return After.takeError();

  Comparison Result = compare(*Before, *After);
  if (Out) {
    Out->add(Result);
    if (Error Why = writeReport(*Out))
      return Why;
  }
  if (Error Why = writeOutput("-", [&](raw_ostream &OS) {
        if (reportPath() != "-")
          (commands().AsJson ? printComparisonJson : printComparisonText)(
              OS, Result, {textWidth(), topRows()});
        return Error::success();
      }))
    return Why;
  if (FailAbove.getNumOccurrences() && !Result.hasVerdict())
    return createFileError(
        (Before->Info.IsIncomplete ? First : Second).Paths.front(),
        createStringError("data was lost, so --fail-above cannot judge it"));
  const CycleChange &Verdict = Result.verdict();
  if (double Percent = 100 * Verdict.difference() / Verdict.Before;
      FailAbove.getNumOccurrences() && Verdict.isSignificant() &&
      Percent > Limit) {
    WithColor::error(errs(), "sqtt")
        << formatv("the second capture takes {0:f1}% more cycles, and the "
                   "limit is {1:f1}%\n",
                   Percent, Limit);
    Status = 2;
  }
  return Error::success();
}
