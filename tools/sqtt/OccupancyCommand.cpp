//===- OccupancyCommand.cpp - sqtt occupancy ------------------------------===//

#include "Commands.h"
#include "Selection.h"
#include "TraceAnalysis/Occupancy/OccupancyReport.h"

using namespace llvm;
using namespace sqtt;

Error sqtt::runOccupancy() {
  Expected<Selection> Chosen = Selection::fromFlags();
  if (!Chosen)
    return Chosen.takeError();
  if (Chosen->Part.Wave || !Chosen->Part.Scope.empty())
    return createStringError("occupancy counts all the waves of a SIMD, so it "
                             "takes neither --wave nor --scope");
  std::vector<DispatchOccupancy> Results;
  cantFail(Chosen->forEach(1, [&](Capture &TheCapture) {
    Results.push_back(
        measureOccupancy(TheCapture, Chosen->Decode, Chosen->Part));
    return Error::success();
  }));
  return Chosen->print([&](raw_ostream &OS) {
    if (commands().AsJson)
      printOccupancyJson(OS, Results);
    else
      printOccupancyText(OS, Results, textWidth());
  });
}
