//===- ReportCommand.cpp - sqtt report ------------------------------------===//

#include "Commands.h"
#include "ReportFlags.h"
#include "Selection.h"

using namespace llvm;
using namespace sqtt;

Error sqtt::runReport() {
  if (reportPath().empty())
    return createStringError("name the report's file with -o");
  Expected<Selection> Chosen = Selection::fromFlags();
  if (!Chosen)
    return Chosen.takeError();
  if (Error Why = Chosen->requireAtMost(Report::MaxDispatches))
    return Why;
  if (Error Why = Chosen->checkOutput(reportPath()))
    return Why;
  if (Error Why = Chosen->checkNotEmpty())
    return Why;
  uint64_t TraceBytes = 0;
  cantFail(Chosen->forEach(0, [&](Capture &TheCapture) {
    TraceBytes += TheCapture.traceBytes();
    return Error::success();
  }));
  Expected<Report> Out = reportFromFlags(Chosen->size(), TraceBytes);
  if (!Out)
    return Out.takeError();
  ProfileOptions Options = Report::profileOptions(Chosen->Decode, Chosen->Part);
  if (Error Why = Chosen->forEach(Options.TheSlice.Scope.empty() ? 2 : 3,
                                  [&](Capture &TheCapture) -> Error {
                                    DispatchProfile Data =
                                        profileDispatch(TheCapture, Options);
                                    printDiagnosticsToStderr(Data.Info);
                                    Out->add(TheCapture, Data);
                                    return Error::success();
                                  }))
    return Why;
  return writeReport(*Out);
}
