//===- MarkersCommand.cpp - sqtt markers ----------------------------------===//

#include "Commands.h"
#include "Selection.h"
#include "TraceAnalysis/Markers/ScopeReport.h"

using namespace llvm;
using namespace sqtt;

static cl::opt<bool> NoDetail(
    "no-detail",
    cl::desc("Leave out stalls and the markers' cost, and stitch no wave"),
    cl::sub(commands().Markers), cl::cat(commands().Options));

Error sqtt::runMarkers() {
  Expected<Selection> Chosen = Selection::fromFlags();
  if (!Chosen)
    return Chosen.takeError();
  std::vector<ScopeProfile> Results;
  cantFail(Chosen->forEach(1, [&](Capture &TheCapture) {
    Results.push_back(profileScopes(TheCapture, {Chosen->Decode, !NoDetail}));
    return Error::success();
  }));
  return Chosen->print([&](raw_ostream &OS) {
    if (commands().AsJson)
      printScopesJson(OS, Results);
    else
      printScopesText(OS, Results, textWidth());
  });
}
