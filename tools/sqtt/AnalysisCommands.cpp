//===- AnalysisCommands.cpp - The commands that show a profile ------------===//

#include "Commands.h"
#include "Selection.h"
#include "SourceFlags.h"
#include "TraceAnalysis/Core/DispatchReport.h"
#include "TraceAnalysis/Stalls/ProfileReport.h"

using namespace llvm;
using namespace sqtt;

static Error show(const ProfileReport &Report,
                  std::initializer_list<bool ProfileOptions::*> Parts,
                  const CaptureSelector &Names = namesFromFlags()) {
  Expected<Selection> Chosen = Selection::from(Names);
  if (!Chosen)
    return Chosen.takeError();
  ProfileOptions Options{Chosen->Decode, Chosen->Part};
  for (bool ProfileOptions::*Part : Parts)
    Options.*Part = true;
  Expected<SourceOptions> Sources = sourcesFromFlags();
  if (!Sources)
    return Sources.takeError();
  ReportStyle Style{textWidth(), topRows(), *Sources};

  std::string Text;
  raw_string_ostream OS(Text);
  json::Array Dispatches;
  cantFail(Chosen->forEach(
      Options.TheSlice.Scope.empty() ? 1 : 2, [&](Capture &TheCapture) {
        DispatchProfile Data = profileDispatch(TheCapture, Options);
        if (commands().AsJson) {
          json::Object Own = toJson(Data);
          Report.AddJson(Own, Data, Style);
          Dispatches.push_back(std::move(Own));
        } else {
          OS << (Text.empty() ? "" : "\n");
          Report.Print(OS, Data, Style);
        }
        return Error::success();
      }));
  if (commands().AsJson)
    printDispatchesJson(OS, std::move(Dispatches));
  return Chosen->print([&](raw_ostream &Out) { Out << Text; });
}

constexpr std::initializer_list<bool ProfileOptions::*> AllParts = {
    &ProfileOptions::TrackLoops, &ProfileOptions::TrackWaits,
    &ProfileOptions::TrackBarriers, &ProfileOptions::TrackOccupancy};

Error sqtt::runSummary(const CaptureSelector &Names) {
  return show(SummaryReport, AllParts, Names);
}

Error sqtt::runAnalysis() {
  using Part = ProfileOptions;
  Commands &All = commands();
  if (All.Annotate)
    return show(ListingReport, {});
  if (All.Loops)
    return show(LoopReport, {&Part::TrackLoops, &Part::TrackWaits});
  if (All.Waits)
    return show(WaitReport, {&Part::TrackWaits});
  if (All.Barriers)
    return show(BarrierReport, {&Part::TrackBarriers});
  if (All.Advise)
    return show(AdviceReport, AllParts);
  return runSummary(namesFromFlags());
}
